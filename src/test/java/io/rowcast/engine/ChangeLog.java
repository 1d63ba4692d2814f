package io.rowcast.engine;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationConnection;
import org.postgresql.replication.PGReplicationStream;

/** The database's own account of its commits, from {@code pgoutput}, with all that it leaves out of a row. */
final class ChangeLog implements AutoCloseable {
    record Commit(String position, long id, List<RowChange> changes) {}

    private final SampleDatabase database;
    private final Connection connection;
    private final PGReplicationStream stream;
    private final Map<Integer, Table> tables = new HashMap<>();

    ChangeLog(SampleDatabase database) throws SQLException {
        this.database = database;
        database.execute("create publication everything for all tables");
        Properties properties = new Properties();
        properties.putAll(
                Map.of("replication", "database", "assumeMinServerVersion", "10", "preferQueryMode", "simple"));
        connection = DriverManager.getConnection(database.url(), properties);
        String slot = database.connection().getCatalog();
        PGReplicationConnection replication =
                connection.unwrap(PGConnection.class).getReplicationAPI();
        replication
                .createReplicationSlot()
                .logical()
                .withSlotName(slot)
                .withOutputPlugin("pgoutput")
                .withTemporaryOption()
                .make();
        stream = replication
                .replicationStream()
                .logical()
                .withSlotName(slot)
                .withSlotOption("proto_version", 1)
                .withSlotOption("publication_names", "everything")
                .start();
    }

    /** Waits for the next commit that has changed a row. */
    Commit next() throws SQLException {
        List<RowChange> changes = new ArrayList<>();
        long id = 0;
        while (true) {
            ByteBuffer message = stream.read().slice();
            switch (message.get()) {
                case 'B' -> id = Integer.toUnsignedLong(message.getInt(17));
                case 'R' -> {
                    int relation = message.getInt();
                    tables.put(relation, database.catalog().table(name(message) + "." + name(message)));
                }
                case 'I' -> changes.add(insert(tables.get(message.getInt()), message));
                case 'U' -> changes.add(update(tables.get(message.getInt()), message));
                case 'D' -> changes.add(delete(tables.get(message.getInt()), message));
                case 'T' -> {
                    for (int i = 0; i < message.getInt(1); i++) {
                        changes.add(tables.get(message.getInt(6 + 4 * i)).truncate());
                    }
                }
                case 'C' -> {
                    return new Commit(
                            LogSequenceNumber.valueOf(message.getLong(10)).asString(), id, changes);
                }
                default -> {
                    // The catalog has the types already.
                }
            }
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private static RowChange insert(Table table, ByteBuffer message) {
        return table.insert(row(table, message));
    }

    private static RowChange update(Table table, ByteBuffer message) {
        Object[] before = message.get(message.position()) == 'N' ? null : row(table, message);
        return table.update(before, row(table, message));
    }

    private static RowChange delete(Table table, ByteBuffer message) {
        return table.delete(row(table, message));
    }

    private static @Nullable Object[] row(Table table, ByteBuffer message) {
        boolean keyOnly = message.get() == 'K';
        Object[] cells = new Object[message.getShort()];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = switch (message.get()) {
                case 'n' -> keyOnly && !table.key().contains(table.columns().get(i)) ? RowChange.MISSING : null;
                case 'u' -> RowChange.MISSING;
                default -> text(message, message.getInt());
            };
        }
        return cells;
    }

    private static String name(ByteBuffer message) {
        int length = 0;
        while (message.get(message.position() + length) != 0) {
            length++;
        }
        return text(message, length + 1).substring(0, length);
    }

    private static String text(ByteBuffer message, int length) {
        byte[] bytes = new byte[length];
        message.get(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
