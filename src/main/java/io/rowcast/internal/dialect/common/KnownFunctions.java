package io.rowcast.internal.dialect.common;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ReadSession;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a database's built-in functions do, by their names in lower case.
 *
 * @param timed those whose result can change without a write, also where they are keywords without parentheses
 * @param readingTables those that may read what the query does not name
 * @param writing those that change something, such as a sequence
 * @param movingText whether a string may stand for the present, as {@code 'now'} does
 */
public record KnownFunctions(
        Set<String> aggregates,
        Set<String> timed,
        Set<String> readingTables,
        Set<String> writing,
        Predicate<String> movingText) {

    private static final Set<String> TIMED_KEYWORDS = Set.of(
            "current_date",
            "current_time",
            "current_timestamp",
            "localtime",
            "localtimestamp",
            "sysdate",
            "systimestamp",
            "today",
            "utc_date",
            "utc_time",
            "utc_timestamp");

    /** The words of a text. */
    public static Set<String> words(String text) {
        return Set.copyOf(List.of(text.strip().split("\\s+", -1)));
    }

    /** A function of the user's may do anything. */
    ReadSession.Calls in(
            List<List<Token>> texts, List<@Nullable String> binds, Dialect dialect, DatabaseSchema schema) {
        Set<String> found = new HashSet<>();
        boolean moves = binds.stream().anyMatch(bind -> bind != null && movingText.test(bind));
        boolean unknown = false;
        for (List<Token> tokens : texts) {
            for (int i = 0; i < tokens.size(); i++) {
                Token token = tokens.get(i);
                moves |= token.kind() == Token.Kind.STRING && movingText.test(token.text());
                moves |= TIMED_KEYWORDS.contains(token.keyword()) && timed.contains(token.keyword());
                if (!token.isName() || !Tokens.at(tokens, i + 1).is("(")) {
                    continue;
                }
                String stored = dialect.storedName(token.text());
                String name = stored.toLowerCase(Locale.ROOT);
                if (writing.contains(name)) {
                    throw ErrorCode.INVALID_SQL.exception(
                            "a subscription only reads tables, but the query calls " + name);
                }
                if (aggregates.contains(name)) {
                    found.add(stored);
                }
                moves |= timed.contains(name);
                unknown |= readingTables.contains(name)
                        || schema.usersFunctions().contains(stored)
                        || schema.usersFunctions().contains(name);
            }
        }
        return new ReadSession.Calls(found, Set.of(), moves || unknown, unknown);
    }
}
