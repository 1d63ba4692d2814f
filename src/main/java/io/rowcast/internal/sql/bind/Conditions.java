package io.rowcast.internal.sql.bind;

import io.rowcast.internal.plan.Expr;
import java.util.ArrayList;
import java.util.List;

/** Builds AND, OR and NOT, as flat as their meaning allows. */
public final class Conditions {

    private Conditions() {}

    static Expr not(Expr condition) {
        return new Expr.Test(Expr.Test.Kind.NOT, condition);
    }

    public static Expr all(List<Expr> conditions) {
        return join(true, conditions);
    }

    public static Expr any(List<Expr> conditions) {
        return join(false, conditions);
    }

    static Expr join(boolean all, List<Expr> conditions) {
        if (all && conditions.isEmpty()) {
            return Expr.Constant.TRUE;
        }
        if (conditions.size() == 1) {
            return conditions.get(0);
        }
        List<Expr> flat = new ArrayList<>();
        for (Expr condition : conditions) {
            if (condition instanceof Expr.Junction inner && inner.all() == all) {
                flat.addAll(inner.children());
            } else {
                flat.add(condition);
            }
        }
        return new Expr.Junction(all, flat);
    }
}
