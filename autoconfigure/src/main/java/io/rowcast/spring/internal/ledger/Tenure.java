package io.rowcast.spring.internal.ledger;

import io.rowcast.spring.internal.store.Ledger.Taking;
import io.rowcast.spring.internal.store.database.StoreException;
import java.time.Duration;

/**
 * What a courier knows of its claim in the store. It asks again only when there is a reason, so neither holding a claim nor
 * standing by for one costs anything. Only the courier's task settles it.
 */
final class Tenure {

    private static final Duration NEXT_RELEASE = Duration.ofSeconds(2);

    private final Depot depot;
    private final long subscription;
    private volatile boolean doubtful = true;
    private volatile boolean refused;
    private volatile boolean mayHold;
    private volatile boolean held;
    private long term;

    Tenure(Depot depot, long subscription) {
        this.depot = depot;
        this.subscription = subscription;
    }

    /** Any thread may call this, and the next two. */
    void doubt() {
        doubtful = true;
    }

    boolean isRefused() {
        return refused;
    }

    /** Whether it has been sure of holding it since it last asked. */
    boolean isHeld() {
        return held && !doubtful;
    }

    /** False as well after a pause of this process, in which the claim may have passed on. */
    boolean isSettled() {
        return !doubtful && term == depot.claimant().term();
    }

    Taking settle() {
        if (isSettled()) {
            return refused ? Taking.REFUSED : Taking.KEPT;
        }
        held = false;
        doubtful = false;
        term = depot.claimant().term();
        mayHold = true;
        Taking taking = depot.read(() -> depot.ledger().take(subscription));
        refused = taking == Taking.REFUSED;
        mayHold = !refused;
        held = !refused;
        return taking;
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
            depot.chores().runAfter(NEXT_RELEASE, this::release);
        }
    }
}
