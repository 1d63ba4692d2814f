package io.rowcast.internal.compile;

import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.fold.Eviction;
import io.rowcast.internal.fold.FoldProgram;
import io.rowcast.internal.fold.Lifetime;
import io.rowcast.internal.operator.Bound;
import io.rowcast.internal.operator.Programs;
import io.rowcast.internal.operator.Projection;
import io.rowcast.internal.operator.Selection;
import io.rowcast.internal.operator.Windowing;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.plan.WindowPlan;
import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.result.OpaqueKeys;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.result.RowLayout;
import io.rowcast.internal.template.Lifted;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.vm.Binds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@link Pipeline} without its constants. Equal if their pipelines differ in nothing else. */
final class Blueprint {

    private final TableDefinition table;
    private final @Nullable Windows windows;
    private final SqlType windowType;
    private final @Nullable Grouping grouping;
    private final List<SqlType> heldTypes;
    private final boolean holdsRows;
    private final List<Programs> programs;
    private final ResultShape shape;
    private final List<Object> identity;

    /** What a plan computes. A condition that is always true has no expression. */
    enum Part {
        TIME,
        WINDOW_FILTER,
        CELLS,
        HAVING,
        RESULTS
    }

    /**
     * Prepares a plan.
     *
     * @param expressions as {@link #expressionsOf} gives them
     */
    Blueprint(SelectPlan plan, boolean evicting, List<List<Lifted>> expressions, ValueRules values, OpaqueKeys keys) {
        WindowPlan window = plan.window();
        Grouping groups = plan.grouping();
        this.table = plan.table();
        this.windows = window == null ? null : window.windows();
        this.windowType = window == null ? SqlType.UNKNOWN : window.type();
        this.holdsRows = evicting && groups == null;
        this.grouping = groups == null ? (holdsRows ? rowsAsGroups(plan) : null) : withoutExpressions(groups);
        this.heldTypes = groups == null
                ? List.of()
                : groups.holders().stream()
                        .map(holder -> plan.cells().get(holder.input()).type())
                        .toList();
        this.programs = expressions.stream().map(Programs::new).toList();
        this.shape = groups == null ? shapeOfRows(plan, values, keys) : shapeOfGroups(table, groups, values, keys);
        this.identity = Arrays.<@Nullable Object>asList(
                table.name(),
                windows,
                grouping,
                holdsRows,
                programs,
                shape.layout().names(),
                shape.layout().types(),
                plan.wildcard());
    }

    /** The expressions of each {@link Part}, in that order. */
    static List<List<Lifted>> expressionsOf(SelectPlan plan, boolean evicting) {
        WindowPlan window = plan.window();
        Grouping groups = plan.grouping();
        List<Expr> cells = new ArrayList<>(plan.cells());
        List<Expr> results = groups == null ? List.of() : groups.cells();
        if (evicting && groups == null) {
            results = IntStream.range(0, cells.size())
                    .<Expr>mapToObj(i -> new Expr.ColumnRef(i, cells.get(i).type()))
                    .toList();
            cells.add(Objects.requireNonNull(window).end(plan.table()));
        }
        return Stream.of(
                        window == null ? List.<Expr>of() : List.of(window.time()),
                        unlessTrue(window == null ? Expr.Constant.TRUE : window.filter()),
                        cells,
                        unlessTrue(groups == null ? Expr.Constant.TRUE : groups.having()),
                        results)
                .map(part -> part.stream().map(Lifted::from).toList())
                .toList();
    }

    /** With the values of each part's constants. */
    Pipeline.Key with(List<Binds> constants, Lifetime lifetime) {
        List<Bound> bound = new ArrayList<>(constants.size());
        for (int i = 0; i < constants.size(); i++) {
            bound.add(new Bound(programs.get(i), constants.get(i)));
        }
        return new Pipeline.Key(this, bound, lifetime);
    }

    Pipeline build(Pipeline.Key key, Function<Windowing.Key, Windowing> sharedWindows) {
        Windowing windowing = windows == null
                ? null
                : sharedWindows.apply(new Windowing.Key(table.name(), part(key, Part.TIME), windowType, windows));
        // A row with windows is never passed on whole: a cell that it lacks must be known by its place in the table.
        int width = windows == null && grouping == null ? table.columns().size() : -1;
        return new Pipeline(
                key,
                windowing,
                selection(key, Part.WINDOW_FILTER),
                new Projection(part(key, Part.CELLS), width),
                shape,
                grouping == null ? null : fold(grouping, key));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Blueprint that && identity.equals(that.identity));
    }

    @Override
    public int hashCode() {
        return programs.hashCode() * 31 + table.name().hashCode();
    }

    private FoldProgram fold(Grouping groups, Pipeline.Key key) {
        Eviction eviction = key.lifetime().isUnlimited()
                ? null
                : new Eviction(Objects.requireNonNull(windows), windowType, key.lifetime());
        int width = groups.keys().size() + groups.aggregates().size();
        return new FoldProgram(
                groups,
                heldTypes,
                holdsRows,
                selection(key, Part.HAVING),
                new Projection(part(key, Part.RESULTS), width),
                shape,
                eviction);
    }

    private static @Nullable Selection selection(Pipeline.Key key, Part part) {
        Bound condition = part(key, part);
        return condition.programs().isEmpty() ? null : new Selection(condition);
    }

    @SuppressWarnings("EnumOrdinal") // Parts are never stored.
    private static Bound part(Pipeline.Key key, Part part) {
        return key.expressions().get(part.ordinal());
    }

    private static List<Expr> unlessTrue(Expr condition) {
        return condition.equals(Expr.Constant.TRUE) ? List.of() : List.of(condition);
    }

    /** Those are among the programs, without their constants. */
    private static Grouping withoutExpressions(Grouping groups) {
        return new Grouping(
                groups.keys(),
                groups.aggregates(),
                Expr.Constant.TRUE,
                List.of(),
                groups.resultKey(),
                groups.windowEnd());
    }

    /** Rows that must be held until their window closes or expires are groups of one. */
    private static Grouping rowsAsGroups(SelectPlan plan) {
        List<Grouping.Key> keys = Stream.concat(
                        plan.cells().stream().map(Expr::type),
                        Stream.of(Objects.requireNonNull(plan.window()).type()))
                .map(type -> new Grouping.Key(type, null))
                .toList();
        return new Grouping(keys, List.of(), Expr.Constant.TRUE, List.of(), plan.keyPositions(), keys.size() - 1);
    }

    private static ResultShape shapeOfRows(SelectPlan plan, ValueRules values, OpaqueKeys keys) {
        List<Expr> cells = plan.cells();
        List<String> keyNames = namesOf(plan.key());
        List<Integer> key =
                keyNames.isEmpty() ? IntStream.range(0, cells.size()).boxed().toList() : plan.keyPositions();
        return ResultShape.ofRows(
                plan.table(), layout(plan.outputs(), cells, values), key, keyNames, plan.wildcard(), keys);
    }

    private static ResultShape shapeOfGroups(
            TableDefinition table, Grouping groups, ValueRules values, OpaqueKeys keys) {
        List<Expr> cells = groups.cells();
        List<Integer> key = groups.resultKey().stream()
                .map(position -> SelectPlan.positionOf(position, cells))
                .toList();
        return ResultShape.ofGroups(table, layout(groups.outputs(), cells, values), key, keys);
    }

    private static RowLayout layout(List<SelectPlan.Output> visible, List<Expr> cells, ValueRules values) {
        return new RowLayout(namesOf(visible), cells.stream().map(Expr::type).toList(), values);
    }

    private static List<String> namesOf(List<SelectPlan.Output> columns) {
        return columns.stream().map(SelectPlan.Output::name).toList();
    }
}
