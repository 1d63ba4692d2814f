package io.rowcast.internal.sql.bind;

import io.rowcast.internal.plan.Expr;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Finds and replaces the cells that expressions read. {@link PlanSize} must have bounded the expressions. */
public final class CellRefs {

    private CellRefs() {}

    public static Set<Integer> in(Expr expr) {
        Set<Integer> cells = new HashSet<>();
        collect(expr, cells);
        return cells;
    }

    static boolean allAmong(Set<Integer> read, BitSet cells) {
        return read.stream().allMatch(cells::get);
    }

    public static Expr replace(Expr expr, Function<Expr.ColumnRef, Expr> replacement) {
        return expr.replace(Expr.ColumnRef.class, replacement);
    }

    /** Puts expressions in place of the cells that stand for them, and charges for the result. */
    public static Expr expand(Expr expr, Map<Integer, Expr> values, PlanSize size) {
        Expr expanded = replace(expr, cell -> values.getOrDefault(cell.position(), cell));
        size.count(expanded);
        return expanded;
    }

    private static void collect(Expr expr, Set<Integer> cells) {
        if (expr instanceof Expr.ColumnRef cell) {
            cells.add(cell.position());
        }
        for (Expr child : expr.children()) {
            collect(child, cells);
        }
    }
}
