package io.rowcast.spring.internal.ledger;

import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Request;
import io.rowcast.engine.StoredBatch;
import io.rowcast.spring.internal.delivery.Workers;
import io.rowcast.spring.internal.store.Ledger;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Serves a reader from the cache, and has its task fetch what is not there. */
final class PullClaim extends Claim<PullClaim.Question> implements Puller {

    /** How long a fetched page is kept for a reader that does not come for it. */
    private static final Duration KEPT = Duration.ofSeconds(5);

    private volatile Runnable signal = () -> {};

    // Guarded by reading.
    private final Object reading = new Object();
    private long next;
    private long starts;
    private boolean starting;
    private boolean hungry;
    private Pages.@Nullable Page fetched;

    PullClaim(Depot depot, Workers workers, long subscription, String id) {
        super(depot, workers, subscription, id);
    }

    @Override
    public @Nullable StoredBatch poll() {
        synchronized (reading) {
            long sequence = nextSequence();
            if (sequence == 0 || isClosed() || super.isHeld()) {
                hungry = true;
                return null;
            }
            Pages.Page page = fetched != null && fetched.has(sequence) ? fetched : atHand(sequence);
            fetched = null;
            hungry = page == null;
            if (page != null) {
                next = sequence + 1;
                return at(page.get(sequence));
            }
        }
        wake();
        return null;
    }

    @Override
    public void onChange(Runnable newSignal) {
        signal = newSignal;
    }

    @Override
    public CompletableFuture<Boolean> startAfter(long sequence) {
        long start = restart();
        return ask(() -> isKnown(sequence)).whenComplete((known, failure) -> {
            synchronized (reading) {
                if (start == starts) {
                    starting = false;
                    next = failure == null && known ? sequence + 1 : 0;
                }
            }
            signal.run();
        });
    }

    @Override
    public CompletableFuture<Boolean> acknowledge(long sequence) {
        return ask(() -> {
            if (sequence < 0 || sequence > lastSequence()) {
                return false;
            }
            if (sequence >= progress.reached().sequence()) {
                progress.acknowledge(sequence);
            }
            return true;
        });
    }

    @Override
    public long firstUnacknowledged() {
        return progress.reached().sequence();
    }

    @Override
    public boolean hasEnded() {
        return isClosed();
    }

    @Override
    void load(Ledger.Extent extent) {}

    @Override
    void work() {
        // The reader first, so that a stream of acknowledgements cannot starve it.
        feed();
        for (Question question = nextRequest(); question != null; question = mayGoOn() ? nextRequest() : null) {
            boolean answer = question.task().getAsBoolean();
            answered(question);
            question.answer().complete(answer);
        }
    }

    @Override
    @Nullable
    SubscriptionFailure holdUp() {
        return null;
    }

    /** Only its client moves the cursor, through any instance. */
    @Override
    boolean isExclusive() {
        return false;
    }

    /** Acknowledgements go on. Only {@link #poll} hands out batches. */
    @Override
    boolean isHeld() {
        return false;
    }

    @Override
    void troubleChanged() {
        signal.run();
    }

    @Override
    void end() {
        dropFetched();
        signal.run();
    }

    private boolean isKnown(long sequence) {
        progress.load();
        return sequence >= 0 && sequence <= lastSequence();
    }

    private void feed() {
        long sequence;
        synchronized (reading) {
            sequence = hungry ? nextSequence() : 0;
        }
        if (sequence == 0) {
            return;
        }
        Pages.Page page = pages.atHand(sequence);
        boolean read = page == null;
        if (read) {
            page = fetchUnlessAcknowledged(sequence);
            if (page == null) {
                wake();
                return;
            }
            depot.chores().after(KEPT, this::dropFetched);
        }
        synchronized (reading) {
            hungry = false;
            // Held, since other subscriptions could push it out of the cache each time before the reader comes.
            fetched = read ? page : null;
        }
        signal.run();
    }

    /** Null if the client has acknowledged it through another instance, and it is gone. */
    private Pages.@Nullable Page fetchUnlessAcknowledged(long sequence) {
        try {
            return pages.fetch(sequence);
        } catch (RowcastException missing) {
            progress.load();
            if (progress.reached().sequence() > sequence) {
                return null;
            }
            throw missing;
        }
    }

    /** 0 if there is none to hand out yet. */
    private long nextSequence() {
        long unacknowledged = progress.reached().sequence();
        long sequence = Math.max(next, unacknowledged);
        return starting || unacknowledged == 0 || sequence > lastSequence() ? 0 : sequence;
    }

    private Pages.@Nullable Page atHand(long sequence) {
        try {
            return pages.atHand(sequence);
        } catch (RowcastException damaged) {
            // The task meets it too, and reports it.
            return null;
        }
    }

    private long restart() {
        synchronized (reading) {
            next = 0;
            starting = true;
            return ++starts;
        }
    }

    private void dropFetched() {
        synchronized (reading) {
            fetched = null;
        }
    }

    private CompletableFuture<Boolean> ask(BooleanSupplier task) {
        Question question = new Question(task, new CompletableFuture<>());
        ask(question);
        return question.answer();
    }

    record Question(BooleanSupplier task, CompletableFuture<Boolean> answer) implements Request {}
}
