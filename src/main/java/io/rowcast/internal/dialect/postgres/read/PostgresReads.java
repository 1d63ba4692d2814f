package io.rowcast.internal.dialect.postgres.read;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.ReadRules;
import io.rowcast.internal.dialect.ReadSession;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes statements for pgjdbc. */
public final class PostgresReads implements ReadRules {

    /** As in {@code x'ff'}, where a space would change the meaning. */
    private static final Set<String> STRING_PREFIXES = Set.of("b", "x", "n");

    /** Comments are gone and every string is a plain one, so the driver can mistake nothing for an escape or a bind. */
    @Override
    public String write(List<Token> tokens) {
        StringBuilder text = new StringBuilder();
        Token previous = null;
        for (Token token : tokens) {
            if (previous != null && !joins(previous, token)) {
                text.append(' ');
            }
            text.append(
                    switch (token.kind()) {
                        case WORD -> token.keyword();
                        case STRING -> "'" + token.text().replace("'", "''") + "'";
                        case OPERATOR -> token.text().replace("?", "??");
                        case QUOTED_NAME, NUMBER, PLACEHOLDER, PUNCTUATION, END -> token.text();
                    });
            previous = token;
        }
        return text.toString();
    }

    /** The driver numbers each {@code ?} in turn, and passes this on untouched. */
    @Override
    public String sameParameter(int number) {
        return "$" + number;
    }

    @Override
    public String totals(String inputs, Grouping grouping) {
        return TotalsSql.of(inputs, grouping);
    }

    @Override
    public String windows(String time, @Nullable SqlType type, Windows windows) {
        return WindowSql.of(time, type, windows);
    }

    @Override
    public ReadSession open(DatabaseSchema schema, Connection connection, Duration timeout) throws SQLException {
        return new PostgresSession(schema, connection, timeout);
    }

    private static boolean joins(Token previous, Token token) {
        if (previous.offset() + 1 != token.offset()) {
            return false;
        }
        return token.kind() == Token.Kind.STRING
                ? STRING_PREFIXES.contains(previous.keyword())
                : previous.is(":") && token.text().startsWith("=");
    }
}
