package io.rowcast.spring.internal.setup;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.RowMapper;

/** Runs statements on one connection, and closes it. */
public final class SqlSession implements AutoCloseable {

    private final Connection connection;

    public SqlSession(Connection connection) {
        this.connection = connection;
    }

    public static String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    public static List<String> strings(ResultSet row, String column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }

    public Connection connection() {
        return connection;
    }

    public <T> List<T> list(String sql, RowMapper<T> mapper, Object... binds) throws SQLException {
        List<T> values = new ArrayList<>();
        try (PreparedStatement statement = prepare(sql, binds);
                ResultSet rows = statement.executeQuery()) {
            while (rows.next()) {
                values.add(mapper.mapRow(rows, values.size()));
            }
        }
        return values;
    }

    /** Returns how many rows it has changed. */
    public int update(String sql, Object... binds) throws SQLException {
        try (PreparedStatement statement = prepare(sql, binds)) {
            return statement.executeUpdate();
        }
    }

    /** The caller closes it. */
    public PreparedStatement prepare(String sql, Object... binds) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < binds.length; i++) {
            statement.setObject(i + 1, binds[i]);
        }
        return statement;
    }

    public <T> Optional<T> first(String sql, RowMapper<T> mapper, Object... binds) throws SQLException {
        return list(sql, mapper, binds).stream().findFirst();
    }

    /** The first column of each row. */
    public List<String> texts(String sql, Object... binds) throws SQLException {
        return list(sql, (row, number) -> String.valueOf(row.getString(1)), binds);
    }

    public boolean returnsRows(String sql, Object... binds) throws SQLException {
        return !texts(sql, binds).isEmpty();
    }

    public void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    public int majorVersion() throws SQLException {
        return connection.getMetaData().getDatabaseMajorVersion();
    }

    /** Cuts the connection, from any thread. */
    public void abort() {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException e) {
            throw new IllegalStateException("A connection could not be closed", e);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
