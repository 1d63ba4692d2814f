package io.rowcast.benchmarks.workload;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scenario's subscriptions and its pool of events, at one size. The same for the same arguments. */
public final class Workload {

    public static final int FULL_POOL = 1 << 20;
    public static final int EVENTS_BETWEEN_CHURN = 100;

    private static final int SEED = 42;
    private static final int BATCH_ROWS = 100;

    private static final List<Field> PLAIN_COLUMNS = List.copyOf(EnumSet.range(Field.ID, Field.NOTE));
    private static final List<Field> TYPED_COLUMNS =
            List.copyOf(EnumSet.complementOf(EnumSet.of(Field.USER_ID, Field.TENANT_ID, Field.AMOUNT)));

    private final Scenario scenario;
    private final int size;
    private final List<Filter> filters;
    private final int[][] events;
    private final int @Nullable [][] oldRows;

    public Workload(Scenario scenario, int size, int poolSize) {
        this.scenario = scenario;
        this.size = size;
        SplittableRandom root = new SplittableRandom(SEED);
        Supplier<Filter> source = source(new Draws(root.split(), size, scenario == Scenario.SKEW));
        Set<Filter> different = new LinkedHashSet<>();
        while (different.size() < (churns() ? size + size / 10 : size)) {
            different.add(source.get());
        }
        this.filters = List.copyOf(different);
        Draws draws = new Draws(root.split(), size, scenario == Scenario.SKEW);
        this.events = new int[poolSize - poolSize % rowsPerTransaction()][];
        Arrays.setAll(events, id -> drawEvent(id, draws));
        this.oldRows = scenario == Scenario.UPDATES
                ? Stream.of(events).map(event -> drawOldRow(event, draws)).toArray(int[][]::new)
                : null;
    }

    /** How many subscriptions are registered at a time. */
    public int size() {
        return size;
    }

    /** The first {@link #size} are registered at the start. Under churn there are more, which take turns. */
    public List<Filter> filters() {
        return filters;
    }

    public boolean churns() {
        return scenario == Scenario.CHURN;
    }

    public boolean updates() {
        return oldRows != null;
    }

    public int rowsPerTransaction() {
        return scenario == Scenario.BATCHES ? BATCH_ROWS : 1;
    }

    /** The table's columns. The first is the id, which is the event's number. */
    public List<Field> columns() {
        return scenario == Scenario.TYPES ? TYPED_COLUMNS : PLAIN_COLUMNS;
    }

    public int events() {
        return events.length;
    }

    /** The slots of the row that an event writes. */
    public int[] newRow(int event) {
        return events[event];
    }

    /** The slots of the row that an update replaces. */
    public int[] oldRow(int event) {
        return Objects.requireNonNull(oldRows)[event];
    }

    /** A row's values, one for each column. */
    public @Nullable Object[] cells(int[] row) {
        List<Field> columns = columns();
        @Nullable Object[] cells = new @Nullable Object[columns.size()];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = columns.get(i).value(row[columns.get(i).slot()]);
        }
        return cells;
    }

    /** Whether an event changes the result of a subscription with that test. */
    public boolean concerns(Predicate<int[]> test, int event) {
        return test.test(events[event]) || (oldRows != null && test.test(oldRows[event]));
    }

    private Supplier<Filter> source(Draws draws) {
        BaseFilters base = new BaseFilters(draws);
        return switch (scenario) {
            case W1 -> base::w1;
            case W2 -> base::w2;
            case W3, UPDATES, CHURN, BATCHES -> base::w3;
            case W4 -> base::w4;
            case SHAPES -> new VariedFilters(draws)::next;
            case TYPES -> base::typed;
            case SKEW -> base::withWideRanges;
        };
    }

    private static int[] drawEvent(int id, Draws draws) {
        int[] row = new int[PLAIN_COLUMNS.size()];
        for (Field field : PLAIN_COLUMNS) {
            row[field.slot()] = field == Field.ID ? id : draws.value(field);
        }
        return row;
    }

    private static int[] drawOldRow(int[] event, Draws draws) {
        int[] row = event.clone();
        row[Field.STATUS.slot()] = draws.value(Field.STATUS);
        // Never the same amount, so that every update changes the row.
        row[Field.AMOUNT.slot()] = (row[Field.AMOUNT.slot()] + 1 + draws.below(Draws.AMOUNTS - 1)) % Draws.AMOUNTS;
        return row;
    }
}
