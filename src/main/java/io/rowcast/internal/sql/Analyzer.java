package io.rowcast.internal.sql;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.type.SqlType;
import java.util.List;

/** Parses queries and resolves them against one schema. Every refusal is a {@link RowcastException}. */
public final class Analyzer {

    public Analyzer(Dialect dialect, DatabaseSchema schema) {}

    /** Checks a query's size and nesting and finds its placeholders, without parsing it. */
    public SqlText scan(String sql) {
        throw new UnsupportedOperationException("scan");
    }

    /** Plans a query whose binds have these types: one for each of {@link SqlText#bindCount()}. */
    public SelectPlan analyze(SqlText text, List<SqlType> bindTypes) {
        throw new UnsupportedOperationException("analyze");
    }

    /** The table that a name, written as in SQL, stands for. */
    public TableDefinition table(String name) {
        throw new UnsupportedOperationException("table");
    }
}
