package io.rowcast.internal.sql.parse;

import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds what the database accepts and the parser would call malformed, so that it is left to the database. */
final class RareSyntax {

    /** Their arguments have a grammar of their own. */
    private static final Set<String> SPECIAL_CALLS = Set.of(
            "normalize",
            "treat",
            "xmlelement",
            "xmlexists",
            "xmlforest",
            "xmlparse",
            "xmlpi",
            "xmlroot",
            "xmlserialize",
            "json",
            "json_array",
            "json_arrayagg",
            "json_exists",
            "json_object",
            "json_objectagg",
            "json_query",
            "json_serialize",
            "json_value");

    private final List<Token> tokens;

    /** For each open parenthesis, the word before it, and then the first FROM or FOR inside it. */
    private final Deque<String> enclosing = new ArrayDeque<>();

    private int at;

    private RareSyntax(List<Token> tokens) {
        this.tokens = tokens;
    }

    /** A keyword such as OVER gives the more telling reason, so look for those first. */
    static void check(List<Token> tokens) {
        RareSyntax scan = new RareSyntax(tokens);
        for (; scan.at < tokens.size(); scan.at++) {
            String reason = scan.reason();
            if (reason != null) {
                throw ErrorCode.NEEDS_REREAD.exception("the query " + reason);
            }
        }
    }

    private @Nullable String reason() {
        Token token = peek(0);
        String word = token.isName() && (peek(-1).is(".") || peek(-1).is("as")) ? "" : token.keyword();
        if (is(1, "(") && SPECIAL_CALLS.contains(word)) {
            return "calls " + word + ", which the engine does not reproduce";
        }
        return switch (word) {
            case "(", "[" -> {
                enclosing.push(peek(-1).keyword());
                yield null;
            }
            case ")", "]" -> {
                enclosing.pop();
                yield is(1, ".") ? "reads a field of a composite value" : null;
            }
            case "," -> "trim from".equals(enclosing.peek()) ? "mixes FROM and a comma in TRIM" : null;
            case "from", "for" -> fromOrFor(word);

            case "operator" -> is(1, "(") ? "names an operator with OPERATOR()" : null;
            case "at" -> is(1, "local") ? "uses AT LOCAL" : null;
            case "b", "x" -> prefixesString() ? "has a bit string" : null;
            case "n" -> prefixesString() ? "has a national character string" : null;
            case "national" -> is(1, "char") || is(1, "character") ? "has a national character string" : null;
            case "nchar" ->
                is(-1, "::") || peek(1).kind() == Token.Kind.STRING ? "has a national character string" : null;
            case "second" ->
                is(1, "(") && (is(-1, "to") || peek(-1).kind() == Token.Kind.STRING)
                        ? "has an interval literal with a precision"
                        : null;
            default -> null;
        };
    }

    private @Nullable String fromOrFor(String word) {
        if (enclosing.isEmpty()) {
            return null;
        }
        String call = enclosing.pop();
        enclosing.push(call.contains(" ") ? call : call + " " + word);
        return call.equals("substring for") ? "writes FOR before FROM in SUBSTRING" : null;
    }

    private boolean prefixesString() {
        return peek(1).kind() == Token.Kind.STRING && peek(1).offset() == peek(0).offset() + 1;
    }

    private boolean is(int distance, String keyword) {
        return peek(distance).is(keyword);
    }

    /** The end where there is no such token. */
    private Token peek(int distance) {
        int position = at + distance;
        return tokens.get(position < 0 || position >= tokens.size() ? tokens.size() - 1 : position);
    }
}
