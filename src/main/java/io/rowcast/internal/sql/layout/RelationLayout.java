package io.rowcast.internal.sql.layout;

import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.plan.RetainPlan;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.sql.bind.Cell;
import io.rowcast.internal.sql.bind.CellRefs;
import io.rowcast.internal.sql.bind.Conjunct;
import io.rowcast.internal.sql.bind.PlanSize;
import io.rowcast.internal.sql.bind.Resolved;
import io.rowcast.internal.sql.bind.Rows;
import io.rowcast.internal.sql.bind.SemiJoin;
import io.rowcast.internal.sql.bind.Sort;
import io.rowcast.internal.sql.bind.Step;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link Relation} of steps whose conditions are in their places. Each method is told which cells are read above
 * its step, and tells where they are in a row.
 */
public final class RelationLayout implements Step.Visitor<Set<Integer>, RelationLayout.Laid> {

    private static final int MAX_STEPS = 256;

    /** @param positions of cells in a row, by their numbers */
    record Laid(Relation relation, Map<Integer, Integer> positions) {

        Expr place(Expr expr) {
            return CellRefs.replace(expr, cell -> new Expr.ColumnRef(positionOf(cell.position()), cell.type()));
        }

        int positionOf(int cell) {
            Integer position = positions.get(cell);
            if (position == null) {
                throw SemiJoin.outOfReach();
            }
            return position;
        }

        /** A relation whose rows start as these do, and go on with some cells. */
        Laid followedBy(Relation longer, List<Integer> cells) {
            Map<Integer, Integer> all = new HashMap<>(positions);
            int width = relation.types().size();
            for (int i = 0; i < cells.size(); i++) {
                all.put(cells.get(i), width + i);
            }
            return new Laid(longer, all);
        }
    }

    /** A scan, and what it was made from. */
    public record Scanned(Relation.Scan scan, Step.Table table, List<Conjunct> conjuncts) {}

    private final ExpressionRules rules;
    private final PlanSize size = new PlanSize();
    private final List<Scanned> scans = new ArrayList<>();
    private final RetainPlan plan;
    private int steps;

    private RelationLayout(Step step, List<Cell> columns, boolean aggregates, ExpressionRules rules) {
        this.rules = rules;
        Laid laid = lay(step, Set.of(), columns.stream().map(Cell::expr).toList());
        List<SelectPlan.Output> outputs = columns.stream()
                .map(column -> new SelectPlan.Output(column.name(), laid.place(column.expr())))
                .toList();
        this.plan = new RetainPlan(laid.relation(), outputs, aggregates);
    }

    public static RelationLayout of(Resolved query) {
        Rows rows = query.rows();
        Step step = query.order().isEmpty() ? rows.step() : new Step.Top(rows.step(), query.order(), null, null);
        return new RelationLayout(Pushdown.of(step), rows.columns(), query.aggregates(), query.binding().rules);
    }

    public RetainPlan plan() {
        return plan;
    }

    /** One for each of {@link RetainPlan#scans}. */
    public List<Scanned> scans() {
        return scans;
    }

    @Override
    public Laid table(Step.Table table, Set<Integer> read) {
        return scan(table, List.of(), read);
    }

    @Override
    public Laid where(Step.Where where, Set<Integer> read) {
        if (where.input() instanceof Step.Table table) {
            return scan(table, where.conjuncts(), read);
        }
        Expr condition = Conjunct.all(where.conjuncts());
        Laid input = lay(where.input(), read, List.of(condition));
        return new Laid(new Relation.Filter(input.relation(), input.place(condition)), input.positions());
    }

    @Override
    public Laid computed(Step.Computed computed, Set<Integer> read) {
        List<Integer> cells =
                computed.values().keySet().stream().filter(read::contains).toList();
        List<Expr> values = cells.stream().map(computed.values()::get).toList();
        Laid input = lay(computed.input(), read, values);
        return input.followedBy(extended(input, values), cells);
    }

    @Override
    public Laid window(Step.Window window, Set<Integer> read) {
        Expr time = window.plan().time();
        Laid input = lay(window.input(), read, List.of(time));
        return input.followedBy(
                new Relation.Window(
                        input.relation(), input.place(time), window.plan().windows()),
                window.added().boxed().toList());
    }

    @Override
    public Laid grouped(Step.Grouped grouped, Set<Integer> read) {
        GroupLayout layout = new GroupLayout(grouped.groups(), grouped.input(), rules);
        Map<Integer, Integer> positions = new HashMap<>();
        grouped.added().filter(read::contains).sorted().forEach(cell -> positions.put(cell, layout.place(cell)));
        List<Expr> cells = layout.inputs().stream().map(Cell::expr).toList();
        Laid input = lay(grouped.input(), Set.of(), cells);
        Relation group = new Relation.Group(
                input.relation(),
                cells.stream().map(input::place).toList(),
                layout.keys(),
                layout.aggregates(),
                layout.resultKey(windowOf(grouped.input()), positions::containsValue));
        return new Laid(group, positions);
    }

    @Override
    public Laid top(Step.Top top, Set<Integer> read) {
        Laid input = lay(
                top.input(),
                read,
                top.order().stream().map(sort -> sort.value().expr()).toList());
        int width = input.relation().types().size();
        List<Expr> computed = new ArrayList<>();
        List<Relation.Top.Sort> order = new ArrayList<>();
        for (Sort sort : top.order()) {
            int position = width + computed.size();
            if (sort.value().expr() instanceof Expr.ColumnRef cell) {
                position = input.positionOf(cell.position());
            } else {
                computed.add(sort.value().expr());
            }
            order.add(new Relation.Top.Sort(
                    position, rules.order(sort.value().value()), sort.descending(), sort.nullsFirst()));
        }
        return new Laid(
                new Relation.Top(extended(input, computed), order, top.offset(), top.limit()), input.positions());
    }

    @Override
    public Laid join(Step.Join join, Set<Integer> read) {
        Set<Integer> all = plus(read, List.of(Conjunct.all(join.on())));
        Laid left = lay(join.left(), all, List.of());
        Laid right = lay(join.right(), all, List.of());
        int width = left.relation().types().size();
        Map<Integer, Integer> positions = new HashMap<>(left.positions());
        right.positions().forEach((cell, position) -> positions.put(cell, width + position));
        BitSet leftCells = join.left().cells();
        BitSet rightCells = join.right().cells();
        List<Relation.Join.Equality> equalities = new ArrayList<>();
        List<Conjunct> others = new ArrayList<>();
        for (Conjunct conjunct : join.on()) {
            Relation.Join.Equality equal = conjunct.equality(leftCells, rightCells);
            if (equal == null) {
                others.add(conjunct);
            } else {
                equalities.add(new Relation.Join.Equality(
                        left.place(equal.left()), right.place(equal.right()), equal.ordering()));
            }
        }
        Expr condition = new Laid(left.relation(), positions).place(Conjunct.all(others));
        return new Laid(
                new Relation.Join(join.kind(), left.relation(), right.relation(), equalities, condition),
                join.kind().pairs() ? positions : left.positions());
    }

    private Laid scan(Step.Table table, List<Conjunct> conjuncts, Set<Integer> read) {
        Expr filter = Conjunct.all(conjuncts);
        Set<Integer> all = plus(read, List.of(filter));
        Map<Integer, Integer> positions = new HashMap<>();
        table.added().filter(all::contains).forEach(cell -> positions.put(cell, cell - table.first()));
        Set<Integer> columns = new TreeSet<>(table.definition().key());
        columns.addAll(positions.values());
        Laid row = new Laid(new Relation.Scan(table.definition(), Expr.Constant.TRUE, List.of()), positions);
        Relation.Scan scan = new Relation.Scan(table.definition(), row.place(filter), List.copyOf(columns));
        scans.add(new Scanned(scan, table, conjuncts));
        return new Laid(scan, positions);
    }

    /** @param values are computed from its rows, besides the cells that are read further up */
    private Laid lay(Step step, Set<Integer> read, List<Expr> values) {
        if (++steps > MAX_STEPS) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query has more than " + MAX_STEPS + " tables, joins, groupings, windows and limits");
        }
        return step.accept(this, plus(read, values));
    }

    private Set<Integer> plus(Set<Integer> read, List<Expr> values) {
        Set<Integer> all = new HashSet<>(read);
        for (Expr value : values) {
            size.count(value);
            all.addAll(CellRefs.in(value));
        }
        return all;
    }

    private static Relation extended(Laid input, List<Expr> values) {
        return values.isEmpty()
                ? input.relation()
                : new Relation.Extend(
                        input.relation(), values.stream().map(input::place).toList());
    }

    /** The first TUMBLE or HOP at or below a step. */
    private static Step.@Nullable Window windowOf(Step step) {
        if (step instanceof Step.Window window) {
            return window;
        }
        for (Step input : step.inputs()) {
            Step.Window window = windowOf(input);
            if (window != null) {
                return window;
            }
        }
        return null;
    }
}
