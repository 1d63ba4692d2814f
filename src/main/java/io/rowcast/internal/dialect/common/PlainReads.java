package io.rowcast.internal.dialect.common;

import io.rowcast.internal.dialect.ReadRules;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.Summand;
import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes statements for a driver that has only {@code ?}, and a database without lateral joins. */
public abstract class PlainReads implements ReadRules {

    /** A bare word, in one spelling for all that mean the same. */
    protected String word(Token word) {
        return word.keyword();
    }

    /** A string literal. */
    protected String string(String value) {
        return SqlWriting.string(value);
    }

    /** SQL for {@code =} followed by all the digits of a number, which is NULL for NULL. */
    protected abstract String tagged(String number);

    /** The same, where it matters whether the number is added up as a float. */
    protected String tagged(String number, Summand.Form form) {
        return tagged(number);
    }

    /** An integer or a decimal, in a type in which sums and products are exact. */
    protected abstract String widened(String number);

    /** What else to group by, so that equal keys that print differently are apart; null if the database has none. */
    protected abstract @Nullable String spelling(String key, SqlType type);

    @Override
    public String write(List<Token> tokens) {
        return SqlWriting.tokens(tokens, this::written, PlainReads::joins);
    }

    private String written(Token token) {
        return switch (token.kind()) {
            case WORD -> word(token);
            case STRING -> string(token.text());
            case OPERATOR, QUOTED_NAME, NUMBER, PLACEHOLDER, PUNCTUATION, END -> token.text();
        };
    }

    /** MySQL takes {@code count (} for no call. */
    private static boolean joins(Token previous, Token token) {
        return (previous.kind() == Token.Kind.WORD && token.is("("))
                || (previous.isName() && token.is("."))
                || (previous.is(".") && token.isName());
    }

    @Override
    public @Nullable String sameParameter(int number) {
        return null;
    }

    @Override
    public String keyParameter(SqlType type) {
        return typed("?", type);
    }

    @Override
    public boolean hasLateral() {
        return false;
    }

    @Override
    public String windows(String time, @Nullable SqlType type, Windows windows) {
        throw new UnsupportedOperationException("Without lateral joins, windows are written inline");
    }

    /** A float, or a decimal of no fixed scale, has a row for each value, since the database would round their sum. */
    @Override
    public String totals(String inputs, Grouping grouping) {
        List<String> columns = new ArrayList<>();
        Set<String> groupBy = new LinkedHashSet<>();
        for (int i = 0; i < grouping.keys().size(); i++) {
            Grouping.Key key = grouping.keys().get(i);
            columns.add("c" + i);
            groupBy.add("c" + i);
            String spelling = key.equality() == null ? null : spelling("c" + i, key.type());
            if (spelling != null) {
                groupBy.add(spelling);
            }
        }
        columns.add("count(*)");
        for (Summand summand : Summand.of(grouping)) {
            String value = "c" + summand.input();
            boolean byValue = summand.form() == Summand.Form.FLOAT || summand.form() == Summand.Form.DECIMAL;
            if (byValue) {
                columns.add("coalesce(" + tagged(value, summand.form()) + ", '0')");
                // Equal decimals may differ in scale.
                groupBy.addAll(List.of(value, tagged(value, summand.form())));
            } else if (summand.form() == Summand.Form.FIXED) {
                columns.add("0");
            }
            columns.add("count(" + value + ")");
            if (summand.form() != Summand.Form.COUNTED) {
                columns.add(byValue ? "0" : "sum(" + widened(value) + ")");
            }
            if (summand.squared()) {
                columns.add(byValue ? "0" : "sum(" + widened(value) + " * " + widened(value) + ")");
            }
        }
        return "select " + String.join(", ", columns) + " from (" + inputs + ") rowcast_inputs"
                + (groupBy.isEmpty() ? "" : " group by " + String.join(", ", groupBy));
    }
}
