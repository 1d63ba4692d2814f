package io.rowcast.spring.internal.delivery;

import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.internal.mapping.RowMappingException;
import io.rowcast.spring.internal.read.Threads;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Logs failures and tells the application. Only the log at TRACE may hold row values. */
public final class FailureReporter {

    private static final Log LOG = LogFactory.getLog(FailureReporter.class);
    private static final int MAX_CAUSES = 10;

    /** Further failures are only logged, while the application's listener for them is stuck. */
    private static final int MAX_WAITING = 20_000;

    private final Consumer<SubscriptionFailure> application;
    private final ThreadPoolExecutor thread;

    public FailureReporter(Consumer<SubscriptionFailure> application, Threads threads) {
        this.application = application;
        this.thread = threads.pool("failures", 1, MAX_WAITING);
    }

    public static SubscriptionFailure unanswered(String subscription, String missing, String position) {
        return new SubscriptionFailure(
                subscription,
                "UNANSWERED",
                "a change was not delivered, because the database did not log " + missing
                        + ". Either a column was added after the change was made, or the table or its partition lacked"
                        + " REPLICA IDENTITY FULL",
                position);
    }

    /** Whether a failure that the engine has reported is that of too many retained rows. */
    public static boolean isPastRetainedSize(@Nullable SubscriptionFailure engines) {
        return engines != null && engines.code().equals("QUOTA_EXCEEDED");
    }

    /** The engine does not know the properties, and a backlog's quota has the same code. */
    static SubscriptionFailure withRemedy(SubscriptionFailure engines) {
        return isPastRetainedSize(engines)
                ? new SubscriptionFailure(
                        engines.subscription(),
                        engines.code(),
                        engines.message() + " (rowcast.retained.max-size and max-total-size)",
                        engines.position())
                : engines;
    }

    public void report(SubscriptionFailure failure) {
        report(failure, null);
    }

    public static SubscriptionFailure retry(
            String subscription, String position, Throwable thrown, int attempt, Duration pause) {
        boolean mapping = thrown instanceof RowMappingException;
        String cause = mapping
                ? thrown.getMessage()
                : "the listener threw " + thrown.getClass().getName();
        return new SubscriptionFailure(
                subscription,
                mapping ? "ROW_NOT_MAPPED" : "LISTENER_FAILED",
                cause + " on attempt " + attempt + "; trying again in " + pause.toMillis() + " ms",
                position);
    }

    public void report(SubscriptionFailure failure, @Nullable Throwable thrown) {
        log(failure, thrown);
        publish(failure);
    }

    /** On another thread, so the engine's turn may call it. */
    public void reportLater(SubscriptionFailure failure) {
        later(failure, () -> report(failure));
    }

    /** The same, for a failure that has been logged already. */
    public void publishLater(SubscriptionFailure failure) {
        later(failure, () -> publish(failure));
    }

    void stop() {
        thread.shutdown();
    }

    private void later(SubscriptionFailure failure, Runnable task) {
        try {
            thread.execute(task);
        } catch (RejectedExecutionException e) {
            log(failure, null);
        }
    }

    private void publish(SubscriptionFailure failure) {
        try {
            application.accept(failure);
        } catch (RuntimeException | Error e) {
            LOG.error("A listener for SubscriptionFailure threw", loggable(e));
        }
    }

    private static void log(SubscriptionFailure failure, @Nullable Throwable thrown) {
        LOG.error(
                failure.code() + ": subscription '" + failure.subscription() + "' at " + failure.position() + ": "
                        + failure.message(),
                loggable(thrown));
    }

    /** Names a cause without its message, unless that is the disk's. */
    public static String describe(Throwable thrown) {
        return thrown.getCause() instanceof IOException disk
                ? disk.toString()
                : thrown.getClass().getName();
    }

    /** An exception's message often quotes the row, as a constraint violation does. Its classes and frames do not. */
    public static @Nullable Throwable loggable(@Nullable Throwable thrown) {
        return LOG.isTraceEnabled() ? thrown : withoutMessages(thrown, MAX_CAUSES);
    }

    private static @Nullable Throwable withoutMessages(@Nullable Throwable thrown, int depth) {
        return thrown == null || depth == 0
                ? null
                : new Withheld(thrown, withoutMessages(thrown.getCause(), depth - 1));
    }

    private static final class Withheld extends Exception {

        private static final long serialVersionUID = 1L;

        Withheld(Throwable original, @Nullable Throwable cause) {
            super(
                    original.getClass().getName()
                            + (original instanceof SQLException sql ? ", SQLSTATE " + sql.getSQLState() : "")
                            + " (for its message, which may hold row values, set logging.level.io.rowcast=trace)",
                    cause);
            setStackTrace(original.getStackTrace());
        }
    }
}
