package io.rowcast.internal.sql.parse;

import io.rowcast.internal.syntax.Token;
import java.util.List;
import java.util.Set;

/**
 * A named query that exists only in Rowcast: a shared view, or a {@code SELECT ... INTO}.
 *
 * @param name stored
 * @param query without INTO or an end mark
 * @param reads the {@link FromItems#tables} of the query
 * @param length the characters that it adds to a query's own text
 */
record VirtualTable(String name, List<Token> query, Set<String> reads, int length) {

    boolean hasPlaceholder() {
        return query.stream().anyMatch(token -> token.kind() == Token.Kind.PLACEHOLDER);
    }
}
