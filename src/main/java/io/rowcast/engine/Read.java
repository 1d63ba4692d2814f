package io.rowcast.engine;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query that the engine needs the database to answer, from {@link SubscriptionEngine#nextRead}. {@link JdbcReader#run}
 * does the reading.
 *
 * <p>{@link #sql}, {@link #binds} and {@link #add} may be called on another thread while the engine goes on. The rest are
 * calls of the engine.
 */
public interface Read extends AutoCloseable {
    /** For JDBC. It may select key columns after those of the subscribed query. */
    String sql();

    /** For each {@code ?}, the database's text of its value, to be sent without a type. */
    List<@Nullable String> binds();

    /** Under whose role and settings it must run; null for the application's own. Any thread may ask. */
    @Nullable
    Caller caller();

    /** Whether it runs a REREAD query, so that the timeout bounds all of it and not only each fetch. Any thread may ask. */
    boolean isReread();

    /** The subscriptions that start, or start again, from this read. */
    List<Registration> starting();

    /** How many reads of this result have failed or been refused in a row, for choosing a pause before {@link #close}. */
    int failures();

    /** Whether anybody still waits for it. Any thread may ask, to give up a read early. */
    boolean isWanted();

    /**
     * Says what the read's transaction sees.
     *
     * @return false if it cannot be lined up with the changes, since one that was dispatched is not visible yet
     */
    boolean begin(Fence fence);

    /**
     * Takes the next row: for each column, the database's text or null.
     *
     * @throws RowcastException if the row is malformed, or the answer is past a limit
     */
    void add(@Nullable String[] row);

    /**
     * Publishes the answer, then the changes that were held meanwhile and that it does not cover.
     *
     * @return false if those changes were too many to hold, or cannot be judged for lack of a transaction id
     * @throws IllegalStateException without an accepted fence, or if it has been installed
     */
    boolean install(ResultListener listener);

    /** Tells the subscribers, unless the last read of their result failed in the same way. */
    void fail(String code, String message, ResultListener listener);

    /**
     * Ends the read. If it was not installed, the engine asks again. No other read of the same result is asked for before
     * this call, so delaying it spaces out retries and re-reads.
     */
    @Override
    void close();
}
