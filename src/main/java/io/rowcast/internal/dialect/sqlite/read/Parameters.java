package io.rowcast.internal.dialect.sqlite.read;

import io.rowcast.internal.dialect.common.PlainLexer;
import io.rowcast.internal.dialect.sqlite.typing.SqliteTokens;
import io.rowcast.internal.dialect.sqlite.value.Literals;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds each value in its own storage class, and gives each element of a list a parameter of its own. */
record Parameters(String sql, List<@Nullable String> binds) {

    /** Turns {@code = any (?)} into IN, and {@code <> all (?)} into NOT IN. */
    static Parameters spread(String sql, List<@Nullable String> binds) {
        if (binds.stream().allMatch(bind -> bind != null && !Literals.isList(bind))) {
            return new Parameters(sql, binds);
        }
        List<Token> tokens = PlainLexer.tokens(SqliteTokens.GRAMMAR, sql, true);
        StringBuilder text = new StringBuilder();
        List<@Nullable String> values = new ArrayList<>();
        int copied = 0;
        int number = 0;
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.get(i).kind() != Token.Kind.PLACEHOLDER) {
                continue;
            }
            String bind = binds.get(number++);
            boolean list = bind != null && Literals.isList(bind);
            List<@Nullable String> elements =
                    bind != null && list ? Literals.elements(bind) : Collections.singletonList(bind);
            String test = testAround(tokens, i);
            if (test != null) {
                text.append(sql, copied, tokens.get(i - 3).offset()).append(test);
                text.append(String.join(", ", Collections.nCopies(elements.size(), "?")));
                copied = tokens.get(i + 1).offset();
            } else if (list) {
                throw ErrorCode.TYPE_MISMATCH.exception(
                        "SQLite has no arrays. A list can only be bound to = ANY(?) or <> ALL(?)");
            }
            values.addAll(elements);
        }
        return new Parameters(text.append(sql, copied, sql.length()).toString(), values);
    }

    static void bind(PreparedStatement statement, int number, @Nullable String literal) throws SQLException {
        statement.setObject(number, literal == null ? null : Literals.read(literal));
    }

    private static @Nullable String testAround(List<Token> tokens, int parameter) {
        if (!Tokens.at(tokens, parameter - 1).is("(")
                || !Tokens.at(tokens, parameter + 1).is(")")) {
            return null;
        }
        return switch (Tokens.at(tokens, parameter - 3).keyword()
                + Tokens.at(tokens, parameter - 2).keyword()) {
            case "=any", "=some" -> " in (";
            case "<>all" -> " not in (";
            default -> null;
        };
    }
}
