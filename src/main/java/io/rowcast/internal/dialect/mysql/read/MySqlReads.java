package io.rowcast.internal.dialect.mysql.read;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ReadSession;
import io.rowcast.internal.dialect.common.PlainReads;
import io.rowcast.internal.dialect.mysql.typing.MySqlSyntax;
import io.rowcast.internal.dialect.mysql.value.MySqlTypes;
import io.rowcast.internal.dialect.mysql.value.Names;
import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes statements that MySQL and MariaDB read alike, whatever the driver. */
public final class MySqlReads extends PlainReads {

    /** Follows a parameter that must be sent as a number. */
    static final String COUNT = "/* count */";

    private static final String WHOLE = "cast(? as signed)";

    private final Dialect dialect;
    private final Names names;
    private final ZoneId zone;

    public MySqlReads(Dialect dialect, Names names, ZoneId zone) {
        this.zone = zone;
        this.dialect = dialect;
        this.names = names;
    }

    @Override
    public String write(List<Token> tokens) {
        List<Token> written = new ArrayList<>(tokens);
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.kind() == Token.Kind.QUOTED_NAME && token.offset() >= 0) {
                written.set(
                        i, new Token(token.kind(), dialect.quote(dialect.storedName(token.text())), token.offset()));
            } else if (token.kind() == Token.Kind.OPERATOR && token.text().equals(MySqlSyntax.NULL_SAFE_EQUAL)) {
                written.set(i, Tokens.verbatim("<=>"));
            } else if (token.kind() == Token.Kind.PLACEHOLDER && token.text().equals(WHOLE) && countsRows(tokens, i)) {
                written.set(i, Tokens.verbatim("?" + COUNT));
            }
        }
        return super.write(written);
    }

    @Override
    protected String word(Token word) {
        return names.spelled(names.stored(word.text()));
    }

    @Override
    protected String string(String value) {
        return super.string(value.replace("\\", "\\\\").replace("\0", "\\0"));
    }

    /** Text stays bare, since a cast would give it a column's hold on its collation. */
    @Override
    public String typed(String parameter, SqlType type) {
        String target = switch (type.kind()) {
            case BOOLEAN, SMALLINT, INTEGER, BIGINT -> "signed";
            case NUMERIC -> "decimal(" + MySqlTypes.MAX_DIGITS + "," + type.scale() + ")";
            case REAL, DOUBLE -> "double";
            case DATE -> "date";
            case TIME -> "time(6)";
            case TIMESTAMP, TIMESTAMPTZ -> "datetime(6)";
            default -> null;
        };
        if (type.kind() == TypeKind.BYTEA) {
            return "unhex(substr(" + parameter + ", 3))";
        }
        return target == null ? parameter : "cast(" + parameter + " as " + target + ")";
    }

    /** A float is printed with six digits, and a timestamp without its offset. */
    @Override
    public List<Token> selected(List<Token> value, SqlType type) {
        boolean rounded =
                type.kind() == TypeKind.REAL || (type.kind() == TypeKind.DOUBLE && type.precision() != SqlType.UNSET);
        if (!rounded && type.kind() != TypeKind.TIMESTAMPTZ) {
            return value;
        }
        List<Token> exact = new ArrayList<>(List.of(Tokens.verbatim(rounded ? "cast(" : "unix_timestamp(")));
        exact.addAll(value);
        exact.add(Tokens.verbatim(rounded ? "as double)" : ")"));
        return exact;
    }

    /** NULL is the least value, and no syntax says otherwise. */
    @Override
    public List<Token> sortKey(List<Token> value, boolean descending, boolean nullsFirst) {
        List<Token> key = new ArrayList<>();
        if (nullsFirst == descending) {
            key.addAll(value);
            key.add(Tokens.verbatim(nullsFirst ? "is not null," : "is null,"));
        }
        // A bare integer would be taken for a position in the select list.
        boolean constant = value.size() == 1 && value.get(0).text().matches("\\(?-?\\d+\\)?");
        key.addAll(constant ? List.of(Tokens.verbatim("null")) : value);
        key.add(Tokens.verbatim(descending ? "desc" : "asc"));
        return key;
    }

    @Override
    public String keyParameter(SqlType type) {
        return write(selected(List.of(Tokens.verbatim(typed("?", type))), type));
    }

    @Override
    public boolean groupsByHavingAlone() {
        return false;
    }

    @Override
    public InlineWindows inlineWindows(String time, @Nullable SqlType type, Windows windows) {
        return WindowSql.of(time, type, windows, zone);
    }

    @Override
    public String fenceOff() {
        return "limit 18446744073709551615";
    }

    @Override
    public String nullRow(String name, TableDefinition table) {
        return "(select * from " + name + " limit 0)";
    }

    @Override
    protected String tagged(String number) {
        return "concat('=', cast(" + number + " as double))";
    }

    /** Every sum of exact numbers is a decimal. */
    @Override
    protected String widened(String number) {
        return number;
    }

    /** A digest, since the server may group by only the start of a long text. */
    @Override
    protected String spelling(String key, SqlType type) {
        return "sha2(" + key + ", 256)";
    }

    @Override
    public ReadSession open(DatabaseSchema schema, Connection connection, Duration timeout) throws SQLException {
        return new MySqlSession(dialect, schema, connection, timeout);
    }

    /** LIMIT takes no expression. */
    private static boolean countsRows(List<Token> tokens, int index) {
        String before = Tokens.keyword(tokens, index - 1);
        return Set.of("limit", "offset", "first", "next").contains(before)
                || (before.equals(",") && Tokens.keyword(tokens, index - 3).equals("limit"));
    }
}
