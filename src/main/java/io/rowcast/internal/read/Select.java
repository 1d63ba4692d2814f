package io.rowcast.internal.read;

import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The clauses of one SELECT that the database has accepted. Expressions stay tokens, so their syntax is no obstacle.
 *
 * @param distinct whether it has DISTINCT without ON
 * @param list the select list
 * @param computed every clause that is computed from the joined and filtered rows
 */
record Select(
        boolean distinct,
        List<Token> list,
        List<Source> sources,
        List<Token> where,
        @Nullable List<Token> groupBy,
        boolean having,
        List<Token> computed) {

    private static final Set<String> SET_OPERATORS = Set.of("union", "intersect", "except");
    private static final Set<String> CLAUSES = Set.of("where", "having", "window", "limit", "offset", "fetch", "for");

    /** Null unless the tokens are a SELECT without WITH or a set operator, whose FROM clause is understood. */
    static @Nullable Select parse(List<Token> tokens) {
        if (!Tokens.at(tokens, 0).is("select") || Tokens.has(tokens, i -> isSetOperator(tokens, i))) {
            return null;
        }
        boolean distinct = Tokens.at(tokens, 1).is("distinct");
        boolean distinctOn = distinct && Tokens.at(tokens, 2).is("on");
        int start = distinctOn
                ? Tokens.after(tokens, 3)
                : distinct || Tokens.at(tokens, 1).is("all") ? 2 : 1;
        int end = Tokens.find(tokens, start, i -> startsClause(tokens, i));
        List<Token> list = tokens.subList(start, end);
        List<Token> computed = new ArrayList<>(tokens.subList(1, end));
        List<Token> from = List.of();
        List<Token> where = List.of();
        List<Token> groupBy = null;
        boolean having = false;
        while (end < tokens.size()) {
            String clause = tokens.get(end).keyword();
            start = end + 1;
            end = Tokens.find(tokens, start, i -> startsClause(tokens, i));
            List<Token> body = tokens.subList(start, end);
            switch (clause) {
                case "from" -> from = body;
                case "where" -> where = body;
                default -> computed.addAll(body);
            }
            groupBy = clause.equals("group") ? body.subList(1, body.size()) : groupBy;
            having |= clause.equals("having");
        }
        List<Source> sources = Source.parse(from);
        return sources == null
                ? null
                : new Select(distinct && !distinctOn, list, sources, where, groupBy, having, computed);
    }

    /** Each SELECT at any depth that is understood. */
    static List<Select> allIn(List<Token> tokens) {
        List<Select> all = new ArrayList<>();
        for (int start = 0; start < tokens.size(); start++) {
            if (Tokens.keyword(tokens, start).equals("select")) {
                int end = Tokens.find(tokens, start, i -> tokens.get(i).is(")") || isSetOperator(tokens, i));
                Select select = parse(tokens.subList(start, end));
                if (select != null) {
                    all.add(select);
                }
            }
        }
        return all;
    }

    static boolean isSetOperator(List<Token> tokens, int index) {
        return SET_OPERATORS.contains(Tokens.keyword(tokens, index));
    }

    private static boolean isXor(Token token) {
        return token.kind() == Token.Kind.OPERATOR && token.is("xor");
    }

    /** The conditions that must all hold for a condition to. */
    static List<List<Token>> conjuncts(List<Token> condition) {
        List<Token> tokens = Tokens.unwrapExpression(condition);
        if (tokens.isEmpty()) {
            return List.of();
        }
        if (Tokens.has(tokens, i -> Tokens.keyword(tokens, i).equals("or") || isXor(tokens.get(i)))) {
            return List.of(tokens);
        }
        List<List<Token>> parts = new ArrayList<>();
        int start = 0;
        int betweens = 0;
        for (int i = 0; i < tokens.size(); i = Tokens.after(tokens, i)) {
            String keyword = Tokens.keyword(tokens, i);
            if (keyword.equals("between")) {
                betweens++;
            } else if (keyword.equals("and") && betweens > 0) {
                betweens--;
            } else if (keyword.equals("and")) {
                parts.addAll(conjuncts(tokens.subList(start, i)));
                start = i + 1;
            }
        }
        parts.addAll(start == 0 ? List.of(tokens) : conjuncts(tokens.subList(start, tokens.size())));
        return parts;
    }

    List<List<Token>> items() {
        return Tokens.splitAtCommas(list);
    }

    private static boolean startsClause(List<Token> tokens, int index) {
        String keyword = Tokens.keyword(tokens, index);
        return CLAUSES.contains(keyword)
                || (Tokens.isFrom(tokens, index) && !isRowsFrom(tokens, index))
                || ((keyword.equals("group") || keyword.equals("order"))
                        && Tokens.at(tokens, index + 1).is("by"));
    }

    /** ROWS FROM (...) is a source, but a column may be called rows. */
    private static boolean isRowsFrom(List<Token> tokens, int index) {
        return Tokens.keyword(tokens, index - 1).equals("rows")
                && Tokens.find(tokens, 0, i -> Tokens.isFrom(tokens, i)) < index;
    }
}
