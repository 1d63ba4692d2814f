package io.rowcast.spring.internal.ledger;

import io.rowcast.spring.internal.store.Ledger.Award;
import io.rowcast.spring.internal.store.Ledger.Taking;
import io.rowcast.spring.internal.store.database.StoreException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What a courier knows of its claim in the store. It asks again only when there is a reason, so neither holding a claim nor
 * standing by for one costs anything. Only the courier's task settles it.
 */
final class Tenure {

    private static final Duration NEXT_RELEASE = Duration.ofSeconds(2);

    private final Depot depot;
    private final long subscription;
    private final Runnable wake;
    private volatile boolean doubtful = true;
    private volatile boolean refused;

    /** At first too, since an earlier courier may have left its release to this one. */
    private volatile boolean mayHold = true;

    private volatile boolean held;
    private long term;

    /** From when it is made until the task has taken its answer. */
    private volatile @Nullable CompletableFuture<Optional<Award>> bid;

    /** @param wake has the courier's task settle it */
    Tenure(Depot depot, long subscription, Runnable wake) {
        this.wake = wake;
        this.depot = depot;
        this.subscription = subscription;
    }

    /** Any thread may call this, and the next three. */
    void doubt() {
        doubtful = true;
    }

    boolean isRefused() {
        return refused;
    }

    boolean isBidding() {
        return bid != null;
    }

    /** Whether it has been sure of holding it since it last asked. */
    boolean isHeld() {
        return held && !doubtful;
    }

    /** False as well after a pause of this process, in which the claim may have passed on. */
    boolean isSettled() {
        return !doubtful && term == depot.claimant().term();
    }

    /** Done once no question of its own is on its way to the store. Any thread may ask. */
    CompletableFuture<?> answered() {
        CompletableFuture<?> made = bid;
        return made == null ? CompletableFuture.completedFuture(true) : made;
    }

    /**
     * Null if it has made a bid. That wakes the task once it is {@link #answered}, and only then may this be called again.
     *
     * @param alone whether to ask at once, as after a failure, which must not hold up the others' bids
     */
    @SuppressWarnings("FutureReturnValueIgnored") // Waking cannot fail.
    @Nullable
    Award settle(boolean alone) {
        CompletableFuture<Optional<Award>> made = bid;
        if (made != null) {
            bid = null;
            return accept(made.join().orElseGet(this::askAfterLostAnswer));
        }
        if (isSettled()) {
            return new Award(refused ? Taking.REFUSED : Taking.KEPT, Progress.ORIGIN, null);
        }
        held = false;
        doubtful = false;
        term = depot.claimant().term();
        mayHold = true;
        if (alone) {
            return accept(ask());
        }
        made = depot.bids().make(subscription);
        bid = made;
        made.thenRun(wake);
        return null;
    }

    private Award ask() {
        return Objects.requireNonNull(
                depot.read(() -> depot.ledger().take(List.of(subscription))).get(subscription));
    }

    /** The round that failed may have taken it back from another, who has moved on meanwhile. */
    private Award askAfterLostAnswer() {
        Award award = ask();
        return award.taking() == Taking.KEPT ? new Award(Taking.TAKEN, award.cursor(), null) : award;
    }

    private Award accept(Award award) {
        refused = award.taking() == Taking.REFUSED;
        mayHold = !refused;
        held = !refused;
        if (refused && doubtful) {
            // Its holder may have gone since the question.
            wake.run();
        }
        return award;
    }

    /**
     * Whether a moved cursor or a missing batch may be the work of another instance, which has taken the claim or discarded the
     * backlog. It is then a failure only if it happens again.
     */
    boolean mayExplain(Throwable thrown) {
        if (thrown instanceof StoreException refusal && refusal.kind() == StoreException.Kind.UNAVAILABLE) {
            return false;
        }
        try {
            return depot.claimant().hasCompany()
                    || (mayHold
                            && depot.ledger().claimant(subscription)
                                    != depot.claimant().id());
        } catch (StoreException e) {
            return false;
        }
    }

    /** Keeps trying, since nobody else can have it while this instance lives. */
    void release() {
        try {
            if (mayHold) {
                depot.ledger().release(subscription);
            }
        } catch (StoreException e) {
            depot.chores().runAfter(NEXT_RELEASE, this::releaseUnlessClaimedAgain);
        }
    }

    /** The next courier has found the claim to be this instance's, and would not notice that it is given up. */
    private void releaseUnlessClaimedAgain() {
        if (!depot.isClaimed().test(subscription)) {
            release();
        }
    }
}
