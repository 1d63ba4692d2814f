package io.rowcast.internal.plan;

import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;

/**
 * Repeats a row for each window that it is in. Two cells follow the table's: the window's start, then its end.
 *
 * @param time a timestamp or timestamptz over the table's row. The two cells have its type
 * @param filter the part of the WHERE clause that reads those cells; {@link Expr#TRUE} if none does
 */
public record WindowPlan(Expr time, Windows windows, Expr filter) {

    public static final String START = "window_start";
    public static final String END = "window_end";

    /** Whether times are instants, and not zoneless. */
    public boolean isOnInstants() {
        return time.type().kind() == TypeKind.TIMESTAMPTZ;
    }

    public SqlType type() {
        return isOnInstants() ? SqlType.TIMESTAMPTZ : SqlType.TIMESTAMP;
    }

    Expr.ColumnRef start(TableDefinition table) {
        return new Expr.ColumnRef(table.columns().size(), type());
    }

    public Expr.ColumnRef end(TableDefinition table) {
        return new Expr.ColumnRef(table.columns().size() + 1, type());
    }
}
