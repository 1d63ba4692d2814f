package io.rowcast.internal.retain;

import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.queue.Room;
import io.rowcast.internal.type.Cells;
import io.rowcast.internal.type.Ordering;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A store's rows by the columns that its scans compare with a value or a list, such as a tenant. Going through one scan's rows then
 * takes time for that scan's, and not for those of thousands of others.
 */
final class Lookups {
    private static final int MAX_LOOKUPS = 8;
    /** Stands for values of which one is missing. Every scan looks at such rows. */
    private static final Object UNKNOWN = new Object();

    private final RowSet store;
    private final Room room;
    private final Map<Columns, Buckets> byColumns = new HashMap<>();

    Lookups(RowSet store, Room room) {
        this.store = store;
        this.room = room;
    }

    /** Hands over at least the rows that may pass. Returns false, without any, if it is of no help for this scan. */
    boolean forEachCandidate(ScanSpec spec, Consumer<@Nullable Object[]> rows) {
        List<Condition.Among> equalities = spec.conditions().stream()
                .flatMap(condition -> Stream.ofNullable(condition.limit()))
                .filter(limit -> limit.operator() == ComparisonOperator.EQUAL)
                .sorted(Comparator.comparingInt(Condition.Limit::column))
                .map(limit -> new Condition.Among(limit.column(), List.of(limit.value()), limit.ordering()))
                .toList();
        List<List<Condition.Among>> branches = spec.conditions().stream()
                .flatMap(condition -> Stream.ofNullable(condition.alternatives()))
                .findFirst()
                .map(alternatives -> alternatives.stream()
                        .map(last -> Stream.concat(equalities.stream(), Stream.of(last))
                                .toList())
                        .toList())
                .orElse(null);
        if (branches != null && hasRoomFor(branches)) {
            Set<@Nullable Object[]> seen = Collections.newSetFromMap(new IdentityHashMap<>());
            branches.forEach(branch -> forEachRow(branch, row -> {
                if (seen.add(row)) {
                    rows.accept(row);
                }
            }));
            return true;
        }
        if (equalities.isEmpty() || !hasRoomFor(List.of(equalities))) {
            return false;
        }
        forEachRow(equalities, rows);
        return true;
    }

    private boolean hasRoomFor(List<List<Condition.Among>> branches) {
        return Stream.concat(byColumns.keySet().stream(), branches.stream().map(Columns::of))
                        .distinct()
                        .count()
                <= MAX_LOOKUPS;
    }

    /** All but the last of the terms have one value. */
    private void forEachRow(List<Condition.Among> terms, Consumer<@Nullable Object[]> rows) {
        Columns columns = Columns.of(terms);
        Buckets buckets = byColumns.computeIfAbsent(columns, this::build);
        int last = terms.size() - 1;
        Object[] values = new Object[terms.size()];
        for (int i = 0; i < last; i++) {
            values[i] = terms.get(i).values().get(0);
        }
        for (Object value : terms.get(last).values()) {
            values[last] = value;
            buckets.get(EqualValues.of(values, columns.orderings())).forEach(rows);
        }
        buckets.get(UNKNOWN).forEach(rows);
    }

    void change(@Nullable Object[] row, int sign) {
        if (!byColumns.isEmpty()) {
            byColumns.forEach((columns, buckets) -> change(columns, buckets, row, sign));
        }
    }

    void clear() {
        byColumns.values().forEach(buckets -> room.correct(-buckets.bytes()));
        byColumns.clear();
    }

    private Buckets build(Columns columns) {
        Buckets buckets = new Buckets(store.form);
        store.rows.forEach(row -> change(columns, buckets, row.cells, 1));
        return buckets;
    }

    private void change(Columns columns, Buckets buckets, @Nullable Object[] row, int sign) {
        long before = buckets.bytes();
        if (sign > 0) {
            buckets.add(columns.valuesOf(row), row);
        } else {
            buckets.remove(columns.valuesOf(row), row);
        }
        room.correct(buckets.bytes() - before);
    }

    private record Columns(List<Integer> positions, List<Ordering> orderings) {
        static Columns of(List<Condition.Among> terms) {
            return new Columns(
                    terms.stream().map(Condition.Among::column).toList(),
                    terms.stream().map(Condition.Among::ordering).toList());
        }

        Object valuesOf(@Nullable Object[] row) {
            @Nullable Object[] values = new Object[positions.size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = row[positions.get(i)];
                if (Cells.isMissing(values[i])) {
                    return UNKNOWN;
                }
            }
            return EqualValues.of(values, orderings);
        }
    }
}
