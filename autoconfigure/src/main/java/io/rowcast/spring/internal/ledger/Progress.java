package io.rowcast.spring.internal.ledger;

import io.rowcast.spring.internal.store.Ledger;
import io.rowcast.spring.internal.store.Ledger.Cursor;
import io.rowcast.spring.internal.store.database.StoreException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One subscription's cursor: where its courier has come, and where the store has it. The store follows in the background. Only
 * the courier's task moves it. After any exception, load it again.
 */
final class Progress {

    /** Before every change. */
    static final Cursor ORIGIN = new Cursor(0, 0);

    private static final Duration SOON = Duration.ofMillis(200);
    private static final Duration TRIM_DELAY = Duration.ofSeconds(3);
    private static final Comparator<Cursor> ORDER =
            Comparator.comparingLong(Cursor::sequence).thenComparingInt(Cursor::index);

    private final Depot depot;
    private final Ledger ledger;
    private final long subscription;
    private final Cursor first;
    private final Consumer<RuntimeException> onFailure;
    private final Object storing = new Object();
    private final Object trimming = new Object();
    private final AtomicBoolean due = new AtomicBoolean();
    private final AtomicBoolean trimDue = new AtomicBoolean();
    private final AtomicLong untrimmedBytes = new AtomicLong();
    private volatile int lastOpenedBytes;
    private volatile Cursor reached = ORIGIN;
    private volatile Cursor stored = ORIGIN;
    private long trimmedBefore;
    private volatile boolean closed;

    /**
     * @param first where its batches begin
     * @param onFailure hears of those in the background
     */
    Progress(Depot depot, long subscription, Cursor first, Consumer<RuntimeException> onFailure) {
        this.first = first;
        this.depot = depot;
        this.ledger = depot.ledger();
        this.subscription = subscription;
        this.onFailure = onFailure;
    }

    static Cursor afterBatch(long sequence) {
        return new Cursor(sequence + 1, 0);
    }

    /** {@link #ORIGIN} until it has been loaded. */
    Cursor reached() {
        return reached;
    }

    /** Keeps what has been acknowledged here since, unless the store has gone back. */
    void load() {
        settle(this::read);
    }

    /** The same, and gives what the store holds. An award that has just been made spares it the reads. */
    Ledger.Extent load(Ledger.@Nullable Award award) {
        Ledger.Extent extent = award == null ? null : award.extent();
        if (award != null && extent != null) {
            // Acknowledgements from an earlier tenure may have been stored since.
            settle(() -> stored.equals(ORIGIN) ? award.cursor() : read());
        } else {
            load();
            extent = depot.read(() -> ledger.extent(subscription));
        }
        if (extent.bytes() > 0) {
            tidySoon();
        } else {
            synchronized (trimming) {
                trimmedBefore = stored.sequence();
            }
        }
        return extent;
    }

    private void settle(Supplier<Cursor> inStore) {
        synchronized (storing) {
            Cursor found = inStore.get();
            if (isBefore(found, stored) || isBefore(reached, found)) {
                reached = isBefore(found, first) ? first : found;
            }
            stored = found;
        }
        flush();
    }

    /** Where the store has it now. */
    Cursor read() {
        return depot.read(() -> ledger.cursor(subscription));
    }

    /** Acknowledges all before this place. The store hears of it soon. */
    void reach(Cursor to) {
        reached = to;
        tidySoon();
    }

    void flush() {
        synchronized (storing) {
            Cursor to = reached;
            // Until it has had a batch, the store may not know its number, which a crash would give to another.
            if (isBefore(stored, to) && isBefore(first, to)) {
                require(ledger.advance(subscription, stored, to));
                stored = to;
            }
        }
    }

    /** For a client, which may also acknowledge through another instance. */
    void acknowledge(long sequence) {
        synchronized (storing) {
            Cursor found = ledger.acknowledge(subscription, sequence);
            require(found.sequence() > sequence);
            written(found);
        }
    }

    /** Whether the store has this batch as handled, by whatever instance. */
    boolean hasPassed(long sequence) {
        return sequence < first.sequence() || sequence < read().sequence();
    }

    /** Another instance goes on from what the store has. */
    void abandon() {
        synchronized (storing) {
            reached = ORIGIN;
            stored = ORIGIN;
        }
    }

    void park(Ledger.Parked change, Cursor to) {
        synchronized (storing) {
            require(ledger.park(change, stored, to));
            stored = to;
            reach(to);
        }
    }

    /** In a listener's transaction, which began after a {@link #flush}. */
    void write(Connection connection, Cursor to) throws SQLException {
        require(ledger.advance(connection, subscription, stored, to));
    }

    /** That transaction has committed. */
    void written(Cursor to) {
        synchronized (storing) {
            stored = to;
            reach(to);
        }
    }

    /** A segment of this size is in hand. That is near enough to tell when a trim is worth its cost. */
    void opened(int bytes) {
        lastOpenedBytes = bytes;
        untrimmedBytes.addAndGet(bytes);
    }

    void tidySoon() {
        if (!closed && due.compareAndSet(false, true)) {
            depot.chores().runAfter(SOON, this::tidyUnlessClosed);
        }
    }

    /** From now on only {@link #tidy} reaches the store. */
    void close() {
        closed = true;
    }

    /** Stores the cursor, and removes the segments that it has passed. */
    void tidy() {
        flush();
        trim();
    }

    private void trim() {
        synchronized (trimming) {
            long sequence = stored.sequence();
            if (sequence > Math.max(trimmedBefore, Cursor.START.sequence())) {
                depot.segments().forget(subscription, sequence);
                // The cursor may not have passed the last one yet.
                untrimmedBytes.set(lastOpenedBytes);
                long bytes = depot.freed().leaveTrimming(subscription) ? 0 : ledger.trim(subscription);
                trimmedBefore = sequence;
                if (bytes > 0) {
                    depot.freed().freed(subscription, bytes);
                }
            }
        }
    }

    static void require(boolean matched) {
        if (!matched) {
            throw new StoreException(
                    StoreException.Kind.CONFLICT,
                    "the store did not take an acknowledgement, since another instance owns it or has moved the cursor",
                    null);
        }
    }

    private void tidyUnlessClosed() {
        Cursor before = reached;
        try {
            if (!closed) {
                flush();
                trimNowOrLater();
            }
        } catch (RuntimeException e) {
            onFailure.accept(e);
        } finally {
            // Not earlier, or a store that hangs would gather a thread for each acknowledgement.
            due.set(false);
        }
        if (!reached.equals(before)) {
            tidySoon();
        }
    }

    private void trimNowOrLater() {
        if (untrimmedBytes.get() >= depot.trimBytes()) {
            trim();
        } else if (trimDue.compareAndSet(false, true)) {
            depot.chores().runAfter(TRIM_DELAY, this::trimUnlessClosed);
        }
    }

    private void trimUnlessClosed() {
        trimDue.set(false);
        try {
            if (!closed) {
                trim();
            }
        } catch (RuntimeException e) {
            onFailure.accept(e);
        }
    }

    private static boolean isBefore(Cursor one, Cursor other) {
        return ORDER.compare(one, other) < 0;
    }
}
