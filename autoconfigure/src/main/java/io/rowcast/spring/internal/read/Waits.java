package io.rowcast.spring.internal.read;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.setup.Deadline;
import java.sql.SQLException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** How a caller waits for one of Rowcast's threads. Whatever goes wrong there, it hears as a refusal. */
public final class Waits {

    private Waits() {}

    public static <T> T until(Deadline deadline, Future<T> outcome, Supplier<RowcastException> late) {
        try {
            return outcome.get(deadline.remainingMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw late.get();
        } catch (CancellationException e) {
            throw unavailable("Rowcast has stopped");
        } catch (InterruptedException e) {
            throw interrupted(e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RowcastException refusal) {
                // Anew, for the caller's stack.
                throw new RowcastException(refusal.code(), refusal.detail(), refusal);
            }
            if (e.getCause() instanceof SQLException failure) {
                throw Readers.unavailable(failure);
            }
            throw new IllegalStateException("Rowcast could not ask the database", e);
        }
    }

    /** Whether it has an outcome by then, of whatever kind. */
    public static boolean isDoneBy(Deadline deadline, Future<?> outcome) {
        try {
            outcome.get(deadline.remainingMillis(), TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException | CancellationException | ExecutionException e) {
            return outcome.isDone();
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    public static RowcastException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new RowcastException("INTERRUPTED", "the thread was interrupted while it waited for Rowcast", cause);
    }

    public static RowcastException unavailable(String detail) {
        return new RowcastException("UNAVAILABLE", detail, null);
    }
}
