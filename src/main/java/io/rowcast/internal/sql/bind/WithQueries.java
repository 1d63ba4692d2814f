package io.rowcast.internal.sql.bind;

import io.rowcast.RowcastException;
import io.rowcast.internal.syntax.Token;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The WITH queries that a SELECT can see.
 *
 * @param outer those of the enclosing clauses
 * @param visible how many of this clause's come before the SELECT
 */
record WithQueries(@Nullable WithQueries outer, Map<String, Query> clause, int visible) {

    static final WithQueries NONE = new WithQueries(null, Map.of(), 0);

    /** One of them. It is resolved when it is used. */
    static final class Query {

        /** With its parentheses. */
        final List<Token> body;

        final WithQueries sees;

        /** The columns of the query in whose condition its WITH clause stands. */
        final @Nullable Scope outer;

        private final String name;
        private final List<String> columns;
        private @Nullable Rows rows;
        private @Nullable RowcastException refusal;

        Query(String name, List<String> columns, List<Token> body, WithQueries sees, @Nullable Scope outer) {
            this.outer = outer;
            this.name = name;
            this.columns = columns;
            this.body = body;
            this.sees = sees;
        }

        /** @param anew whether the rows of an earlier use will not do */
        Rows rows(Supplier<Rows> resolveBody, boolean anew) {
            if (refusal != null) {
                throw refusal;
            }
            if (rows == null || anew) {
                try {
                    rows = resolveBody.get().renamed(name, columns);
                } catch (RowcastException e) {
                    refusal = e;
                    throw e;
                }
            }
            return rows;
        }
    }

    @Nullable
    Query find(String name) {
        Query query = clause.get(name);
        if (query != null && query.sees.visible < visible) {
            return query;
        }
        return outer == null ? null : outer.find(name);
    }
}
