package io.rowcast.internal.dialect.postgres.read;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.postgres.catalog.PostgresNames;
import io.rowcast.internal.dialect.postgres.catalog.RowReader;
import io.rowcast.internal.error.ErrorCode;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A connection under the catalog's settings, whose transactions are read-only and always rolled back. */
final class Transactions {

    /** Short, so that those who wait for one locked table do not occupy every connection. */
    static final String LIMIT_LOCK_WAITS = "set local lock_timeout = '100ms'";

    /** How much longer than a statement the socket may be silent before the server counts as gone. */
    private static final int NETWORK_GRACE_MILLIS = 10_000;

    private static final String NO_PRIVILEGE = "42501";

    private static final String SETTINGS = """
            select pg_catalog.set_config(name, value, false) from (values
                ('search_path', ?), ('TimeZone', ?), ('statement_timeout', ?), ('lock_timeout', '0'),
                ('DateStyle', 'ISO'), ('IntervalStyle', 'postgres'), ('extra_float_digits', '3'),
                ('bytea_output', 'hex'), ('standard_conforming_strings', 'on'), ('array_nulls', 'on'),
                ('transform_null_equals', 'off'), ('row_security', 'off'), ('jit', 'off'),
                ('default_transaction_read_only', 'on'),
                ('default_transaction_isolation', 'repeatable read')) as setting(name, value)
            """;

    /** The custom settings of the login role and the database, each with what other roles start with. */
    private static final String OWN_SETTINGS = """
            with given as (
                select s.setrole, s.setdatabase, pg_catalog.substring(setting, '=(.*)') as value,
                    pg_catalog.lower(pg_catalog.split_part(setting, '=', 1) collate "C") as name
                from pg_catalog.pg_db_role_setting s, pg_catalog.unnest(s.setconfig) setting
                where s.setrole in (0, (select oid from pg_catalog.pg_roles where rolname = session_user))
                    and s.setdatabase in (
                        0, (select oid from pg_catalog.pg_database where datname = pg_catalog.current_database())))
            select name, coalesce((select value from given where name = own.name and setrole = 0
                order by setdatabase desc limit 1), '')
            from given own
            where name like '%.%'
            """;

    // An extension's setting is left alone, and shows as one only once its library has been loaded. The view
    // pg_settings would be locked, and so be taken for a table of the query.
    private static final String SET_IF_CUSTOM = """
            select pg_catalog.set_config(own.name, own.value, true) from (values %s) own(name, value)
            where case when coalesce(pg_catalog.current_setting(own.name, true), '') <> own.value then not exists(
                select from pg_catalog.pg_show_all_settings() where pg_catalog.lower(name collate "C") = own.name) end
            """;

    private final Connection connection;
    private final @Nullable Caller caller;

    /** What a caller has in place of the connection's own settings, which may open a policy. */
    private final Map<String, String> unprivileged;

    Transactions(DatabaseSchema schema, Connection connection, Duration timeout) throws SQLException {
        if (timeout.isNegative() || timeout.isZero()) {
            throw new IllegalArgumentException("The timeout must be positive, but is " + timeout);
        }
        this.connection = connection;
        this.caller = null;
        Duration longest = Duration.ofMillis(Integer.MAX_VALUE - NETWORK_GRACE_MILLIS);
        int millis = (int) Math.max(1, (timeout.compareTo(longest) < 0 ? timeout : longest).toMillis());
        if (!connection.getAutoCommit()) {
            connection.rollback();
            connection.setAutoCommit(true);
        }
        FetchLimit.set(connection, FetchLimit.OF_THE_HEAP);
        connection.setNetworkTimeout(Runnable::run, millis + NETWORK_GRACE_MILLIS);
        String path = schema.searchPath().stream().map(PostgresNames::quoted).collect(Collectors.joining(", "));
        rows(SETTINGS, List.of(path, zoneName(schema.timeZone()), Integer.toString(millis)), row -> true);
        this.unprivileged = new LinkedHashMap<>();
        rows(OWN_SETTINGS, List.of(), row -> Map.entry(row.getString(1), row.getString(2)))
                .forEach(setting -> unprivileged.put(setting.getKey(), setting.getValue()));
    }

    private Transactions(Connection connection, Caller caller, Map<String, String> unprivileged) {
        this.unprivileged = unprivileged;
        this.connection = connection;
        this.caller = caller;
    }

    /**
     * Those that {@link #run} makes are the caller's. Its role and settings end with each.
     *
     * @param settings custom ones that the server's configuration or the connection's options may have given a value
     */
    Transactions as(Caller newCaller, Set<String> settings) {
        Map<String, String> lacked = new LinkedHashMap<>(unprivileged);
        settings.forEach(name -> lacked.putIfAbsent(name, ""));
        lacked.keySet().removeAll(newCaller.settings().keySet());
        return new Transactions(connection, newCaller, lacked);
    }

    Connection connection() {
        return connection;
    }

    /**
     * Does work in a transaction of its own.
     *
     * @param running whether it reads the application's rows, which an error must not show
     */
    @SuppressWarnings("try")
    <T> T run(boolean running, Work<T> work) throws SQLException {
        connection.setAutoCommit(false);
        try (Ending ending = connection::rollback) {
            if (caller != null) {
                become(caller);
            }
            return work.run();
        } catch (SQLException e) {
            FetchLimit.refuseIfExceeded(connection, e);
            RowcastException refusal = Refusals.of(e, running);
            throw caller != null && NO_PRIVILEGE.equals(e.getSQLState())
                    ? ErrorCode.ACCESS_DENIED.exception(refusal.detail())
                    : refusal;
        }
    }

    /** The one row of a statement that is its own transaction, which saves a round trip. */
    <T> T single(String sql, RowReader<T> reader) throws SQLException {
        connection.setAutoCommit(true);
        try (PreparedStatement statement = connection.prepareStatement(sql);
                ResultSet row = statement.executeQuery()) {
            row.next();
            return reader.read(row);
        } catch (SQLException e) {
            throw Refusals.of(e, false);
        }
    }

    <T> List<T> rows(String sql, List<@Nullable String> binds, RowReader<T> reader) throws SQLException {
        try (PreparedStatement statement = Driver.prepare(connection, sql, binds)) {
            return reader.all(statement);
        }
    }

    /** An array of text; empty for NULL. */
    static List<String> texts(ResultSet row, String column) throws SQLException {
        Array array = row.getArray(column);
        return array == null ? List.of() : List.of((String[]) array.getArray());
    }

    private void become(Caller who) throws SQLException {
        if (!unprivileged.isEmpty()) {
            String pairs = repeated(unprivileged, "(?::pg_catalog.text, ?::pg_catalog.text)");
            rows(SET_IF_CUSTOM.formatted(pairs), pairsOf(unprivileged), row -> true);
        }
        Map<String, String> settings = new LinkedHashMap<>(who.settings());
        if (who.role() != null) {
            settings.put("row_security", "on");
            settings.put("role", who.role());
        }
        if (!settings.isEmpty()) {
            rows("select " + repeated(settings, "pg_catalog.set_config(?, ?, true)"), pairsOf(settings), row -> true);
        }
    }

    private static String repeated(Map<String, String> settings, String forEach) {
        return String.join(", ", Collections.nCopies(settings.size(), forEach));
    }

    private static List<@Nullable String> pairsOf(Map<String, String> settings) {
        List<@Nullable String> binds = new ArrayList<>();
        settings.forEach((name, value) -> binds.addAll(List.of(name, value)));
        return binds;
    }

    private static String zoneName(ZoneId zone) {
        if (ZoneId.getAvailableZoneIds().contains(zone.getId()) || !(zone.normalized() instanceof ZoneOffset offset)) {
            return zone.getId();
        }
        // POSIX counts hours west of Greenwich.
        String west = ZoneOffset.ofTotalSeconds(-offset.getTotalSeconds()).getId();
        return offset.getTotalSeconds() == 0 ? "UTC" : "<" + offset.getId().replace(":", "") + ">" + west;
    }

    interface Work<T> {
        T run() throws SQLException;
    }

    private interface Ending extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }
}
