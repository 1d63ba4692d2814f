package io.rowcast.internal.sql.bind;

import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.type.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * A value of a query's rows, both typed and as it was written, so that the database can be asked for it too.
 *
 * @param scope resolves the names in the syntax; null if that is a column of a {@code FlatSelect}'s own FROM clause
 */
public record Cell(
        String name, Operand value, Syntax syntax, @Nullable Scope scope) {

    /** A column of the table, or a bound of the window. */
    static Cell stored(String fromItem, String name, int position, SqlType type) {
        Syntax column = Syntax.of(Syntax.Kind.COLUMN, name, Syntax.of(Syntax.Kind.COLUMN, fromItem));
        return new Cell(name, Operand.column(position, type), column, null);
    }

    public Expr expr() {
        return value.expr();
    }

    Cell named(String newName) {
        return new Cell(newName, value, syntax, scope);
    }

    Cell withValue(Operand newValue) {
        return new Cell(name, newValue, syntax, scope);
    }

    /** With a type of its own, which is that of its expression. */
    Cell settled(ExpressionRules rules) {
        Expr expr = rules.output(value);
        return withValue(value.relabelled(expr.type())).withExpr(expr);
    }

    Cell withExpr(Expr expr) {
        return withValue(value.withExpr(expr));
    }
}
