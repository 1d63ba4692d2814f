package io.rowcast.cdc;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.engine.Catalog;
import io.rowcast.throwaway.PostgresPrograms;
import io.rowcast.throwaway.ThrowawayPostgres;
import io.rowcast.throwaway.common.SqlAnswers;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A real database, and what each output plugin makes of the changes since its tables were created. */
final class LoggedDatabase implements AutoCloseable {

    final Catalog catalog;
    final Connection connection;

    private final String name = ThrowawayPostgres.shared().createDatabase();
    private final boolean hasWal2Json;

    LoggedDatabase(String ddl) throws SQLException {
        connection = connect();
        execute("set time zone 'UTC'; " + ddl + "; create publication everything for all tables");
        catalog = Catalog.read(connection);
        createSlot("pgoutput");
        hasWal2Json =
                PostgresPrograms.areRequired() || ThrowawayPostgres.shared().hasLibrary("wal2json");
        if (hasWal2Json) {
            createSlot("wal2json");
        }
    }

    Connection connect() throws SQLException {
        return ThrowawayPostgres.shared().connect(name);
    }

    boolean hasWal2Json() {
        return hasWal2Json;
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    List<List<@Nullable String>> rows(String sql) throws SQLException {
        return SqlAnswers.rows(connection, sql);
    }

    /** @param options more of them, as SQL that starts with a comma */
    List<byte[]> pgoutput(String options) throws SQLException {
        return peek(
                "pgoutput", ", 'proto_version', '1', 'publication_names', 'everything', 'messages', 'true'" + options);
    }

    List<byte[]> wal2json(int version, String options) throws SQLException {
        assumeTrue(hasWal2Json, "wal2json is not installed");
        return peek("wal2json", ", 'format-version', '" + version + "'" + options);
    }

    /** The columns of pgoutput's messages of this type, such as their {@code lsn} and {@code xid}. */
    List<List<@Nullable String>> ofMessages(char type, String columns) throws SQLException {
        return rows("select " + columns + " from pg_logical_slot_peek_binary_changes('" + name
                + "_pgoutput', null, null,"
                + " 'proto_version', '1', 'publication_names', 'everything') where get_byte(data, 0) = " + (int) type);
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private void createSlot(String plugin) throws SQLException {
        execute("select pg_create_logical_replication_slot('" + name + "_" + plugin + "', '" + plugin + "', true)");
    }

    private List<byte[]> peek(String plugin, String options) throws SQLException {
        return rows("select encode(data, 'hex') from pg_logical_slot_peek_binary_changes('" + name + "_" + plugin
                        + "', null, null" + options + ")")
                .stream()
                .map(row -> HexFormat.of().parseHex(row.get(0)))
                .toList();
    }
}
