package io.rowcast.internal.dialect.mysql.typing;

import io.rowcast.internal.dialect.common.KnownFunctions;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Finds what MySQL accepts and the parser would call malformed, so that it is left to the database. */
final class OwnGrammar {

    /** They take keywords, or several values, where a call has one value. */
    private static final Set<String> CALLS = KnownFunctions.words("""
            convert extract char group_concat timestampadd timestampdiff get_format match weight_string json_table values default
            """);

    private static final Set<String> WORDS =
            Set.of("interval", "binary", "utc_date", "utc_time", "utc_timestamp", "dual");

    private static final Set<String> PHRASES =
            Set.of("with rollup", "sounds like", "member of", "character set", "char charset", "lock in");

    private OwnGrammar() {}

    static Optional<String> reason(List<Token> tokens) {
        for (int i = 0; i < tokens.size(); i++) {
            String word = Tokens.keyword(tokens, i);
            Token following = Tokens.at(tokens, i + 1);
            String phrase = tokens.get(i).keyword() + " " + following.keyword();
            String found = null;
            if (WORDS.contains(word) || (following.is("(") && CALLS.contains(word))) {
                found = word;
            } else if (PHRASES.contains(phrase)) {
                found = phrase;
            } else if (word.startsWith("_") && following.kind() == Token.Kind.NUMBER) {
                found = word;
            } else if (word.equals("distinct")
                    && Tokens.at(tokens, i - 1).is("(")
                    && hasSeveralArguments(tokens, i - 1)) {
                found = "distinct with several values";
            }
            if (found != null) {
                return Optional.of(
                        "the query uses " + found.toUpperCase(Locale.ROOT) + ", which the engine does not reproduce");
            }
        }
        return Optional.empty();
    }

    private static boolean hasSeveralArguments(List<Token> tokens, int opening) {
        List<Token> arguments = tokens.subList(opening + 1, Tokens.after(tokens, opening));
        return Tokens.has(arguments, i -> arguments.get(i).is(","));
    }
}
