package io.rowcast.benchmarks.fold;

import io.rowcast.benchmarks.workload.Field;
import io.rowcast.benchmarks.workload.Filter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Works out the values that an engine must report, by lambdas and long arithmetic. */
final class PlainTotals {

    /** @param owner a subscription's number, or a window's start */
    record Group(long owner, @Nullable Object region) {}

    /** @param amount the sum or average; 0 for none */
    record Value(long count, double amount) {

        /** Rowcast's average is a decimal, and Esper's a double. Sums are small enough to have to be equal. */
        boolean agreesWith(Value other) {
            return count == other.count && Math.abs(amount - other.amount) <= 1e-13 * Math.abs(amount);
        }
    }

    private record Total(long count, long sum) {

        static final Total NONE = new Total(0, 0);

        Total plus(int[] row, int sign) {
            return new Total(count + sign, sum + (long) sign * row[Field.AMOUNT.slot()]);
        }
    }

    private final FoldWorkload workload;
    private final List<Predicate<int[]>> tests;
    private final List<int[]> initialRows;
    private final Map<Group, Total> totals = new HashMap<>();

    PlainTotals(FoldWorkload workload) {
        this.workload = workload;
        this.tests = workload.rows().filters().stream().map(Filter::test).toList();
        this.initialRows = workload.initialRows();
    }

    /** Takes the next event, and returns the values that it moves. */
    Map<Group, Value> apply(int event, long millis) {
        Map<Group, Value> moved = new HashMap<>();
        int[] row = workload.newRow(event);
        if (workload.scenario().isWindowed()) {
            long hop = FoldScenario.HOP_SECONDS * 1000L;
            long ended = millis - workload.scenario().windowSeconds() * 1000L;
            for (long start = millis - millis % hop; start > ended; start -= hop) {
                add(new Group(start, Field.REGION.value(row[Field.REGION.slot()])), row, 1, moved);
            }
            return moved;
        }
        int[] old = workload.rows().updates() ? workload.oldRow(event) : null;
        for (int i = 0; i < tests.size(); i++) {
            if (old != null && tests.get(i).test(old)) {
                add(new Group(i, null), old, -1, moved);
            }
            if (tests.get(i).test(row)) {
                add(new Group(i, null), row, 1, moved);
            }
        }
        return moved;
    }

    private void add(Group group, int[] row, int sign, Map<Group, Value> moved) {
        Total total = totals.computeIfAbsent(group, this::initial).plus(row, sign);
        totals.put(group, total);
        double divisor = workload.scenario() == FoldScenario.AVG ? total.count : 1;
        moved.put(group, new Value(total.count, total.sum / divisor));
    }

    private Total initial(Group group) {
        Total total = Total.NONE;
        for (int[] row : initialRows) {
            if (tests.get((int) group.owner).test(row)) {
                total = total.plus(row, 1);
            }
        }
        return total;
    }
}
