package io.rowcast.internal.plan;

import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.type.SqlType;
import java.util.List;

/**
 * A table's read rule as a filter, which the index can hold.
 *
 * @param filter a boolean over the table's row. Its binds are the parameters, in their order. More members never make it false
 */
public record FoldedRule(Expr filter, List<Parameter> parameters) {

    /** What a caller supplies. */
    public sealed interface Parameter {}

    /** The text of a setting, whose name is in lower case; NULL if it is unset. */
    public record Setting(String name) implements Parameter {}

    /** A bind of the rule that the application gives for a table. */
    public record Value(QualifiedName table, int index, SqlType type) implements Parameter {}

    /** The name of the caller's role. */
    public record Role() implements Parameter {}

    /**
     * An array of what a query gives for the caller, under the read rules of the tables that it names.
     *
     * @param sql a SELECT DISTINCT of one column, which the engine can retain
     * @param parameters its binds, which are strings except for a {@link Value}. None is a {@link Members}
     */
    public record Members(String sql, List<Parameter> parameters) implements Parameter {}
}
