package io.rowcast.engine;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The store of docs/prepare-publish.md. */
final class JdbcStore implements StateSink {

    static final String DDL = """
            create table progress (revision bigint, operation text, position text);
            insert into progress values (0);
            create table entry (state text, key bytea, value bytea, primary key (state, key));
            create table outbox (subscription text, sequence bigint, batch bytea);
            create table failure (subscription text, code text, message text, position text)""";

    private final Connection connection;
    private final StoredFormat format;

    JdbcStore(Connection connection, Catalog catalog) throws SQLException {
        this.connection = connection;
        this.format = new StoredFormat(catalog);
        connection.setAutoCommit(false);
    }

    void commit(Preparation next) throws SQLException {
        try {
            if (update(
                            "update progress set revision = ?, operation = ?, position = ? where revision = ?",
                            next.revision(),
                            next.operation().name(),
                            next.position(),
                            next.expectedRevision())
                    != 1) {
                throw new IllegalStateException("Another engine has taken the store over");
            }
            next.writeTo(this);
            for (ChangeBatch<Row> batch : next.batches()) {
                BatchWriter bytes = format.batchWriter();
                bytes.add(batch, batch.sequence());
                update("insert into outbox values (?, ?, ?)", batch.subscription(), batch.sequence(), bytes.toBytes());
            }
            for (SubscriptionFailure f : next.failures()) {
                update(
                        "insert into failure values (?, ?, ?, ?)",
                        f.subscription(),
                        f.code(),
                        f.message(),
                        f.position());
            }
            connection.commit();
        } catch (SQLException | RuntimeException e) {
            next.discard();
            connection.rollback();
            throw e;
        }
        next.publish();
    }

    StoredEntries load() throws SQLException {
        StoredEntries stored = new StoredEntries();
        try (Statement select = connection.createStatement();
                ResultSet rows = select.executeQuery("select state, key, value from entry")) {
            while (rows.next()) {
                stored.put(rows.getString(1), rows.getBytes(2), rows.getBytes(3));
            }
        }
        return stored;
    }

    @Override
    public void put(String state, byte[] key, byte[] value) {
        update(
                "insert into entry values (?, ?, ?) on conflict (state, key) do update set value = excluded.value",
                state,
                key,
                value);
    }

    @Override
    public void remove(String state, byte[] key) {
        update("delete from entry where state = ? and key = ?", state, key);
    }

    @Override
    public void removeAll(String state, byte[] prefix) {
        update("delete from entry where state = ? and substr(key, 1, ?) = ?", state, prefix.length, prefix);
    }

    private int update(String sql, Object... binds) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < binds.length; i++) {
                statement.setObject(i + 1, binds[i]);
            }
            return statement.executeUpdate();
        } catch (SQLException e) {
            throw new IllegalStateException("The store failed", e);
        }
    }
}
