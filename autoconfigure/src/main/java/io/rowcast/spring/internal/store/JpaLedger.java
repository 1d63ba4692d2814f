package io.rowcast.spring.internal.store;

import io.rowcast.spring.internal.store.Ledger.Award;
import io.rowcast.spring.internal.store.Ledger.Cursor;
import io.rowcast.spring.internal.store.Ledger.Extent;
import io.rowcast.spring.internal.store.Ledger.Parked;
import io.rowcast.spring.internal.store.database.Failures;
import io.rowcast.spring.internal.store.database.StoreException;
import io.rowcast.spring.internal.store.database.StorePool;
import io.rowcast.spring.internal.store.database.StorePool.Access;
import io.rowcast.spring.internal.store.database.Write;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.springframework.data.domain.Limit;

/** The ledger's tables. Whatever can also run on the application's connection is JDBC. */
final class JpaLedger implements Ledger {

    private static final Limit PAGE = Limit.of(2000);
    private static final long TRIMMED_AT_ONCE = 32 << 20;
    private static final long NEIGHBOURHOOD = 64;

    private final StoreUnit unit;
    private final StorePool pool;
    private final String source;
    private final Seals seals;
    private final ShardHeads heads;
    private final CommitWriter.Target target;
    private final Claimant claimant;
    private final CursorClaims claims;
    private final String advanceSql;
    private final String acknowledgeSql;
    private final String trimSql;
    private final String holdSql;
    private final String blameSql;
    private final String unparkSql;

    JpaLedger(StoreUnit unit, StorePool pool, CommitWriter.Target target) {
        this(unit, pool, target, Claimant.NOBODY);
    }

    private JpaLedger(StoreUnit unit, StorePool pool, CommitWriter.Target target, Claimant claimant) {
        this.target = target;
        this.claimant = claimant;
        this.claims = new CursorClaims(pool, target, claimant);
        this.unit = unit;
        this.pool = pool;
        this.source = target.source();
        this.seals = target.seals();
        this.heads = target.heads();
        String schema = target.schema();
        this.advanceSql = "update " + schema + ".rowcast_cursor set next_sequence = ?, next_index = ?"
                + target.database().signature()
                + " where next_sequence = ? and next_index = ? and claimant = ?" + owned(schema, "rowcast_cursor", 1);
        this.acknowledgeSql = "update " + schema + ".rowcast_cursor set next_sequence = ?, next_index = 0"
                + target.database().signature()
                + " where next_sequence < ?" + owned(schema, "rowcast_cursor", 1);
        // Hibernate would translate a bulk delete anew each time, and this one runs often.
        this.trimSql = "delete from " + schema + ".rowcast_segment"
                + " where source = ? and subscription = ? and last_sequence between ? and ?";
        this.holdSql = "update " + schema + ".rowcast_cursor set claimant = claimant"
                + target.database().signature() + " where claimant = ?" + owned(schema, "rowcast_cursor", 1);
        this.blameSql = "update " + schema + ".rowcast_parked set failure = ?" + claimedChange(schema);
        this.unparkSql = "delete from " + schema + ".rowcast_parked" + claimedChange(schema);
    }

    private static String claimedChange(String schema) {
        return " where batch_sequence = ? and change_index = ? and exists (select 1 from " + schema
                + ".rowcast_cursor c where c.source = rowcast_parked.source"
                + " and c.subscription = rowcast_parked.subscription and c.claimant = ?)"
                + owned(schema, "rowcast_parked", 1);
    }

    /** The epoch is 0 for an instance that has not claimed the whole store. MariaDB takes no alias in a DELETE. */
    static String owned(String schema, String table, int subscriptions) {
        return " and source = ? and subscription in (" + placeholders(subscriptions) + ")"
                + " and exists (select 1 from " + schema + ".rowcast_source s"
                + " where s.source = " + table + ".source and ? in (0, s.epoch))"
                + " and not exists (select 1 from " + schema + ".rowcast_removal r"
                + " where r.source = " + table + ".source and r.subscription = " + table + ".subscription)";
    }

    static String placeholders(int count) {
        return String.join(", ", Collections.nCopies(count, "?"));
    }

    static Object[] columns(long subscription, long firstSequence, long lastSequence) {
        return new Object[] {"segment", subscription, firstSequence, lastSequence};
    }

    private static Object[] columns(ParkedRow row) {
        return new Object[] {"parked", row.subscription, row.batchSequence, row.changeIndex, row.rowKey};
    }

    @Override
    public Ledger as(Claimant other) {
        return new JpaLedger(unit, pool, target, other);
    }

    @Override
    public Map<Long, Award> take(List<Long> subscriptions) {
        Map<Long, CursorClaims.Outcome> outcomes = claims.take(subscriptions);
        Map<Long, Extent> extents = extentsOf(subscriptions.stream()
                .filter(one -> Objects.requireNonNull(outcomes.get(one)).taking() == Taking.TAKEN)
                .sorted()
                .toList());
        Map<Long, Award> awards = new HashMap<>();
        outcomes.forEach((one, outcome) -> awards.put(
                one,
                new Award(
                        outcome.taking(),
                        outcome.cursor(),
                        outcome.taking() == Taking.TAKEN ? extents.getOrDefault(one, Extent.none(one)) : null)));
        return awards;
    }

    /** Neighbours are read together, with whichever lie between them. */
    private Map<Long, Extent> extentsOf(List<Long> sorted) {
        Map<Long, Extent> found = new HashMap<>();
        for (int first = 0, last = 0; last < sorted.size(); last++) {
            if (last + 1 == sorted.size() || sorted.get(last + 1) - sorted.get(last) > NEIGHBOURHOOD) {
                forEachExtent(sorted.get(first), sorted.get(last), extent -> found.put(extent.subscription(), extent));
                first = last + 1;
            }
        }
        return found;
    }

    @Override
    public void release(long subscription) {
        claims.release(subscription);
    }

    @Override
    public long claimant(long subscription) {
        return unit.transaction(Access.READ, connection -> stored(subscription))
                .map(row -> row.claimant)
                .orElse(0L);
    }

    @Override
    public Cursor acknowledge(long subscription, long sequence) {
        Object[] binds = {sequence + 1, sequence + 1, source, subscription, heads.epoch()};
        return pool.transaction(Access.WRITE, connection -> changesRow(connection, acknowledgeSql, binds))
                ? new Cursor(sequence + 1, 0)
                : cursor(subscription);
    }

    @Override
    public void forEachExtent(Consumer<Extent> extents) {
        forEachExtent(Long.MIN_VALUE, Long.MAX_VALUE, extents);
    }

    private void forEachExtent(long first, long last, Consumer<Extent> extents) {
        long from = first;
        while (true) {
            long start = from;
            Extents page = unit.transaction(Access.SNAPSHOT_READ, connection -> extents(start, last));
            page.found.values().stream().filter(each -> each.lastSequence() > 0).forEach(extents);
            if (page.through == last) {
                return;
            }
            from = page.through + 1;
        }
    }

    @Override
    public Extent extent(long subscription) {
        return unit.transaction(Access.SNAPSHOT_READ, connection -> extents(subscription, subscription))
                .found
                .getOrDefault(subscription, Extent.none(subscription));
    }

    /** Ends early where one of the tables has more than a page. */
    private Extents extents(long from, long to) {
        Extents extents = new Extents(to);
        extents.add(unit.segments.extents(source, from, extents.through, PAGE));
        // Once the segments have been trimmed, only the cursor tells how far they went.
        extents.add(unit.cursors.extents(source, from, extents.through, PAGE));
        extents.add(unit.parked.extents(source, from, extents.through, PAGE));
        extents.found.tailMap(extents.through, false).clear();
        if (!extents.found.isEmpty()) {
            unit.removals.among(source, from, extents.found.lastKey()).forEach(extents.found::remove);
        }
        return extents;
    }

    @Override
    public Cursor cursor(long subscription) {
        CursorRow row = row(subscription);
        return new Cursor(row.nextSequence, row.nextIndex);
    }

    private CursorRow row(long subscription) {
        Optional<CursorRow> known = unit.transaction(Access.READ, connection -> stored(subscription));
        if (known.isPresent()) {
            return known.get();
        }
        CursorRow row = first(subscription);
        try {
            return unit.transaction(Access.WRITE, connection -> {
                unit.insert(row);
                return row;
            });
        } catch (StoreException e) {
            // Somebody else may have been first.
            return unit.transaction(Access.READ, connection -> stored(subscription))
                    .orElseThrow(() -> e);
        }
    }

    private CursorRow first(long subscription) {
        CursorRow row = new CursorRow();
        row.source = source;
        row.subscription = subscription;
        row.nextSequence = Cursor.START.sequence();
        row.claimant = claimant.id();
        return row;
    }

    private Optional<CursorRow> stored(long subscription) {
        return Optional.ofNullable(
                isRemoved(subscription) ? first(subscription) : unit.cursors.one(source, subscription));
    }

    private boolean isRemoved(long subscription) {
        return !unit.removals.among(source, subscription, subscription).isEmpty();
    }

    @Override
    public List<Segment> read(long subscription, long sequence, int bytes) {
        return unit.transaction(Access.SNAPSHOT_READ, connection -> {
            List<SegmentRows.Size> sizes =
                    within(unit.segments.sizes(source, subscription, sequence, Long.MAX_VALUE, PAGE), bytes);
            if (sizes.isEmpty() || isRemoved(subscription)) {
                return List.of();
            }
            List<SegmentRow> rows = unit.segments.between(
                    source, subscription, sequence, sizes.get(sizes.size() - 1).lastSequence());
            long next = sequence;
            if (rows.get(0).firstSequence > next) {
                // What has been acknowledged may be gone.
                next = Math.max(next, stored(subscription).orElse(first(subscription)).nextSequence);
            }
            List<Segment> segments = new ArrayList<>();
            for (SegmentRow row : rows) {
                if (row.firstSequence > next) {
                    throw Failures.damaged("subscription " + subscription + " lacks batch " + next);
                }
                segments.add(open(row));
                next = row.lastSequence + 1;
            }
            return segments;
        });
    }

    private Segment open(SegmentRow row) {
        byte[] payload = seals.open(
                row.payload,
                row.plainBytes,
                () -> "the segment of subscription " + row.subscription + " that ends at batch " + row.lastSequence,
                columns(row.subscription, row.firstSequence, row.lastSequence));
        return new Segment(row.subscription, row.firstSequence, row.lastSequence, payload);
    }

    /** The first, and those after it that fit. */
    private static List<SegmentRows.Size> within(List<SegmentRows.Size> sizes, long bytes) {
        long sum = 0;
        for (int i = 0; i < sizes.size(); i++) {
            sum += sizes.get(i).bytes();
            if (sum > bytes && i > 0) {
                return sizes.subList(0, i);
            }
        }
        return sizes;
    }

    @Override
    public boolean advance(long subscription, Cursor from, Cursor to) {
        return pool.transaction(Access.WRITE, connection -> advance(connection, subscription, from, to));
    }

    @Override
    public boolean advance(Connection connection, long subscription, Cursor from, Cursor to) throws SQLException {
        return changesRow(
                connection,
                advanceSql,
                to.sequence(),
                to.index(),
                from.sequence(),
                from.index(),
                claimant.id(),
                source,
                subscription,
                heads.epoch());
    }

    @Override
    public long trim(long subscription) {
        long total = 0;
        while (true) {
            Trimmed step = unit.transaction(Access.WRITE, connection -> trimSome(connection, subscription));
            total += step.bytes;
            if (!step.more) {
                return total;
            }
        }
    }

    private Trimmed trimSome(Connection connection, long subscription) throws SQLException {
        Long next = unit.cursors.ownedSequence(source, subscription, heads.epoch());
        List<SegmentRows.Size> all =
                next == null ? List.of() : unit.segments.sizes(source, subscription, 0, next - 1, PAGE);
        if (all.isEmpty()) {
            return new Trimmed(0, false);
        }
        List<SegmentRows.Size> sizes = within(all, TRIMMED_AT_ONCE);
        long last = sizes.get(sizes.size() - 1).lastSequence();
        long first = sizes.get(0).lastSequence();
        if (update(connection, trimSql, source, subscription, first, last) != sizes.size()) {
            // Another thread has removed some, as it does for a deleted subscription. No byte may be counted twice.
            connection.rollback();
            return new Trimmed(0, true);
        }
        long bytes = sizes.stream().mapToLong(SegmentRows.Size::bytes).sum();
        return new Trimmed(bytes, sizes.size() < all.size() || all.size() == PAGE.max());
    }

    @Override
    public boolean park(Parked change, Cursor from, Cursor to) {
        ParkedRow row = new ParkedRow();
        row.source = source;
        row.subscription = change.subscription();
        row.batchSequence = change.place().sequence();
        row.changeIndex = change.place().index();
        row.rowKey = change.key();
        row.failure = change.failure();
        row.parkedAt = change.parkedAt().truncatedTo(ChronoUnit.MICROS);
        row.plainBytes = change.payload().length;
        row.payload = seals.seal(change.payload(), row.plainBytes, true, columns(row));
        return unit.transaction(Access.WRITE, connection -> {
            if (!advance(connection, change.subscription(), from, to)) {
                return false;
            }
            unit.insert(row);
            return true;
        });
    }

    @Override
    public List<Parked> parked(long subscription, Cursor after, int limit) {
        return unit.transaction(
                Access.READ,
                connection -> isRemoved(subscription)
                        ? List.of()
                        : unit
                                .parked
                                .after(source, subscription, after.sequence(), after.index(), Limit.of(limit))
                                .stream()
                                .map(this::open)
                                .toList());
    }

    private Parked open(ParkedRow row) {
        byte[] payload = seals.open(
                row.payload,
                row.plainBytes,
                () -> "the parked change " + row.changeIndex + " of batch " + row.batchSequence + " of subscription "
                        + row.subscription,
                columns(row));
        Cursor place = new Cursor(row.batchSequence, row.changeIndex);
        return new Parked(row.subscription, place, row.rowKey, payload, row.failure, row.parkedAt);
    }

    @Override
    public boolean blame(long subscription, Cursor place, String failure) {
        Object[] binds = {failure, place.sequence(), place.index(), claimant.id(), source, subscription, heads.epoch()};
        return pool.transaction(Access.WRITE, connection -> changesRow(connection, blameSql, binds));
    }

    @Override
    public boolean unpark(long subscription, Cursor place) {
        return pool.transaction(Access.WRITE, connection -> unpark(connection, subscription, place));
    }

    @Override
    public boolean unpark(Connection connection, long subscription, Cursor place) throws SQLException {
        Object[] binds = {place.sequence(), place.index(), claimant.id(), source, subscription, heads.epoch()};
        // With the cursor locked, the next claimant waits for this transaction or ends it.
        return changesRow(connection, holdSql, claimant.id(), source, subscription, heads.epoch())
                && changesRow(connection, unparkSql, binds);
    }

    static boolean changesRow(Connection connection, String sql, Object... binds) throws SQLException {
        return update(connection, sql, binds) == 1;
    }

    private static int update(Connection connection, String sql, Object... binds) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            Write.bind(statement, 0, binds);
            return statement.executeUpdate();
        }
    }

    private record Trimmed(long bytes, boolean more) {}

    /** Adds up what the tables hold for the subscriptions up to some number. */
    private static final class Extents {

        final NavigableMap<Long, Extent> found = new TreeMap<>();
        long through;

        Extents(long through) {
            this.through = through;
        }

        void add(List<Extent> page) {
            page.forEach(extent -> found.merge(
                    extent.subscription(),
                    extent,
                    (a, b) -> new Extent(
                            a.subscription(),
                            Math.max(a.lastSequence(), b.lastSequence()),
                            a.bytes() + b.bytes(),
                            a.parked() + b.parked())));
            if (page.size() == PAGE.max()) {
                through = page.get(page.size() - 1).subscription();
            }
        }
    }
}
