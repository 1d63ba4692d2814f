package io.rowcast.internal.operator;

import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.template.Lifted;
import io.rowcast.internal.template.Templates;
import io.rowcast.internal.vm.Binds;
import io.rowcast.internal.vm.Frame;
import io.rowcast.internal.vm.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compiled expressions over one row, without their constants. Equal if they differ in nothing else. */
public final class Programs {

    private final List<Expr> templates;
    private final Node[] nodes;
    private final int hash;

    public Programs(List<Lifted> expressions) {
        templates = expressions.stream().map(Lifted::template).toList();
        nodes = new Node[templates.size()];
        int parameters = 0;
        for (int i = 0; i < nodes.length; i++) {
            nodes[i] = Templates.compile(templates.get(i), parameters);
            parameters += expressions.get(i).constants().size();
        }
        hash = templates.hashCode();
    }

    public boolean isEmpty() {
        return nodes.length == 0;
    }

    /** Where each is in the row, if they are all cells of it and none twice, so that they can just be copied. */
    int @Nullable [] columns() {
        int[] positions = templates.stream()
                .filter(Expr.ColumnRef.class::isInstance)
                .mapToInt(column -> ((Expr.ColumnRef) column).position())
                .distinct()
                .toArray();
        return positions.length == nodes.length ? positions : null;
    }

    @Nullable
    Object[] cells(@Nullable Object[] row, Binds binds) {
        Frame frame = new Frame().on(row, binds);
        @Nullable Object[] cells = new Object[nodes.length];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = nodes[i].cell(frame);
        }
        return cells;
    }

    /** Of a lone expression. */
    Node only() {
        return nodes[0];
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Programs that && hash == that.hash && templates.equals(that.templates));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
