package io.rowcast.internal.template;

import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.vm.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Walks over templates. */
public final class Templates {

    private Templates() {}

    /** The program of a template, or of a part of one whose first parameter has this number. */
    public static Node compile(Expr template, int firstParameter) {
        int[] next = {firstParameter};
        return Node.compile(replaceBinds(template, bind -> new Expr.Bind(next[0]++, bind.type(), false)));
    }

    /** The leaves of one class, in order. */
    public static <T extends Expr.Leaf> List<T> leaves(Expr expression, Class<T> kind) {
        List<T> found = new ArrayList<>();
        collect(expression, kind, found);
        return found;
    }

    public static int parameterCount(Expr template) {
        return leaves(template, Expr.Bind.class).size();
    }

    /** How many nodes it has. One that it repeats counts each time. */
    public static int size(Expr expression) {
        int size = 1;
        for (Expr child : expression.children()) {
            size += size(child);
        }
        return size;
    }

    public static Expr replaceBinds(Expr expression, UnaryOperator<Expr.Bind> replacement) {
        return expression.replace(Expr.Bind.class, replacement);
    }

    private static <T> void collect(Expr expression, Class<T> kind, List<T> found) {
        if (kind.isInstance(expression)) {
            found.add(kind.cast(expression));
        }
        for (Expr child : expression.children()) {
            collect(child, kind, found);
        }
    }
}
