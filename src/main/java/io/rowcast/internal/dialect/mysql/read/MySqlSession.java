package io.rowcast.internal.dialect.mysql.read;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.common.KnownFunctions;
import io.rowcast.internal.dialect.common.PlainLexer;
import io.rowcast.internal.dialect.common.PlainSession;
import io.rowcast.internal.dialect.common.TextRows;
import io.rowcast.internal.dialect.mysql.catalog.DdlCatalog;
import io.rowcast.internal.dialect.mysql.catalog.SessionZone;
import io.rowcast.internal.dialect.mysql.typing.MySqlAggregates;
import io.rowcast.internal.dialect.mysql.typing.MySqlSyntax;
import io.rowcast.internal.dialect.mysql.value.Names;
import io.rowcast.internal.dialect.mysql.value.Server;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import io.rowcast.internal.type.SqlType;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads through Connector/J or MariaDB's driver, from either server. */
final class MySqlSession extends PlainSession {

    /** How much longer than a statement the socket may be silent before the server counts as gone. */
    private static final int NETWORK_GRACE_MILLIS = 10_000;

    /** A lock was not free in time, or a table was truncated or rebuilt since the snapshot. */
    private static final Set<Integer> PASSING = Set.of(1205, 1213, 1412);

    private static final KnownFunctions FUNCTIONS = new KnownFunctions(
            MySqlAggregates.NAMES, KnownFunctions.words("""
                    now curdate curtime sysdate current_date current_time current_timestamp localtime localtimestamp utc_date
                    utc_time utc_timestamp unix_timestamp rand random_bytes uuid uuid_short sys_guid
                    """), Set.of(), KnownFunctions.words("""
                    get_lock release_lock release_all_locks sleep benchmark load_file last_insert_id nextval setval lastval
                    """), text -> false);

    private final Names names;
    private final Binlog binlog;
    private final boolean connectorJ;

    /** The parameters of the statement that was prepared last that must be numbers. */
    private final BitSet counts = new BitSet();

    MySqlSession(Dialect dialect, DatabaseSchema schema, Connection connection, Duration timeout) throws SQLException {
        super(Server.of(schema).product(), dialect, schema, FUNCTIONS, connection, timeout);
        this.names = Names.of(schema);
        this.connectorJ = connection.getMetaData().getDriverName().startsWith("MySQL");
        if (!connection.getAutoCommit()) {
            connection.rollback();
            connection.setAutoCommit(true);
        }
        List<String> own =
                TextRows.of(connection, "select @@version, @@sql_mode").get(0);
        // A driver escapes strings by the mode that its session began with.
        boolean mariaDb =
                Server.of(own.get(0).contains("MariaDB"), own.get(1), 0, false).mariaDb();
        this.binlog = new Binlog(connection, mariaDb);
        try {
            configure(mariaDb);
        } catch (SQLException e) {
            throw Refusals.of(e, false);
        }
    }

    private void configure(boolean mariaDb) throws SQLException {
        Server server = Server.of(schema);
        Duration longest = Duration.ofMillis(Integer.MAX_VALUE - NETWORK_GRACE_MILLIS);
        int millis = (int) Math.max(1, (timeout.compareTo(longest) < 0 ? timeout : longest).toMillis());
        connection.setNetworkTimeout(Runnable::run, millis + NETWORK_GRACE_MILLIS);
        String database = schema.searchPath().get(0);
        if (!database.equals(DdlCatalog.UNNAMED)) {
            TextRows.of(connection, "use " + names.quoted(database));
        }
        TextRows.of(connection, "set session transaction isolation level repeatable read, read only");
        TextRows.of(
                connection,
                "set sql_mode = ?, time_zone = ?, collation_connection = ?, sql_auto_is_null = 0, lock_wait_timeout = 1,"
                        + " sql_select_limit = 18446744073709551615, div_precision_increment = "
                        + server.divisionDigits()
                        + (mariaDb
                                ? ", max_statement_time = " + BigDecimal.valueOf(millis, 3)
                                : ", max_execution_time = " + millis),
                server.sqlMode(),
                SessionZone.name(schema),
                schema.defaultCollation().name());
    }

    @Override
    public View view() throws SQLException {
        try {
            return View.at(binlog.end());
        } catch (SQLException e) {
            throw refusal(e, false);
        }
    }

    @Override
    protected View begin() throws SQLException {
        String position = binlog.begin();
        return position == null ? View.UNPLACED : View.at(position);
    }

    @Override
    public Probe startSnapshot() throws SQLException {
        TextRows.of(connection, Binlog.BEGIN);
        return (sql, binds, rows) -> {
            try {
                fetch(sql, binds, true, row -> {
                    rows.accept(row);
                    return true;
                });
            } catch (SQLException e) {
                throw isPassing(e) ? new SQLTransientException(e) : e;
            }
        };
    }

    @Override
    protected void end() throws SQLException {
        if (!connection.isClosed()) {
            TextRows.of(connection, "rollback");
        }
    }

    /** Each driver has a way of its own to ask for rows as they come. */
    @Override
    protected PreparedStatement prepare(String sql) throws SQLException {
        List<Token> marks = PlainLexer.tokens(MySqlSyntax.grammar(false), sql, false).stream()
                .filter(token -> token.is("?"))
                .toList();
        counts.clear();
        for (int i = 0; i < marks.size(); i++) {
            counts.set(i + 1, sql.startsWith(MySqlReads.COUNT, marks.get(i).offset() + 1));
        }
        PreparedStatement statement = connection.prepareStatement(sql);
        statement.setFetchSize(connectorJ ? Integer.MIN_VALUE : 32);
        return statement;
    }

    @Override
    protected void bind(PreparedStatement statement, int number, @Nullable String text) throws SQLException {
        if (text != null && counts.get(number)) {
            statement.setLong(number, Long.parseLong(text));
        } else {
            statement.setString(number, text);
        }
    }

    /** Without this Connector/J would run the query to find its columns, with binds of its own making. */
    @Override
    protected ResultSetMetaData columns(PreparedStatement statement) throws SQLException {
        statement.setFetchSize(0);
        statement.setMaxRows(1);
        return statement.executeQuery().getMetaData();
    }

    @Override
    protected String described(String sql) {
        List<Token> tokens = PlainLexer.tokens(MySqlSyntax.grammar(false), sql, false);
        // MariaDB takes no WITH in parentheses.
        int body = tokens.get(0).is("with")
                ? Tokens.find(tokens, 0, i -> tokens.get(i).is("select"))
                : 0;
        if (body == tokens.size() || (body > 0 && tokens.get(body - 1).kind() == Token.Kind.WORD)) {
            return sql;
        }
        int start = tokens.get(body).offset();
        return sql.substring(0, start) + "(" + sql.substring(start) + ") limit 0";
    }

    @Override
    protected String label(ResultSetMetaData columns, int column) throws SQLException {
        return names.stored(columns.getColumnLabel(column));
    }

    @Override
    protected SqlType type(ResultSetMetaData columns, int column) throws SQLException {
        return ResultCells.type(columns, column);
    }

    @Override
    protected @Nullable String text(ResultSet row, int column) throws SQLException {
        return ResultCells.text(row, column);
    }

    @Override
    protected @Nullable String definition(TableDefinition relation) throws SQLException {
        if (!DdlCatalog.isView(relation)) {
            return null;
        }
        String database = relation.name().schema();
        List<String> found = TextRows.column(
                connection,
                "select view_definition from information_schema.views where table_schema = coalesce(nullif(?, ''), database()) and table_name = ?",
                database.equals(DdlCatalog.UNNAMED) ? "" : names.spelled(database),
                names.spelled(relation.name().name()));
        if (found.isEmpty() || found.get(0).isEmpty()) {
            throw ErrorCode.READ_FAILED.exception(
                    "the query of the view " + relation.name() + " cannot be read. Grant SHOW VIEW on it");
        }
        return found.get(0);
    }

    @Override
    protected boolean isPassing(SQLException error) {
        return PASSING.contains(error.getErrorCode());
    }

    @Override
    protected RowcastException refusal(SQLException error, boolean running) throws SQLException {
        return Refusals.of(error, running);
    }
}
