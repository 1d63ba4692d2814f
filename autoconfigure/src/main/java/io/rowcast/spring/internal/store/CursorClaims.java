package io.rowcast.spring.internal.store;

import io.rowcast.spring.internal.store.Ledger.Taking;
import io.rowcast.spring.internal.store.database.Failures;
import io.rowcast.spring.internal.store.database.StoreException;
import io.rowcast.spring.internal.store.database.StorePool;
import io.rowcast.spring.internal.store.database.StorePool.Access;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Passes claims on. A claim is a column of the cursor, and lasts as long as its instance: nothing renews it. */
final class CursorClaims {

    private static final Log LOG = LogFactory.getLog(CursorClaims.class);

    private final StorePool pool;
    private final CommitWriter.Target target;
    private final Claimant claimant;
    private final String heldRow;
    private final String passSql;

    CursorClaims(StorePool pool, CommitWriter.Target target, Claimant claimant) {
        this.pool = pool;
        this.target = target;
        this.claimant = claimant;
        String held = " where claimant = ?" + JpaLedger.owned(target.schema(), "rowcast_cursor");
        this.heldRow = target.schema() + ".rowcast_cursor" + held;
        this.passSql = "update " + target.schema() + ".rowcast_cursor set claimant = ?" + held;
    }

    /** @param holder as the store has just had it */
    Taking take(long subscription, long holder) {
        if (holder == claimant.id()) {
            return Taking.KEPT;
        }
        if (holder != 0 && claimant.isAlive(holder)) {
            return Taking.REFUSED;
        }
        boolean taken;
        try {
            taken = pass(subscription, holder, claimant.id());
        } catch (StoreException e) {
            if (!Failures.isContention(e)) {
                throw e;
            }
            endListenerOf(holder, subscription);
            taken = pass(subscription, holder, claimant.id());
        }
        return taken ? Taking.TAKEN : Taking.REFUSED;
    }

    void release(long subscription) {
        if (!claimant.isLeaving() && pass(subscription, claimant.id(), 0)) {
            claimant.released(subscription);
        }
    }

    private boolean pass(long subscription, long from, long to) {
        Object[] binds = {
            to, from, target.source(), subscription, target.heads().epoch()
        };
        return pool.transaction(Access.WRITE, connection -> JpaLedger.changesRow(connection, passSql, binds));
    }

    /** The transaction of a frozen instance's listener would hold the cursor until TCP gives up. */
    private void endListenerOf(long dead, long subscription) {
        Object[] binds = {dead, target.source(), subscription, target.heads().epoch()};
        try {
            pool.transaction(Access.READ, connection -> {
                target.database().endLockHolder(connection, heldRow, binds);
                return true;
            });
        } catch (StoreException e) {
            LOG.warn("The transaction of a dead instance's listener could not be ended: " + e.getMessage());
        }
    }
}
