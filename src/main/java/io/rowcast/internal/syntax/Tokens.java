package io.rowcast.internal.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;

/** Finds the structure in a run of tokens whose brackets are balanced. */
public final class Tokens {

    private static final Token NONE = new Token(Token.Kind.END, "", -1);
    private static final Set<String> AFTER_QUERY =
            Set.of(")", "union", "intersect", "except", "order", "limit", "offset", "fetch");

    private Tokens() {}

    /** Without the closing semicolons and the end mark. */
    public static List<Token> statement(List<Token> all) {
        int end = all.size() - 1;
        while (end > 0 && all.get(end - 1).is(";")) {
            end--;
        }
        return all.subList(0, end);
    }

    /** SQL of Rowcast's own, to be written as it is. */
    public static Token verbatim(String sql) {
        return new Token(Token.Kind.QUOTED_NAME, sql, -1);
    }

    /** A statement's tokens as SQL of Rowcast's own, which has no place in the user's text. */
    public static List<Token> own(List<Token> all) {
        return statement(all).stream()
                .map(token -> new Token(token.kind(), token.text(), -1))
                .toList();
    }

    /** The number of words in a phrase, if they come one after another from there; else 0. */
    public static int phraseAt(List<Token> tokens, int start, String phrase) {
        String[] words = phrase.split(" ", -1);
        for (int i = 0; i < words.length; i++) {
            if (!at(tokens, start + i).is(words[i])) {
                return 0;
            }
        }
        return words.length;
    }

    public static Token at(List<Token> tokens, int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index) : NONE;
    }

    /** The keyword or symbol there. After a dot or AS, any word is only a name. */
    public static String keyword(List<Token> tokens, int index) {
        Token token = at(tokens, index);
        Token before = at(tokens, index - 1);
        return token.isName() && (before.is(".") || before.is("as")) ? "" : token.keyword();
    }

    /** The position after the token there, or after the whole bracket or CASE that it opens. */
    public static int after(List<Token> tokens, int start) {
        int depth = 0;
        int i = start;
        do {
            switch (keyword(tokens, i++)) {
                case "(", "[", "case" -> depth++;
                case ")", "]", "end" -> depth--;
                default -> {}
            }
        } while (depth > 0 && i < tokens.size());
        return i;
    }

    /** The first position from the start, outside brackets, that passes the test; else the size. */
    public static int find(List<Token> tokens, int start, IntPredicate test) {
        int i = start;
        while (i < tokens.size() && !test.test(i)) {
            i = after(tokens, i);
        }
        return Math.min(i, tokens.size());
    }

    public static boolean has(List<Token> tokens, IntPredicate test) {
        return find(tokens, 0, test) < tokens.size();
    }

    /** Whether it opens a FROM clause, which that of IS DISTINCT FROM does not. */
    public static boolean isFrom(List<Token> tokens, int index) {
        String twoBefore = keyword(tokens, index - 2);
        return keyword(tokens, index).equals("from")
                && !(keyword(tokens, index - 1).equals("distinct")
                        && (twoBefore.equals("is") || twoBefore.equals("not")));
    }

    public static List<List<Token>> splitAtCommas(List<Token> tokens) {
        List<List<Token>> parts = new ArrayList<>();
        int start = 0;
        while (start < tokens.size()) {
            int end = find(tokens, start, i -> tokens.get(i).is(","));
            parts.add(tokens.subList(start, end));
            start = end + 1;
        }
        return parts;
    }

    public static boolean opensSubquery(List<Token> tokens, int index) {
        return at(tokens, index).is("(")
                && (at(tokens, index + 1).is("values")
                        || at(tokens, index + 1).is("with")
                        || startsQuery(tokens, index + 1));
    }

    /** Also when it starts with a query in parentheses, which a set operator or ORDER BY follows. */
    private static boolean startsQuery(List<Token> tokens, int start) {
        return at(tokens, start).is("select")
                || at(tokens, start).is("table")
                || (opensSubquery(tokens, start) && AFTER_QUERY.contains(keyword(tokens, after(tokens, start))));
    }

    /** Without the parentheses that enclose all of it, but for those of a subquery. */
    public static List<Token> unwrapExpression(List<Token> tokens) {
        List<Token> inner = tokens;
        while (at(inner, 0).is("(") && after(inner, 0) == inner.size() && !opensSubquery(inner, 0)) {
            inner = inner.subList(1, inner.size() - 1);
        }
        return inner;
    }

    /** Without the parentheses that enclose all of it. */
    public static List<Token> unwrap(List<Token> tokens) {
        List<Token> inner = tokens;
        while (inner.size() >= 2 && inner.get(0).is("(") && after(inner, 0) == inner.size()) {
            inner = inner.subList(1, inner.size() - 1);
        }
        return inner;
    }
}
