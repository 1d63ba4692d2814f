package io.rowcast.internal.dialect.postgres.read;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.ReadRules;
import io.rowcast.internal.dialect.ReadSession;
import io.rowcast.internal.dialect.common.SqlWriting;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes statements for pgjdbc. */
public final class PostgresReads implements ReadRules {

    /** Comments are gone and every string is a plain one, so the driver can mistake nothing for an escape or a bind. */
    @Override
    public String write(List<Token> tokens) {
        return SqlWriting.tokens(tokens, PostgresReads::written, PostgresReads::joins);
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

    private static String written(Token token) {
        return switch (token.kind()) {
            case WORD -> token.keyword();
            case STRING -> SqlWriting.string(token.text());
            case OPERATOR -> token.text().replace("?", "??");
            case QUOTED_NAME, NUMBER, PLACEHOLDER, PUNCTUATION, END -> token.text();
        };
    }

    private static boolean joins(Token previous, Token token) {
        return previous.is(":")
                && previous.offset() + 1 == token.offset()
                && token.kind() != Token.Kind.STRING
                && token.text().startsWith("=");
    }
}
