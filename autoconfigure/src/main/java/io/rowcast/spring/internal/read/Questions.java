package io.rowcast.spring.internal.read;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.engine.Fence;
import io.rowcast.engine.JdbcReader;
import io.rowcast.spring.internal.setup.Deadline;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Puts short questions to the database, on threads that no snapshot can occupy. Fences have one to themselves, because an
 * inspection can wait for a table's lock. Thread-safe.
 */
public final class Questions {

    private static final int THREADS = 2;
    private static final int MAX_WAITING = 10_000;

    private final Readers readers;
    private final ThreadPoolExecutor pool;
    private final SharedCall<Fence> fences;

    Questions(Readers readers, Threads threads) {
        this.readers = readers;
        this.pool = threads.pool("inspect", THREADS, MAX_WAITING);
        this.fences = new SharedCall<>("fence", threads, () -> readers.use(JdbcReader::fence));
    }

    /** A fence that sees all that has been committed by now. */
    public Future<Fence> nextFence() {
        return fences.next();
    }

    public Fence fence(Deadline deadline) {
        return Waits.until(deadline, nextFence(), Questions::late);
    }

    /** Returns the answer, or throws the reader's refusal or {@code UNAVAILABLE}. */
    public <T> T ask(Deadline deadline, Readers.Use<T> question) {
        return ask(deadline, null, question);
    }

    /** The same, of a reader that suits the caller. */
    public <T> T ask(Deadline deadline, @Nullable Caller caller, Readers.Use<T> question) {
        FutureTask<T> answer = new FutureTask<>(() -> readers.use(caller, question));
        try {
            pool.execute(answer);
            return Waits.until(deadline, answer, Questions::late);
        } catch (RejectedExecutionException e) {
            throw Waits.unavailable(
                    pool.isShutdown() ? "Rowcast has stopped" : MAX_WAITING + " new subscriptions are waiting already");
        } finally {
            if (!answer.isDone()) {
                pool.remove(answer);
            }
        }
    }

    void close() {
        fences.close();
        pool.shutdownNow().forEach(waiting -> ((Future<?>) waiting).cancel(false));
    }

    public static RowcastException late() {
        return Waits.unavailable("the database did not answer within rowcast.reads.start-timeout");
    }
}
