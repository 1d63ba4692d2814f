package io.rowcast.benchmarks.fold;

import io.rowcast.benchmarks.workload.Scenario;
import io.rowcast.benchmarks.workload.Workload;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A scenario's filters, and one lap of its events, which can follow itself for ever. */
public final class FoldWorkload {

    /** The time of the first event, on a window's boundary. Each further one is a millisecond later. */
    public static final long START_MILLIS = 1_700_000_000_000L;

    /** An engine is told the time before the first event of each second. */
    public static final int TICK_MILLIS = 1000;

    /** For rows that are inserted beforehand, and for events that are built anew for each lap. */
    private static final int SMALL_POOL = 1 << 16;

    private final FoldScenario scenario;
    private final Workload rows;

    FoldWorkload(FoldScenario scenario, int size, int maxPool) {
        boolean updates = scenario == FoldScenario.UPDATES;
        int pool = updates || scenario.isWindowed() ? Math.min(maxPool, SMALL_POOL) : maxPool;
        this.scenario = scenario;
        this.rows = new Workload(updates ? Scenario.UPDATES : Scenario.W3, size, pool);
    }

    public FoldScenario scenario() {
        return scenario;
    }

    /** The filters and the columns. */
    public Workload rows() {
        return rows;
    }

    /** How many events a lap has. Updates change each row, and then change each back. */
    public int events() {
        return rows.updates() ? 2 * rows.events() : rows.events();
    }

    /** What the table holds before the first event. */
    public List<int[]> initialRows() {
        return IntStream.range(0, rows.updates() ? rows.events() : 0)
                .mapToObj(rows::oldRow)
                .toList();
    }

    public int[] newRow(int event) {
        return event < rows.events() ? rows.newRow(event) : rows.oldRow(event - rows.events());
    }

    /** The row that an update replaces. */
    public int[] oldRow(int event) {
        return newRow((event + rows.events()) % events());
    }

    /** A row's values, and one more. */
    public @Nullable Object[] cells(int[] row, Object last) {
        @Nullable Object[] cells = Arrays.copyOf(rows.cells(row), rows.columns().size() + 1);
        cells[cells.length - 1] = last;
        return cells;
    }
}
