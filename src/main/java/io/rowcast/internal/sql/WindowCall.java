package io.rowcast.internal.sql;

import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.syntax.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A TUMBLE or HOP in a FROM clause.
 *
 * @param input the tokens of a table's name, or of a subquery with its parentheses
 * @param name the stored name by which the query knows its rows, unless an alias follows; null for a subquery
 * @param column the stored name of the time column
 * @param end the position after its closing parenthesis
 */
public record WindowCall(List<Token> input, @Nullable String name, String column, Windows windows, int end) {

    /**
     * The call that starts at a position where a FROM item does; null if something else starts there.
     *
     * @throws RowcastException that names a bad argument
     */
    public static @Nullable WindowCall at(List<Token> tokens, int start, Dialect dialect, SyntaxRules syntax) {
        return null;
    }
}
