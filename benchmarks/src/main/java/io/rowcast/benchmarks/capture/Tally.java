package io.rowcast.benchmarks.capture;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/** What each subscription is owed: a count of rows, and the sum of their ids. Thread-safe. */
final class Tally {

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final AtomicLongArray rows;
    private final AtomicLongArray ids;
    private final LongAdder owed = new LongAdder();

    Tally(int subscriptions) {
        this.rows = new AtomicLongArray(subscriptions);
        this.ids = new AtomicLongArray(subscriptions);
    }

    void expect(int subscription, long id) {
        add(subscription, 1, id);
    }

    void arrived(int subscription, long id) {
        add(subscription, -1, -id);
    }

    Consumer<ChangeBatch<Row>> listener(int subscription) {
        return batch -> batch.changes().forEach(change -> arrived(subscription, idOf(change)));
    }

    static long idOf(Change<Row> change) {
        return Objects.requireNonNull(Objects.requireNonNull(change.row()).get("id", Long.class));
    }

    /** Returns when as many changes have arrived as were expected, or none for a minute. */
    void await() throws InterruptedException {
        long lastProgress = System.nanoTime();
        for (long left = owed.sum(); left > 0 && System.nanoTime() - lastProgress < PATIENCE.toNanos(); ) {
            Thread.sleep(2);
            long before = left;
            left = owed.sum();
            if (left != before) {
                lastProgress = System.nanoTime();
            }
        }
    }

    void requireSettled() {
        for (int i = 0; i < rows.length(); i++) {
            if (rows.get(i) != 0 || ids.get(i) != 0) {
                throw new IllegalStateException("Subscription " + i + " lacks " + rows.get(i)
                        + " changes, and the sum of its ids is short by " + ids.get(i));
            }
        }
    }

    private void add(int subscription, int count, long id) {
        rows.addAndGet(subscription, count);
        ids.addAndGet(subscription, id);
        owed.add(count);
    }
}
