package io.rowcast.internal.sql.bind;

import io.rowcast.internal.plan.Expr;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** Numbers expressions, so that those that compute the same have the same number. Each node is looked at once. */
public final class ExprNumbers {

    private final IntUnaryOperator bindOf;
    private final IdentityHashMap<Expr, Integer> byNode = new IdentityHashMap<>();
    private final Map<Expr, Integer> byForm = new HashMap<>();

    /** @param bindOf gives one result for the indexes of binds that count as the same */
    public ExprNumbers(IntUnaryOperator bindOf) {
        this.bindOf = bindOf;
    }

    public int of(Expr expr) {
        Integer known = byNode.get(expr);
        if (known == null) {
            Expr form = form(expr);
            known = byForm.computeIfAbsent(form, unseen -> byForm.size());
            byNode.put(expr, known);
        }
        return known;
    }

    public List<Integer> ofAll(List<Expr> exprs) {
        List<Integer> numbers = new ArrayList<>(exprs.size());
        for (Expr expr : exprs) {
            numbers.add(of(expr));
        }
        return numbers;
    }

    boolean isAmong(Expr expr, List<Cell> cells) {
        return cells.stream().anyMatch(cell -> of(cell.expr()) == of(expr));
    }

    /** The node alone, with numbers for its operands. */
    private Expr form(Expr expr) {
        if (expr instanceof Expr.Bind bind) {
            return new Expr.Bind(bindOf.applyAsInt(bind.index()), bind.type(), false);
        }
        if (expr instanceof Expr.Constant constant) {
            Object value = constant.value() instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : constant.value();
            return new Expr.Constant(value, constant.type(), false);
        }
        List<Expr> operands = new ArrayList<>();
        for (Expr child : expr.children()) {
            operands.add(new Expr.ColumnRef(of(child), child.type()));
        }
        return expr.withChildren(operands);
    }
}
