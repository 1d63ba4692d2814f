package io.rowcast.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The transactions that an engine is given while a reading thread looks on. Thread-safe. */
final class LogTail {

    private static final int MOST_CHANGES = 20_000;

    private final List<Transaction> committed = new ArrayList<>();
    private final List<RowChange> open = new ArrayList<>();
    private int size;
    private boolean overflows;
    private @Nullable String from;
    private @Nullable String to;
    private boolean complete;
    private boolean lost;

    /** Only what lies after this position is wanted. The tail was open before the log came that far. */
    synchronized void startAfter(String position) {
        from = position;
        committed.removeIf(transaction -> Fence.compare(transaction.position(), position) <= 0);
    }

    synchronized void change(RowChange change) {
        overflows |= size + open.size() >= MOST_CHANGES;
        if (!overflows && !complete) {
            open.add(change);
        }
    }

    synchronized void commit(String position) {
        complete |= to != null && Fence.compare(position, to) > 0;
        if (!complete && (from == null || Fence.compare(position, from) > 0)) {
            lost |= overflows || committed.size() == MOST_CHANGES;
            if (!lost) {
                committed.add(Transaction.of(position, open));
                size += open.size();
            }
        }
        notifyAll();
    }

    /** After a commit, or in place of one. */
    synchronized void transactionEnded() {
        open.clear();
        overflows = false;
    }

    synchronized void endAt(String position) {
        to = position;
        complete = committed.removeIf(transaction -> Fence.compare(transaction.position(), position) > 0);
    }

    /** Waits for a commit past the end. Null if none came in time, or the transactions before it were too large. */
    synchronized @Nullable List<Transaction> await(Duration timeout) throws InterruptedException {
        long start = System.nanoTime();
        for (long left = timeout.toNanos(); !complete && !lost && left > 0; ) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
            left = timeout.toNanos() - (System.nanoTime() - start);
        }
        return complete && !lost ? List.copyOf(committed) : null;
    }
}
