package io.rowcast.internal.index;

import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.vm.Binds;
import org.jspecify.annotations.Nullable;

/** The row's side of a condition: a column, or an expression with its constants. A value. */
final class Operand {

    private final Expr template;
    private final Binds binds;
    private final int hash;

    Operand(Expr template, Binds binds) {
        this.template = template;
        this.binds = binds;
        this.hash = 31 * template.hashCode() + binds.hashOfValues();
    }

    Expr template() {
        return template;
    }

    Binds binds() {
        return binds;
    }

    /** The column's position, or -1 for an expression. */
    int column() {
        return template instanceof Expr.ColumnRef column ? column.position() : -1;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Operand that && template.equals(that.template) && binds.sameValues(that.binds));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
