package io.rowcast.internal.read;

import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Finds the comparisons of a table's columns with values in a WHERE. They raise no error for any row, so they may be evaluated
 * beside a read rule, where an index can serve them. NULL passes none, so an outer join makes no difference.
 */
final class HarmlessConditions {

    private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=");

    private static final Set<String> WORDS_OF_VALUES = Set.of("(", ")", ",", "true", "false");

    /** Comparing with a float would convert the column, which can overflow. */
    private static final Set<String> WORDS_OF_TYPES = Set.of("""
            as [ ] boolean smallint integer bigint numeric text character varying varchar uuid \
            date time timestamp timestamptz with without zone bytea""".split(" ", -1));

    private HarmlessConditions() {}

    /**
     * Each with its column unqualified.
     *
     * @param name the tokens that name the table in a FROM clause
     */
    static List<List<Token>> on(List<Token> name, List<Select> selects, List<String> columns, Dialect dialect) {
        List<List<Token>> found = new ArrayList<>();
        for (Select select : selects) {
            for (Source source : select.sources()) {
                if (!source.name().contains(name.get(0))) {
                    continue;
                }
                String alias = dialect.storedName(
                        Objects.requireNonNull(source.alias()).text());
                for (List<Token> conjunct : Select.conjuncts(select.where())) {
                    boolean qualified = Tokens.at(conjunct, 1).is(".");
                    boolean own = qualified
                            ? isOneOf(conjunct.get(0), List.of(alias), dialect)
                            : select.sources().size() == 1 && Joined.mayBeColumn(conjunct.get(0));
                    List<Token> rest = conjunct.subList(qualified ? 2 : 0, conjunct.size());
                    if (own && isOneOf(Tokens.at(rest, 0), columns, dialect) && comparesWithValues(rest)) {
                        found.add(quoted(rest, dialect));
                    }
                }
            }
        }
        return found;
    }

    private static boolean isOneOf(Token token, List<String> names, Dialect dialect) {
        return token.isName() && names.contains(dialect.storedName(token.text()));
    }

    private static boolean comparesWithValues(List<Token> condition) {
        Token operator = Tokens.at(condition, 1);
        if (!operator.is("in") && !COMPARISONS.contains(operator.keyword())) {
            return false;
        }
        List<Token> values = condition.subList(Tokens.at(condition, 2).is("any") ? 3 : 2, condition.size());
        boolean inType = false;
        for (int i = 0; i < values.size(); i++) {
            Token token = values.get(i);
            // A cast of anything else may be put off until a row needs it.
            boolean castsLiteral = token.is("cast")
                    && isLiteral(Tokens.at(values, i + 2))
                    && Tokens.at(values, i + 3).is("as");
            inType = token.is("as") || (inType && !token.is(")"));
            if (!isLiteral(token)
                    && !castsLiteral
                    && !(inType ? WORDS_OF_TYPES : WORDS_OF_VALUES).contains(token.keyword())) {
                return false;
            }
        }
        return true;
    }

    private static boolean isLiteral(Token token) {
        return token.kind() == Token.Kind.PLACEHOLDER
                || token.kind() == Token.Kind.STRING
                || token.kind() == Token.Kind.NUMBER;
    }

    /** After a dot, it may have been a reserved word. */
    private static List<Token> quoted(List<Token> condition, Dialect dialect) {
        List<Token> tokens = new ArrayList<>(condition);
        tokens.set(
                0,
                Tokens.verbatim(
                        dialect.quote(dialect.storedName(condition.get(0).text()))));
        return tokens;
    }
}
