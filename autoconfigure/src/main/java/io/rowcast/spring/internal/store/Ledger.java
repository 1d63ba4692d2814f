package io.rowcast.spring.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How far each subscription has been delivered. Thread-safe. A call that moves a cursor does so only from where the caller
 * last saw it, and only for its claimant; otherwise it returns false and changes nothing.
 */
public interface Ledger {

    /** The same tables, for this claimant in place of {@link Claimant#NOBODY}. */
    Ledger as(Claimant claimant);

    /**
     * Claims the delivery of each, unless another that is alive has it. From then on no other can move its cursor. A few hundred
     * take as many statements as one. If it throws, some may have been taken.
     */
    Map<Long, Award> take(List<Long> subscriptions);

    /** Gives up a claim. Does nothing if another has it. */
    void release(long subscription);

    /** Who has claimed it last, and may be dead by now; 0 if nobody has it. */
    long claimant(long subscription);

    /** Moves the cursor forward to after this batch, for a client. That needs no claim. Returns where the cursor is then. */
    Cursor acknowledge(long subscription, long sequence);

    /** For every subscription that has had a batch. Streams, since there may be a million. */
    void forEachExtent(Consumer<Extent> extents);

    Extent extent(long subscription);

    /** {@link Cursor#START} for one that has acknowledged nothing. Call it before moving the cursor. */
    Cursor cursor(long subscription);

    /** In order, from the one that holds this sequence: at least one if there is any, and about this many bytes. */
    List<Segment> read(long subscription, long sequence, int bytes);

    boolean advance(long subscription, Cursor from, Cursor to);

    /** The same by JDBC, in the open transaction of a connection to the store's database. */
    boolean advance(Connection connection, long subscription, Cursor from, Cursor to) throws SQLException;

    /** Removes the segments that lie wholly before the cursor, and returns their bytes. */
    long trim(long subscription);

    /** Puts a change at the end of its key's queue and moves the cursor past it, in one step. */
    boolean park(Parked change, Cursor from, Cursor to);

    /** In the order in which they were parked, from after this place. Sequence 0 is before all of them. */
    List<Parked> parked(long subscription, Cursor after, int limit);

    /** Sets the failure of a parked change. False if it is not there. */
    boolean blame(long subscription, Cursor place, String failure);

    /** Removes a parked change. False if it was not there. */
    boolean unpark(long subscription, Cursor place);

    /** The same by JDBC, in the open transaction of a connection to the store's database. */
    boolean unpark(Connection connection, long subscription, Cursor place) throws SQLException;

    /** What has become of a claim. */
    enum Taking {
        /** It was this claimant's already. */
        KEPT,
        TAKEN,
        REFUSED
    }

    /**
     * The answer to a claim, with what its delivery starts from.
     *
     * @param extent null unless it has just been taken
     */
    record Award(Taking taking, Cursor cursor, @Nullable Extent extent) {}

    /** The next change to deliver: a batch, and an index within it. */
    record Cursor(long sequence, int index) {

        public static final Cursor START = new Cursor(1, 0);
    }

    /**
     * What the store holds for a subscription.
     *
     * @param lastSequence of the last batch that it has ever had; 0 for none
     * @param bytes of its segments and its parked changes
     */
    record Extent(long subscription, long lastSequence, long bytes, long parked) {

        static Extent none(long subscription) {
            return new Extent(subscription, 0, 0, 0);
        }
    }

    /**
     * A change that waits for an operator, or behind one that does.
     *
     * @param place where it was in the subscription's order
     * @param key a digest of its row's key
     * @param payload a batch with only this change
     * @param failure the class of what the listener threw; null for one that waits behind another
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Parked(
            long subscription,
            Cursor place,
            String key,
            byte[] payload,
            @Nullable String failure,
            Instant parkedAt) {}
}
