package io.rowcast.internal.dialect.sqlite.read;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ReadRules;
import io.rowcast.internal.dialect.ReadSession;
import io.rowcast.internal.dialect.sqlite.typing.SqliteTokens;
import io.rowcast.internal.dialect.sqlite.value.Literals;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.Summand;
import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes statements for sqlite-jdbc. */
public final class SqliteReads implements ReadRules {

    private final Dialect dialect;

    public SqliteReads(Dialect dialect) {
        this.dialect = dialect;
    }

    @Override
    public String write(List<Token> tokens) {
        return tokens.stream().map(SqliteReads::written).collect(Collectors.joining(" "));
    }

    @Override
    public @Nullable String sameParameter(int number) {
        return null;
    }

    @Override
    public boolean hasLateral() {
        return false;
    }

    @Override
    public String windows(String time, @Nullable SqlType type, Windows windows) {
        throw new UnsupportedOperationException("SQLite has no lateral joins");
    }

    /** A cast would give the value an affinity. It is bound in its own storage class instead. */
    @Override
    public String typed(String parameter, SqlType type) {
        return parameter;
    }

    @Override
    public String fenceOff() {
        return "limit -1 offset 0";
    }

    @Override
    public String nullRow(String name, TableDefinition table) {
        return table.columns().stream()
                .map(column -> "null as " + SqliteTokens.quoted(column.name()))
                .collect(Collectors.joining(", ", "(select ", ")"));
    }

    /**
     * SQLite can neither add reals exactly nor group equal keys by how they print, and it runs in this process. So it gives
     * a row for each input row, unless they are only counted.
     */
    @Override
    public String totals(String inputs, Grouping grouping) {
        List<Summand> summands = Summand.of(grouping);
        boolean counted = grouping.keys().isEmpty()
                && summands.stream().allMatch(summand -> summand.form() == Summand.Form.COUNTED);
        StringJoiner columns = new StringJoiner(", ", "select ", " from (" + inputs + ")");
        for (int i = 0; i < grouping.keys().size(); i++) {
            columns.add("c" + i);
        }
        columns.add(counted ? "count(*)" : "1");
        for (Summand summand : summands) {
            String value = "c" + summand.input();
            if (summand.form() == Summand.Form.COUNTED) {
                columns.add(counted ? "count(" + value + ")" : value + " is not null");
            } else {
                columns.add("case when typeof(%1$s) in ('text', 'blob') then (select sum(v) from (select %1$s as v))"
                                .formatted(value)
                        + " else " + value + " end");
            }
        }
        return columns.toString();
    }

    @Override
    public ReadSession open(DatabaseSchema schema, Connection connection, Duration timeout) throws SQLException {
        return new SqliteSession(dialect, schema, connection, timeout);
    }

    /** Tokens without an offset are SQL of Rowcast's own. */
    private static String written(Token token) {
        return switch (token.kind()) {
            case WORD -> token.keyword();
            case STRING -> Literals.write(token.text());
            case QUOTED_NAME ->
                token.offset() < 0
                        ? token.text()
                        : SqliteTokens.quoted(SqliteTokens.functionName(SqliteTokens.storedName(token.text())));
            case NUMBER, PLACEHOLDER, OPERATOR, PUNCTUATION, END -> token.text();
        };
    }
}
