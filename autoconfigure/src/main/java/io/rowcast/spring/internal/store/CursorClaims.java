package io.rowcast.spring.internal.store;

import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.store.Ledger.Cursor;
import io.rowcast.spring.internal.store.Ledger.Taking;
import io.rowcast.spring.internal.store.database.Failures;
import io.rowcast.spring.internal.store.database.StoreException;
import io.rowcast.spring.internal.store.database.StorePool;
import io.rowcast.spring.internal.store.database.StorePool.Access;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Passes claims on, many in one statement. A claim is a column of the cursor, and lasts as long as its instance. */
final class CursorClaims {

    private static final Log LOG = LogFactory.getLog(CursorClaims.class);

    private final StorePool pool;
    private final CommitWriter.Target target;
    private final Claimant claimant;
    private final String cursors;

    CursorClaims(StorePool pool, CommitWriter.Target target, Claimant claimant) {
        this.pool = pool;
        this.target = target;
        this.claimant = claimant;
        this.cursors = target.schema() + ".rowcast_cursor";
    }

    /** A cursor that is made now is this claimant's. */
    Map<Long, Outcome> take(List<Long> subscriptions) {
        Map<Long, Outcome> outcomes = new HashMap<>();
        Map<Long, Found> before = null;
        StoreException failure = null;
        for (List<Long> open = subscriptions; !open.isEmpty(); ) {
            Map<Long, Found> now = read(open);
            List<Long> missing = new ArrayList<>();
            Map<Long, List<Long>> byDeadHolder = new HashMap<>();
            for (long subscription : open) {
                Found found = now.get(subscription);
                Found earlier = before == null ? null : before.get(subscription);
                if (found == null) {
                    missing.add(subscription);
                } else if (found.holder == claimant.id()) {
                    outcomes.put(subscription, new Outcome(before == null ? Taking.KEPT : Taking.TAKEN, found.cursor));
                } else if (isAlive(found.holder) || (earlier != null && earlier.holder == found.holder)) {
                    // One that has been first must be seen to be alive, or its death would not be heard of.
                    outcomes.put(subscription, new Outcome(Taking.REFUSED, found.cursor));
                } else {
                    byDeadHolder
                            .computeIfAbsent(found.holder, first -> new ArrayList<>())
                            .add(subscription);
                }
            }
            // Otherwise somebody else has been first with one of them.
            if (failure != null && before != null && missing.size() == absent(open, before)) {
                throw failure;
            }
            failure = missing.isEmpty() ? null : tryToCreate(missing);
            byDeadHolder.forEach(this::inherit);
            before = now;
            open = open.stream().filter(one -> !outcomes.containsKey(one)).toList();
        }
        return outcomes;
    }

    void release(long subscription) {
        if (!claimant.isLeaving() && pass(List.of(subscription), claimant.id(), 0) > 0) {
            claimant.released(subscription);
        }
    }

    private boolean isAlive(long holder) {
        return holder != 0 && claimant.isAlive(holder);
    }

    private static long absent(List<Long> subscriptions, Map<Long, Found> found) {
        return subscriptions.stream().filter(one -> !found.containsKey(one)).count();
    }

    /** A deleted subscription has nothing to deliver, so anybody may have it. */
    private Map<Long, Found> read(List<Long> subscriptions) {
        String chosen = " where source = ? and subscription in (" + JpaLedger.placeholders(subscriptions.size()) + ")";
        Object[] binds = Stream.concat(Stream.of(target.source()), subscriptions.stream())
                .toArray();
        return pool.transaction(Access.READ, connection -> {
            SqlSession session = new SqlSession(connection);
            Map<Long, Found> found = new HashMap<>();
            session.list(
                            "select subscription, claimant, next_sequence, next_index from " + cursors + chosen,
                            (row, number) -> Map.entry(
                                    row.getLong(1),
                                    new Found(row.getLong(2), new Cursor(row.getLong(3), row.getInt(4)))),
                            binds)
                    .forEach(row -> found.put(row.getKey(), row.getValue()));
            session.texts("select subscription from " + target.schema() + ".rowcast_removal" + chosen, binds)
                    .forEach(removed -> found.put(Long.valueOf(removed), new Found(claimant.id(), Cursor.START)));
            return found;
        });
    }

    private @Nullable StoreException tryToCreate(List<Long> subscriptions) {
        String row = "(?, ?, " + Cursor.START.sequence() + ", " + Cursor.START.index() + ", ?)";
        try {
            write(
                    "insert into " + cursors + " (source, subscription, next_sequence, next_index, claimant) values "
                            + String.join(", ", Collections.nCopies(subscriptions.size(), row)),
                    subscriptions.stream()
                            .flatMap(one -> Stream.<Object>of(target.source(), one, claimant.id()))
                            .toArray());
            return null;
        } catch (StoreException e) {
            return e;
        }
    }

    private void inherit(long dead, List<Long> subscriptions) {
        try {
            pass(subscriptions, dead, claimant.id());
        } catch (StoreException e) {
            if (!Failures.isContention(e)) {
                throw e;
            }
            endListenersOf(dead, subscriptions);
            pass(subscriptions, dead, claimant.id());
        }
    }

    private int pass(List<Long> subscriptions, long from, long to) {
        return write(
                "update " + cursors + " set claimant = ?" + held(subscriptions),
                Stream.concat(Stream.of(to), heldBinds(from, subscriptions)).toArray());
    }

    /** An instance that freezes here must hold no lock against its own heir. */
    private int write(String sql, Object... binds) {
        StorePool.Work<Integer> work = connection -> new SqlSession(connection).update(sql, binds);
        return target.database().isShared() ? pool.statements(work) : pool.transaction(Access.WRITE, work);
    }

    private String held(List<Long> subscriptions) {
        return " where claimant = ?" + JpaLedger.owned(target.schema(), "rowcast_cursor", subscriptions.size());
    }

    private Stream<Object> heldBinds(long holder, List<Long> subscriptions) {
        return Stream.of(
                        List.of(holder, target.source()),
                        subscriptions,
                        List.of(target.heads().epoch()))
                .flatMap(List::stream);
    }

    /** The transaction of a frozen instance's listener would hold the cursor until TCP gives up. */
    private void endListenersOf(long dead, List<Long> subscriptions) {
        Object[] binds = heldBinds(dead, subscriptions).toArray();
        try {
            pool.transaction(Access.READ, connection -> {
                target.database().endLockHolders(connection, cursors + held(subscriptions), binds);
                return true;
            });
        } catch (StoreException e) {
            LOG.warn("The transaction of a dead instance's listener could not be ended: " + e.getMessage());
        }
    }

    /** The cursor is as it was read last. */
    record Outcome(Taking taking, Cursor cursor) {}

    private record Found(long holder, Cursor cursor) {}
}
