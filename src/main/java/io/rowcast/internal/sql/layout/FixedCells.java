package io.rowcast.internal.sql.layout;

import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.sql.bind.Binding;
import io.rowcast.internal.sql.bind.Cell;
import io.rowcast.internal.sql.bind.CellRefs;
import io.rowcast.internal.sql.bind.Conjunct;
import io.rowcast.internal.sql.bind.Scope;
import io.rowcast.internal.sql.bind.Step;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Carries {@code a = constant} and {@code a IN (constants)} over {@code a = b}, so that fewer rows of b's table are held. */
final class FixedCells {

    private FixedCells() {}

    /** What follows for cells that nothing fixes yet: at most one conjunct for each. */
    static List<Conjunct> impliedBy(List<Conjunct> known) {
        Map<Integer, List<Expr.ColumnRef>> equals = new HashMap<>();
        Map<Integer, Conjunct> fixed = new LinkedHashMap<>();
        for (Conjunct conjunct : known) {
            Expr.ColumnRef cell = fixedBy(conjunct.expr());
            if (cell != null) {
                fixed.merge(cell.position(), conjunct, (old, next) -> isOneValue(old) ? old : next);
            } else if (conjunct.expr() instanceof Expr.Comparison equal
                    && equal.operator() == ComparisonOperator.EQUAL
                    && equal.left() instanceof Expr.ColumnRef one
                    && equal.right() instanceof Expr.ColumnRef other
                    && compareAlike(one.type().kind(), other.type().kind())) {
                equals.computeIfAbsent(one.position(), first -> new ArrayList<>())
                        .add(other);
                equals.computeIfAbsent(other.position(), first -> new ArrayList<>())
                        .add(one);
            }
        }
        List<Conjunct> implied = new ArrayList<>();
        Deque<Integer> pending = new ArrayDeque<>(fixed.keySet());
        while (!pending.isEmpty()) {
            int from = pending.remove();
            Conjunct source = Objects.requireNonNull(fixed.get(from));
            for (Expr.ColumnRef to : equals.getOrDefault(from, List.of())) {
                if (!fixed.containsKey(to.position())) {
                    Expr same = CellRefs.replace(source.expr(), cell -> to);
                    Conjunct carried = new Conjunct(same, Set.of(to.position()), source.written(), true);
                    fixed.put(to.position(), carried);
                    implied.add(carried);
                    pending.add(to.position());
                }
            }
        }
        return implied;
    }

    /** Whether the conjuncts leave at most one row of a table. */
    static boolean fixKeyOf(Step.Table table, List<Conjunct> conjuncts) {
        Set<Integer> fixed = new HashSet<>();
        conjuncts.stream()
                .filter(conjunct -> isOneValue(conjunct) && fixedBy(conjunct.expr()) != null)
                .forEach(conjunct -> fixed.addAll(conjunct.reads()));
        List<Integer> key = table.definition().key();
        return !key.isEmpty() && key.stream().allMatch(column -> fixed.contains(table.first() + column));
    }

    /** An implied conjunct as the database can be asked for it on a table; null if it cannot. */
    static @Nullable Cell written(Conjunct implied, Step.Table table, Binding binding) {
        Cell source = implied.written();
        Expr.ColumnRef target = fixedBy(implied.expr());
        if (source == null || target == null || fixedBy(source.expr()) == null) {
            return null;
        }
        Syntax syntax = source.syntax();
        List<Syntax> subjects =
                syntax.operands().stream().filter(FixedCells::hasColumn).toList();
        // The database would read a string as the narrower integer, which it may not fit.
        boolean mayNotFit = target.type().kind().isInteger()
                && isQuotedAsOther(implied.expr(), target.type().kind());
        if ((syntax.kind() != Syntax.Kind.IN && !syntax.text().equals("="))
                || subjects.size() != 1
                || subjects.get(0).kind() != Syntax.Kind.COLUMN
                || mayNotFit) {
            return null;
        }
        String name = table.definition()
                .columns()
                .get(target.position() - table.first())
                .name();
        List<Syntax> operands = syntax.operands().stream()
                .map(operand -> hasColumn(operand) ? Syntax.of(Syntax.Kind.COLUMN, name) : operand)
                .toList();
        return new Cell(
                source.name(),
                source.value().withExpr(implied.expr()),
                new Syntax(syntax.kind(), syntax.text(), operands),
                Scope.of(table, null, binding));
    }

    private static Expr.@Nullable ColumnRef fixedBy(Expr condition) {
        boolean equal =
                condition instanceof Expr.Comparison comparison && comparison.operator() == ComparisonOperator.EQUAL;
        if (!equal && !(condition instanceof Expr.Membership)) {
            return null;
        }
        List<Expr> sides = condition.children();
        if (sides.get(0) instanceof Expr.ColumnRef cell
                && CellRefs.in(sides.get(1)).isEmpty()) {
            return cell;
        }
        return equal
                        && sides.get(1) instanceof Expr.ColumnRef cell
                        && CellRefs.in(sides.get(0)).isEmpty()
                ? cell
                : null;
    }

    private static boolean isOneValue(Conjunct conjunct) {
        return conjunct.expr() instanceof Expr.Comparison;
    }

    private static boolean compareAlike(TypeKind one, TypeKind other) {
        return one == other || (one.isInteger() && other.isInteger()) || (one.isText() && other.isText());
    }

    private static boolean hasColumn(Syntax syntax) {
        return syntax.kind() == Syntax.Kind.COLUMN || syntax.operands().stream().anyMatch(FixedCells::hasColumn);
    }

    private static boolean isQuotedAsOther(Expr expr, TypeKind integer) {
        if ((expr instanceof Expr.Constant constant && constant.quoted())
                || (expr instanceof Expr.Bind bind && bind.quoted())) {
            SqlType type = expr.type().kind() == TypeKind.ARRAY ? expr.type().elementType() : expr.type();
            return type.kind().compareTo(integer) > 0;
        }
        return expr.children().stream().anyMatch(child -> isQuotedAsOther(child, integer));
    }
}
