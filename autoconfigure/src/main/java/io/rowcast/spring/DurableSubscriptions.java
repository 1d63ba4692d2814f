package io.rowcast.spring;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an operator can do to durable subscriptions, from any instance. It is a bean, and thread-safe. A call that changes
 * something returns once that is stored.
 *
 * <p>A refusal is a {@link RowcastException}: {@code UNKNOWN_SUBSCRIPTION} for an id that is not stored, and {@code
 * UNAVAILABLE} while changes are not being captured or the store is down.
 */
public interface DurableSubscriptions {

    /** All of them, by id. Each one's status is looked up when the stream reaches it. */
    Stream<Status> list();

    /** The one with this id; empty if none is stored. */
    Optional<Status> find(String id);

    /**
     * Its oldest parked changes, with those that wait behind them.
     *
     * @throws RowcastException with {@code NOT_CLAIMED} unless a listener or consumer has claimed it
     */
    List<Parked> parked(String id, int limit);

    /**
     * Gives the listener one more attempt at a parked change, and then what waited behind it. A listener must not call this or
     * the next three methods.
     *
     * @return whether it was handled
     */
    boolean retry(Parked change);

    /** The same for all its parked changes, and for a batch at which it has paused. Returns how many were handled. */
    long retryAll(String id);

    /** Drops a parked change for good. Returns whether it was still there. */
    boolean discard(Parked change);

    /** The same for all its parked changes, those behind them, and a batch at which it has paused. Returns their number. */
    long discardAll(String id);

    /**
     * Holds its delivery, on every instance and across restarts, until {@link #resume}. It goes on collecting, up to its quota.
     * A call that is under way is not waited for. Meanwhile, retrying and discarding are refused with {@code PAUSED}.
     */
    void pause(String id);

    /**
     * Has it read again from the database while all others go on: its backlog is followed by a RESET and its current rows.
     * Returns before those are read.
     *
     * @throws RowcastException with {@code NO_SNAPSHOT} unless it takes snapshots, and with the code of its failure if it has
     *     stopped collecting
     */
    void rebuild(String id);

    /**
     * Ends a {@link #pause}, and then does no more.
     *
     * <p>For one that has paused at a batch that kept failing, it is {@link #retryAll}.
     *
     * <p>Otherwise it lets one that has stopped collecting go on, with a RESET: because its backlog is within its quota again,
     * or its query works again. One that had too many rows to retain is loaded again, and fails anew if they still are too many.
     * It does nothing to any other.
     *
     * @throws RowcastException if its backlog is still past the quota, or its query is still refused
     */
    void resume(String id);

    /** Takes note of its gap, which then leaves its failure and the health details. Returns whether it had one. */
    boolean dismissGap(String id);

    /** The same for all subscriptions. Returns how many had one. */
    long dismissGaps();

    /**
     * Removes it with its state and its backlog.
     *
     * @throws RowcastException with {@code STILL_DECLARED} if the next start would make it again
     */
    void delete(String id);

    /**
     * A durable subscription at one moment.
     *
     * @param claimed whether a listener, consumer, topic or client takes its changes
     * @param paused whether an operator holds its delivery
     * @param backlogBytes what counts against its quota
     * @param parked how many changes are parked, or wait behind one that is
     * @param failure the gravest of what is wrong with it; null if nothing is
     */
    record Status(
            String id,
            boolean claimed,
            boolean paused,
            long backlogBytes,
            long parked,
            @Nullable SubscriptionFailure failure) {}

    /**
     * A change that its listener kept failing on, or that waits behind such a change of the same row.
     *
     * @param sequence of its batch
     * @param index within that batch
     * @param failure the class of what the listener threw; null for one that only waits
     */
    record Parked(
            Change<Row> change,
            long sequence,
            int index,
            @Nullable String failure,
            Instant parkedAt) {}
}
