package io.rowcast.internal.sql.bind;

import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.sql.parse.FromSyntax;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Types one join of a FROM clause. */
final class JoinBinder {

    private static final int MAX_COLUMNS = 32_767;

    private final FromSyntax.Join join;
    private final Scope left;
    private final Scope right;
    private final Binding binding;
    private final List<Conjunct> on = new ArrayList<>();

    JoinBinder(FromSyntax.Join join, Scope left, Scope right) {
        this.join = join;
        this.binding = left.binding();
        this.left = join.kind() == FromSyntax.Join.Kind.RIGHT ? nullable(left) : left;
        this.right = join.kind() == FromSyntax.Join.Kind.LEFT ? nullable(right) : right;
    }

    Scope bind(ConditionBinder.Subqueries subqueries) {
        List<Scope.Range> ranges = ranges();
        List<Cell> columns = columns();
        // A lateral subquery may come between, for a column of USING that is converted.
        int depth = Math.max(left.depth(), right.depth()) + 1;
        boolean swapped = join.kind() == FromSyntax.Join.Kind.RIGHT;
        Step kept = (swapped ? right : left).rows().step();
        Step other = (swapped ? left : right).rows().step();
        Step pairs = new Step.Join(Relation.Join.Kind.INNER, kept, other, List.of());
        Scope both = left.with(new Rows(pairs, columns, List.of(), depth), ranges);
        ConditionBinder condition = new ConditionBinder(both, "ON", subqueries);
        Binder binder = new Binder(both, Binder.Aggregates.refusedIn("ON", both));
        condition.bind(join.on(), binder).forEach(cell -> on.addAll(Conjunct.of(cell.expr(), cell, binding)));
        Step joined = join.kind() == FromSyntax.Join.Kind.INNER
                ? condition.tested(new Step.Join(Relation.Join.Kind.INNER, kept, other, on), binder, expr -> expr)
                : new Step.Join(Relation.Join.Kind.LEFT, kept, condition.tested(other, binder, expr -> expr), on);
        return left.with(new Rows(joined, columns, List.of(), depth), ranges);
    }

    private List<Scope.Range> ranges() {
        for (Scope.Range one : left.ranges()) {
            for (Scope.Range other : right.ranges()) {
                boolean inTwoSchemas = one.name().size() == 2
                        && other.name().size() == 2
                        && !one.name().equals(other.name());
                if (!one.name().isEmpty() && one.visibleName().equals(other.visibleName()) && !inTwoSchemas) {
                    throw ErrorCode.INVALID_SQL.exception("the FROM clause has " + Token.excerpt(one.visibleName())
                            + " twice. Give each its own alias");
                }
            }
        }
        return Lists.concat(left.ranges(), right.ranges());
    }

    /** Those of USING come first, and once. */
    private List<Cell> columns() {
        List<String> shared = join.natural()
                ? left.rows().columns().stream()
                        .map(Cell::name)
                        .filter(right::has)
                        .toList()
                : join.using();
        Set<String> merged = new HashSet<>();
        List<Cell> columns = new ArrayList<>();
        for (String name : shared) {
            columns.add(merged(name));
            if (!merged.add(name)) {
                throw ErrorCode.INVALID_SQL.exception("USING has " + Token.excerpt(name) + " twice");
            }
        }
        Lists.concat(left.rows().columns(), right.rows().columns()).stream()
                .filter(cell -> !merged.contains(cell.name()))
                .forEach(columns::add);
        if (!binding.rules.syntax().movesUsingColumnsFirst()) {
            List<String> ofLeft = left.rows().columns().stream().map(Cell::name).toList();
            List<Cell> first = new ArrayList<>(columns.subList(0, shared.size()));
            columns.subList(0, shared.size()).clear();
            first.sort(Comparator.comparing(cell -> ofLeft.indexOf(cell.name())));
            first.forEach(cell -> columns.add(ofLeft.indexOf(cell.name()), cell));
        }
        if (columns.size() > MAX_COLUMNS) {
            throw ErrorCode.LIMIT_EXCEEDED.exception("a join has more than 32,767 columns, which is the limit");
        }
        return columns;
    }

    private Cell merged(String name) {
        if (!left.has(name) || !right.has(name)) {
            throw ErrorCode.UNKNOWN_COLUMN.exception("USING names " + Token.excerpt(name) + ", which the "
                    + (left.has(name) ? "right" : "left") + " side of the join lacks");
        }
        Syntax column = Syntax.of(Syntax.Kind.COLUMN, name);
        List<Operand> sides = List.of(left.value(column), right.value(column));
        on.addAll(Conjunct.of(
                binding.rules.compare(ComparisonOperator.EQUAL, sides.get(0), sides.get(1)), null, binding));
        List<Operand> unified = binding.rules.unify(sides, "USING");
        SqlType common = unified.get(0).type();
        List<Boolean> unchanged = sides.stream()
                .map(side -> side.type().name().equals(common.name()))
                .toList();
        // The database prefers the side that needs no conversion, where either would do.
        boolean fromRight = join.kind() == FromSyntax.Join.Kind.RIGHT
                || (join.kind() == FromSyntax.Join.Kind.INNER && !unchanged.get(0) && unchanged.get(1));
        int side = fromRight ? 1 : 0;
        Scope scope = fromRight ? right : left;
        if (unchanged.get(side)) {
            return scope.cell(column);
        }
        String type = binding.rules.syntax().literalType(common.name());
        return new Cell(name, unified.get(side), Syntax.of(Syntax.Kind.CAST, type, column), scope)
                .settled(binding.rules);
    }

    /** A constant or an expression of this side is NULL too where a row has no match, so it is computed before the join. */
    private Scope nullable(Scope side) {
        Map<Integer, Expr> values = new LinkedHashMap<>();
        IdentityHashMap<Expr, Expr> cells = new IdentityHashMap<>();
        UnaryOperator<Cell> stored = cell -> cell.expr() instanceof Expr.ColumnRef
                ? cell
                : cell.withExpr(cells.computeIfAbsent(cell.expr(), value -> {
                    int number = binding.newCells(1);
                    values.put(number, value);
                    return new Expr.ColumnRef(number, value.type());
                }));
        Rows rows = side.rows();
        List<Cell> columns = rows.columns().stream().map(stored).toList();
        List<Scope.Range> ranges = side.ranges().stream()
                .map(range -> new Scope.Range(
                        range.name(), range.columns().stream().map(stored).toList(), range.table()))
                .toList();
        return values.isEmpty()
                ? side
                : side.with(new Rows(new Step.Computed(rows.step(), values), columns, List.of(), rows.depth()), ranges);
    }
}
