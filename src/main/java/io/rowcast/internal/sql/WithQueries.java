package io.rowcast.internal.sql;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import io.rowcast.internal.syntax.Token;

/**
 * The WITH queries that a SELECT can see.
 *
 * @param outer those of the enclosing clauses
 * @param visible how many of this clause's come before the SELECT
 */
record WithQueries(@Nullable WithQueries outer, Map<String, Query> clause, int visible) {

    static final WithQueries NONE = new WithQueries(null, Map.of(), 0);

    /** One of them. It is resolved when it is first used. */
    static final class Query {

        final String name;
        final List<String> columns;

        /** With its parentheses. */
        final List<Token> body;

        final WithQueries sees;

        @Nullable
        Rows rows;

        Query(String name, List<String> columns, List<Token> body, WithQueries sees) {
            this.name = name;
            this.columns = columns;
            this.body = body;
            this.sees = sees;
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
