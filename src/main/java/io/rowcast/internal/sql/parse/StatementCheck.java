package io.rowcast.internal.sql.parse;

import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Makes sure, before the parser runs, that tokens are one SELECT of a depth that it can bear. */
public final class StatementCheck {

    private static final int MAX_NESTING = 128;
    static final Set<String> QUERIES = Set.of("select", "with", "table", "values");
    private static final Set<String> WRITES = Set.of("insert", "update", "delete", "merge");
    private static final Map<String, String> CLOSERS = Map.of("(", ")", "[", "]", "case", "end");

    private StatementCheck() {}

    /** Returns the statement's tokens, without closing semicolons. */
    public static List<Token> check(String sql, List<Token> all) {
        int end = all.size() - 1;
        while (end > 0 && all.get(end - 1).is(";")) {
            end--;
        }
        List<Token> tokens = new ArrayList<>(all.subList(0, end));
        tokens.add(all.get(all.size() - 1));
        Token first =
                tokens.stream().filter(token -> !token.is("(")).findFirst().orElseThrow();
        if (!QUERIES.contains(first.keyword())) {
            throw ErrorCode.INVALID_SQL.exception("a subscription needs a SELECT, but the query "
                    + (end == 0 ? "is empty" : "starts with " + Token.excerpt(first.text())));
        }
        checkNesting(sql, tokens, first.is("with"));
        return tokens;
    }

    private static void checkNesting(String sql, List<Token> tokens, boolean hasWith) {
        Deque<String> expected = new ArrayDeque<>();
        String previous = "";
        for (Token token : tokens) {
            boolean label = token.isName() && (previous.equals(".") || previous.equals("as"));
            String keyword = label ? "" : token.keyword();
            if (keyword.equals(";")) {
                throw Token.syntaxError(
                        "a subscription takes one statement, but a second follows", sql, token.offset());
            }
            boolean startsStatement = hasWith && (previous.equals("(") || previous.equals(")"));
            if (keyword.equals("into") || (startsStatement && WRITES.contains(keyword))) {
                throw Token.syntaxError(
                        "a subscription only reads, but the query writes, with " + keyword.toUpperCase(Locale.ROOT),
                        sql,
                        token.offset());
            }
            String closer = CLOSERS.get(keyword);
            if (closer != null) {
                expected.push(closer);
            } else if (CLOSERS.containsValue(keyword) && !keyword.equals(expected.poll())) {
                throw token.unexpected(sql);
            }
            if (expected.size() > MAX_NESTING) {
                throw ErrorCode.LIMIT_EXCEEDED.exception("the query nests parentheses, brackets or CASE more than "
                        + MAX_NESTING + " deep, which is the limit");
            }
            previous = keyword;
        }
        if (!expected.isEmpty()) {
            throw Token.syntaxError("missing '" + expected.peek() + "'", sql, sql.length());
        }
    }
}
