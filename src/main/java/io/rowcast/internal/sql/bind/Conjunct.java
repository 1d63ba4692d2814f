package io.rowcast.internal.sql.bind;

import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Relation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A condition that must hold, whatever else must.
 *
 * @param reads the numbers of its cells
 * @param written the condition of which it is one of the {@link #parts}; null if the query has no text for it
 * @param implied whether it follows from others, and so may be left out. It is then about another cell than the written one
 */
public record Conjunct(
        Expr expr, Set<Integer> reads, @Nullable Cell written, boolean implied) {

    /** One for each of the {@link #parts}. */
    static List<Conjunct> of(Expr condition, @Nullable Cell written, Binding binding) {
        binding.conditions.count(condition);
        return parts(condition).stream()
                .map(part -> new Conjunct(part, CellRefs.in(part), written, false))
                .toList();
    }

    /** BETWEEN and a comparison of rows have several. */
    static List<Expr> parts(Expr condition) {
        return condition instanceof Expr.Junction and && and.all() ? and.children() : List.of(condition);
    }

    public static Expr all(List<Conjunct> conjuncts) {
        return Conditions.all(conjuncts.stream().map(Conjunct::expr).toList());
    }

    /** The written conditions that have all their parts among some conjuncts. */
    public static List<Cell> writtenIn(List<Conjunct> conjuncts) {
        IdentityHashMap<Cell, Integer> found = new IdentityHashMap<>();
        List<Cell> whole = new ArrayList<>();
        for (Conjunct conjunct : conjuncts) {
            Cell cell = conjunct.implied ? null : conjunct.written;
            if (cell != null
                    && found.merge(cell, 1, Integer::sum) == parts(cell.expr()).size()) {
                whole.add(cell);
            }
        }
        return whole;
    }

    public Conjunct withExpr(Expr newExpr) {
        return new Conjunct(newExpr, CellRefs.in(newExpr), written, implied);
    }

    public boolean readsOnly(BitSet cells) {
        return CellRefs.allAmong(reads, cells);
    }

    /** Null unless it equates a value of some cells with one of the others. */
    public Relation.Join.@Nullable Equality equality(BitSet left, BitSet right) {
        if (!(expr instanceof Expr.Comparison equal && equal.operator() == ComparisonOperator.EQUAL)) {
            return null;
        }
        if (isValueOf(equal.left(), left) && isValueOf(equal.right(), right)) {
            return new Relation.Join.Equality(equal.left(), equal.right(), equal.ordering());
        }
        return isValueOf(equal.right(), left) && isValueOf(equal.left(), right)
                ? new Relation.Join.Equality(equal.right(), equal.left(), equal.ordering())
                : null;
    }

    private static boolean isValueOf(Expr value, BitSet cells) {
        Set<Integer> read = CellRefs.in(value);
        return !read.isEmpty() && CellRefs.allAmong(read, cells);
    }
}
