package io.rowcast.internal.sql.parse;

import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Takes apart the ORDER BY, LIMIT, OFFSET and FETCH at the end of a SELECT. Their expressions stay tokens. */
final class OrderClauses {

    private static final Set<String> COUNTS = Set.of("limit", "offset", "fetch");
    private static final Set<String> EARLIER = Set.of("where", "group", "having", "order");

    /** How one item of ORDER BY sorts. */
    record Direction(boolean descending, boolean nullsFirst) {}

    /** The ORDER BY clause without its directions; empty without one. */
    final List<Token> values = new ArrayList<>();

    final List<Direction> directions = new ArrayList<>();

    /** The keyword, then the count; empty without one. */
    List<Token> offset = List.of();

    /** As {@link #offset}. */
    List<Token> limit = List.of();

    private final String sql;
    private final SyntaxRules rules;

    /** @param end the token that follows the SELECT */
    OrderClauses(String sql, List<Token> tokens, Token end, SyntaxRules rules) {
        this.rules = rules;
        this.sql = sql;
        int misplaced = Tokens.find(tokens, 1, i -> EARLIER.contains(Tokens.keyword(tokens, i)));
        if (misplaced < tokens.size()) {
            throw tokens.get(misplaced).unexpected(sql);
        }
        Set<Boolean> seen = new HashSet<>();
        int start = 0;
        while (start < tokens.size()) {
            int next = Tokens.find(tokens, start + 1, i -> COUNTS.contains(Tokens.keyword(tokens, i)));
            List<Token> clause = tokens.subList(start, next);
            Token following = next < tokens.size() ? tokens.get(next) : end;
            Token keyword = clause.get(0);
            if (keyword.is("order")) {
                orderBy(clause, following);
            } else if (!seen.add(keyword.is("offset"))) {
                throw keyword.unexpected(sql);
            } else if (keyword.is("offset")) {
                boolean ofRows = clause.size() > 2 && isRows(clause, clause.size() - 1);
                offset = ofRows ? single(clause.subList(0, clause.size() - 1)) : count(clause, following);
            } else if (clause.size() == 4
                    && keyword.is("limit")
                    && clause.get(2).is(",")
                    && rules.hasLimitWithComma()
                    && seen.add(true)) {
                offset = List.of(new Token(Token.Kind.WORD, "offset", keyword.offset()), clause.get(1));
                limit = List.of(keyword, clause.get(3));
            } else if (keyword.is("fetch")) {
                limit = fetch(clause, following);
            } else if (!(clause.size() == 2 && clause.get(1).is("all"))) {
                limit = count(clause, following);
            }
            start = next;
        }
    }

    static boolean startAt(List<Token> tokens, int index) {
        String word = Tokens.keyword(tokens, index);
        return COUNTS.contains(word) || word.equals("order");
    }

    private void orderBy(List<Token> clause, Token following) {
        if (!Tokens.at(clause, 1).is("by")) {
            throw (clause.size() > 1 ? clause.get(1) : following).unexpected(sql);
        }
        values.addAll(clause.subList(0, 2));
        for (int start = 2; start <= clause.size(); ) {
            int comma = Tokens.find(clause, start, i -> clause.get(i).is(","));
            List<Token> value = withoutDirection(clause.subList(start, comma));
            if (value.isEmpty()) {
                throw (start < clause.size() ? clause.get(start) : following).unexpected(sql);
            }
            values.addAll(value);
            values.addAll(clause.subList(comma, Math.min(comma + 1, clause.size())));
            start = comma + 1;
        }
    }

    private List<Token> withoutDirection(List<Token> item) {
        if (Tokens.has(item, i -> Tokens.keyword(item, i).equals("using"))) {
            throw ErrorCode.NEEDS_REREAD.exception("the query orders with USING and an operator");
        }
        int end = item.size();
        String last = Tokens.keyword(item, end - 1);
        boolean placesNulls =
                Tokens.keyword(item, end - 2).equals("nulls") && (last.equals("first") || last.equals("last"));
        end -= placesNulls ? 2 : 0;
        String direction = Tokens.keyword(item, end - 1);
        boolean descending = direction.equals("desc");
        directions.add(new Direction(descending, placesNulls ? last.equals("first") : rules.nullsFirst(descending)));
        return item.subList(0, descending || direction.equals("asc") ? end - 1 : end);
    }

    private List<Token> fetch(List<Token> clause, Token following) {
        int size = clause.size();
        if (size > 2 && clause.get(size - 2).is("with") && clause.get(size - 1).is("ties")) {
            throw ErrorCode.NEEDS_REREAD.exception("the query uses FETCH with WITH TIES");
        }
        if (size < 4
                || !(clause.get(1).is("first") || clause.get(1).is("next"))
                || !isRows(clause, size - 2)
                || !clause.get(size - 1).is("only")) {
            throw Token.syntaxError(
                    "FETCH is written FETCH FIRST n ROWS ONLY",
                    sql,
                    clause.get(0).offset());
        }
        List<Token> count = size == 4
                ? List.of(new Token(Token.Kind.NUMBER, "1", following.offset()))
                : clause.subList(2, size - 2);
        return single(Stream.concat(Stream.of(clause.get(0)), count.stream()).toList());
    }

    private static boolean isRows(List<Token> clause, int index) {
        String word = Tokens.keyword(clause, index);
        return word.equals("row") || word.equals("rows");
    }

    /** Before ROWS, a count has no operator but a number's sign. */
    private List<Token> single(List<Token> clause) {
        boolean signed = clause.size() == 3 && clause.get(2).kind() == Token.Kind.NUMBER;
        int operator = Tokens.find(
                clause,
                signed ? 2 : 1,
                i -> clause.get(i).kind() == Token.Kind.OPERATOR
                        || clause.get(i).is("::")
                        || clause.get(i).is(","));
        if (operator < clause.size()) {
            throw clause.get(operator).unexpected(sql);
        }
        return clause;
    }

    private List<Token> count(List<Token> clause, Token following) {
        int comma = Tokens.find(clause, 1, i -> clause.get(i).is(","));
        if (clause.size() == 1 || comma < clause.size()) {
            throw (comma < clause.size() ? clause.get(comma) : following).unexpected(sql);
        }
        return clause;
    }
}
