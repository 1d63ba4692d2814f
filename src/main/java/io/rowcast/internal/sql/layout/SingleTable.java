package io.rowcast.internal.sql.layout;

import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.plan.WindowPlan;
import io.rowcast.internal.sql.bind.Binding;
import io.rowcast.internal.sql.bind.Cell;
import io.rowcast.internal.sql.bind.Conjunct;
import io.rowcast.internal.sql.bind.Groups;
import io.rowcast.internal.sql.bind.Lists;
import io.rowcast.internal.sql.bind.PlanSize;
import io.rowcast.internal.sql.bind.Resolved;
import io.rowcast.internal.sql.bind.Rows;
import io.rowcast.internal.sql.bind.Sort;
import io.rowcast.internal.sql.bind.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A query on one table that needs no held rows: its plan, with the conditions and cells that this was made from.
 *
 * @param conditions on the table's rows and their windows
 * @param cells what is read for each row
 * @param order in which the database is to give the rows
 * @param depth that of the rows over which the cells are written
 */
public record SingleTable(
        SelectPlan plan,
        Step.Table table,
        List<Cell> conditions,
        Step.@Nullable Window window,
        List<Cell> cells,
        List<Sort> order,
        int depth) {

    /** Null unless the rows are a table's, with at most one window and then at most one grouping, of running totals. */
    public static @Nullable SingleTable of(Resolved query) {
        return of(query, Aggregate::isFolded);
    }

    /** The same, where a group may also count how often each value occurs. */
    public static @Nullable SingleTable withOccurrences(Resolved query) {
        return of(query, aggregate -> aggregate.isFolded() || aggregate.isOfOccurrences());
    }

    private static @Nullable SingleTable of(Resolved query, Predicate<Aggregate> kept) {
        Rows rows = query.rows();
        List<Conjunct> having = new ArrayList<>();
        List<Conjunct> where = new ArrayList<>();
        Step step = belowConditions(rows.step(), where);
        Groups groups = null;
        if (step instanceof Step.Grouped grouped && !grouped.distinct()) {
            groups = grouped.groups();
            having.addAll(where);
            where.clear();
            step = belowConditions(grouped.input(), where);
        }
        Step.Window window = step instanceof Step.Window found ? found : null;
        if (!((window == null ? step : belowConditions(window.input(), where)) instanceof Step.Table table)) {
            return null;
        }
        // What follows goes through every expression.
        PlanSize size = new PlanSize();
        rows.columns().forEach(column -> size.count(column.expr()));
        GroupLayout layout = groups == null ? null : new GroupLayout(groups, table, query.binding().rules);
        Grouping grouping = layout == null ? null : layout.grouping(rows.columns(), Conjunct.all(having), window);
        if (grouping != null && !grouping.aggregates().stream().allMatch(kept)) {
            return null;
        }
        List<Cell> outputs = layout == null ? rows.columns() : List.copyOf(layout.inputs());
        List<Cell> conditions = Conjunct.writtenIn(where);
        WindowPlan windows = window == null
                ? null
                : new WindowPlan(
                        window.plan().time(),
                        window.plan().windows(),
                        Conjunct.all(Lists.take(where, window::isReadBy)));
        SelectPlan plan = new SelectPlan(
                table.definition(),
                Conjunct.all(where),
                windows,
                outputs(outputs),
                query.wildcard() && window == null && groups == null,
                grouping,
                SelectPlan.Order.NONE);
        PlanSize.check(plan);
        plan = plan.orderedBy(order(query, plan, layout));
        if (groups != null) {
            return plan.order().isOfCells()
                    ? new SingleTable(
                            plan,
                            table,
                            conditions,
                            window,
                            outputs,
                            List.of(),
                            groups.scope().depth())
                    : null;
        }
        return new SingleTable(
                plan,
                table,
                conditions,
                window,
                withKey(outputs, plan, table, window),
                query.order(),
                rows.depth() - 1);
    }

    /** A scan of the columns at these positions in its table. */
    public static SingleTable of(RelationLayout.Scanned scanned, List<Integer> columns, Binding binding) {
        Step.Table table = scanned.table();
        List<Cell> conditions = new ArrayList<>(Conjunct.writtenIn(scanned.conjuncts()));
        scanned.conjuncts().stream()
                .filter(Conjunct::implied)
                .map(implied -> FixedCells.written(implied, table, binding))
                .filter(Objects::nonNull)
                .forEach(conditions::add);
        List<Cell> cells = columns.stream().map(table.columns()::get).toList();
        SelectPlan plan = new SelectPlan(table.definition(), scanned.scan().filter(), List.of(), false);
        return new SingleTable(plan, table, conditions, null, cells, List.of(), 0);
    }

    private static SelectPlan.Order order(Resolved query, SelectPlan plan, @Nullable GroupLayout layout) {
        List<Sort> sorts = query.order();
        Grouping grouping = plan.grouping();
        if (sorts.isEmpty() || (grouping != null && grouping.keys().isEmpty())) {
            return SelectPlan.Order.NONE;
        }
        if (grouping == null || layout == null) {
            return ResultOrder.of(sorts, plan.cells(), query.binding());
        }
        return ResultOrder.of(
                sorts.stream().map(sort -> sort.map(layout::placed)).toList(), grouping.cells(), query.binding());
    }

    private static Step belowConditions(Step step, List<Conjunct> conjuncts) {
        Step below = step;
        while (below instanceof Step.Where where) {
            conjuncts.addAll(0, where.conjuncts());
            below = where.input();
        }
        return below;
    }

    private static List<SelectPlan.Output> outputs(List<Cell> cells) {
        return cells.stream()
                .map(cell -> new SelectPlan.Output(cell.name(), cell.expr()))
                .toList();
    }

    /** One for each of {@link SelectPlan#cells}. */
    private static List<Cell> withKey(
            List<Cell> outputs, SelectPlan plan, Step.Table table, Step.@Nullable Window window) {
        List<Cell> stored = Lists.concat(table.columns(), window == null ? List.of() : List.of(window.start()));
        List<Cell> cells = new ArrayList<>(outputs);
        plan.cells().stream()
                .skip(outputs.size())
                .forEach(key -> cells.add(stored.get(((Expr.ColumnRef) key).position())));
        return cells;
    }
}
