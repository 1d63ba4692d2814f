package io.rowcast.spring.oracle;

import io.rowcast.Change.Cause;
import io.rowcast.ChangeBatch;
import io.rowcast.Tier;
import io.rowcast.spring.Subscription;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One subscription, its fold, and the comparison of that with the database. */
final class Follower<T> {

    private static final int REMEMBERED_BATCHES = 12;

    private final QueryFamily family;
    private final OracleQuery<T> query;
    private final Database database;
    private final Coverage coverage;
    private final StrictFold<T> fold;
    private final Deque<ChangeBatch<T>> latest = new ArrayDeque<>();
    private final AtomicInteger calls = new AtomicInteger();
    private final Subscription subscription;
    private @Nullable String fault;
    private long lastAllowed = Long.MAX_VALUE;

    Follower(QueryFamily family, OracleQuery<T> query, Database database, Set<String> changeIds, Coverage coverage) {
        this.family = family;
        this.query = query;
        this.database = database;
        this.coverage = coverage;
        this.fold = new StrictFold<>(query.cells(), changeIds);
        this.subscription = database.rowcast().subscribe(query.live().withSnapshot(), this::receive);
    }

    QueryFamily family() {
        return family;
    }

    OracleQuery<T> query() {
        return query;
    }

    synchronized boolean hasHeard() {
        return fold.sequence() > 0 || fault != null;
    }

    boolean isFailing() {
        return subscription.failure() != null;
    }

    void close() {
        subscription.close();
        synchronized (this) {
            // A call that had begun may still be on its way.
            lastAllowed = Math.min(lastAllowed, fold.sequence() + 1);
        }
    }

    /** What is wrong, if anything. Nobody may be writing, and {@code sync} must have returned. */
    Optional<String> check() {
        // Outside the lock, which a delivery thread may wait for while it holds one of the subscription's.
        String state = subscription.tier() != family.tier() && !isRaisedForNulls()
                ? "the tier is " + subscription.tier() + " (" + subscription.reason() + ")"
                : subscription.failure() != null ? "it has the failure " + subscription.failure() : null;
        String name = toString();
        synchronized (this) {
            String problem = fault != null || lastAllowed != Long.MAX_VALUE ? fault : state != null ? state : compare();
            return Optional.ofNullable(problem).map(text -> shorten(name + ": " + text + history()));
        }
    }

    @Override
    public String toString() {
        return family.name() + " " + subscription.id() + " [" + subscription.sql() + "] " + subscription.binds();
    }

    /** Whether it starts from the stream and not from a read of its own. */
    boolean mayShareAResult() {
        return family.kept() || subscription.tier() == Tier.RETAIN;
    }

    private boolean isRaisedForNulls() {
        return database.doubtsNulls()
                && (subscription.tier() == Tier.RETAIN
                        || String.valueOf(subscription.reason()).contains("NULL from NaN"));
    }

    /** Keeps a fault for later, since Rowcast would answer an exception with the same batch again. */
    private void receive(ChangeBatch<T> batch) {
        boolean alone = calls.incrementAndGet() == 1;
        synchronized (this) {
            if (fault == null) {
                try {
                    take(batch, alone);
                } catch (AssertionError | RuntimeException e) {
                    fault = "in batch " + batch.sequence() + ", " + e;
                }
            }
        }
        calls.decrementAndGet();
    }

    private void take(ChangeBatch<T> batch, boolean alone) {
        ChangeBatch<T> before = latest.peekLast();
        latest.add(batch);
        if (latest.size() > REMEMBERED_BATCHES) {
            latest.remove();
        }
        if (!alone || batch.sequence() > lastAllowed) {
            throw new AssertionError("the consumer is called concurrently, or after close");
        }
        if (batch.changes().size() > Database.BATCH_SIZE) {
            throw new AssertionError("there are " + batch.changes().size() + " changes");
        }
        // What a read brings, be it an answer or a cell that the log lacked, comes between two transactions.
        boolean reads = family.tier() == Tier.REREAD || database.lacksOldRows() || database.doubtsNulls();
        if (!reads && before != null && reportsAgain(before, batch)) {
            throw new AssertionError("a transaction has a second complete batch");
        }
        fold.apply(batch);
        coverage.add(family.tier(), batch);
        if (batch.complete()) {
            query.invariant().accept(fold.rows());
        }
    }

    private boolean reportsAgain(ChangeBatch<T> before, ChangeBatch<T> batch) {
        return before.complete()
                && before.changes().get(0).cause() == Cause.WRITE
                && batch.changes().get(0).cause() == Cause.WRITE
                && before.position().equals(batch.position());
    }

    private @Nullable String compare() {
        if (!fold.isComplete()) {
            return "sync has returned before a complete batch";
        }
        return Answers.difference(query.answer().apply(database), fold.rows());
    }

    private String history() {
        return latest.stream()
                .map(batch -> "\n    %d at %s%s: %s"
                        .formatted(
                                batch.sequence(),
                                batch.position(),
                                batch.complete() ? "" : ", incomplete",
                                batch.changes().stream()
                                        .map(change -> change.cause() + " " + change.kind() + " " + change.key())
                                        .toList()))
                .collect(Collectors.joining());
    }

    static String shorten(String text) {
        return text.replaceAll("([AB])\\1{20,}+", "$1…$1");
    }
}
