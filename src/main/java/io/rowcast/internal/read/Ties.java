package io.rowcast.internal.read;

import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Breaks the ties of a top-N by its key, as the engine does. Otherwise equal rows would swap places from read to read. */
final class Ties {

    private static final Set<String> LIMITS = Set.of("limit", "offset", "fetch");

    /** An index that serves an order by distance may serve no longer one. */
    private static final Set<String> DISTANCES = Set.of("<->", "<=>", "<#>", "<+>", "<~>", "<%>", "<<->", "<->>");

    private Ties() {}

    /** Null unless the query has an order and a limit, at which ties are cut off. */
    static Keys.@Nullable Keyed broken(Keys.Keyed keyed) {
        List<Token> query = keyed.query();
        int order = Tokens.find(
                query,
                0,
                i -> Tokens.keyword(query, i).equals("order")
                        && Tokens.at(query, i + 1).is("by"));
        int limit = Tokens.find(query, order, i -> LIMITS.contains(Tokens.keyword(query, i)));
        if (keyed.key().isEmpty()
                || limit == query.size()
                || Tokens.find(query, limit, i -> query.get(i).is("ties")) < query.size()
                || query.stream()
                        .anyMatch(token -> token.kind() == Token.Kind.OPERATOR && DISTANCES.contains(token.text()))) {
            return null;
        }
        List<Token> total = new ArrayList<>(query);
        total.addAll(
                limit,
                keyed.key().stream()
                        .map(position -> Tokens.verbatim(", " + (position + 1)))
                        .toList());
        return new Keys.Keyed(total, keyed.key(), keyed.hidden());
    }
}
