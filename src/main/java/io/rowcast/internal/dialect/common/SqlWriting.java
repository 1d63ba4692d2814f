package io.rowcast.internal.dialect.common;

import io.rowcast.internal.syntax.Token;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;

/** What the statements of several databases are written with. */
public final class SqlWriting {

    private static final Set<String> STRING_PREFIXES = Set.of("b", "x", "n");

    private SqlWriting() {}

    /** Puts a space between each two tokens but those that join. */
    public static String tokens(List<Token> tokens, Function<Token, String> spelling, BiPredicate<Token, Token> join) {
        StringBuilder text = new StringBuilder();
        Token previous = null;
        for (Token token : tokens) {
            if (previous != null && !isPrefixedString(previous, token) && !join.test(previous, token)) {
                text.append(' ');
            }
            text.append(spelling.apply(token));
            previous = token;
        }
        return text.toString();
    }

    /** A literal of standard SQL, in which a backslash is no escape. */
    public static String string(String value) {
        return "'" + value.replace("'", "''") + "'";
    }

    /** As in {@code x'ff'}, where a space would change the meaning. */
    private static boolean isPrefixedString(Token previous, Token token) {
        return token.kind() == Token.Kind.STRING
                && previous.offset() + 1 == token.offset()
                && STRING_PREFIXES.contains(previous.keyword());
    }
}
