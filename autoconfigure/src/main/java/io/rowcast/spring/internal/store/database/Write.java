package io.rowcast.spring.internal.store.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement, to be run once for each row of binds. */
public record Write(String sql, List<Object[]> rows) {

    public Write(String sql) {
        this(sql, new ArrayList<>());
    }

    public Write with(@Nullable Object... binds) {
        rows.add(binds);
        return this;
    }

    /** One JDBC batch for each. Returns how many rows the first statement changed. */
    public static int inBatches(Connection connection, List<Write> writes) throws SQLException {
        int first = -1;
        for (Write write : writes) {
            if (write.rows.isEmpty()) {
                continue;
            }
            try (PreparedStatement statement = connection.prepareStatement(write.sql)) {
                for (Object[] row : write.rows) {
                    bind(statement, 0, row);
                    statement.addBatch();
                }
                int changed = statement.executeBatch()[0];
                first = first == -1 ? changed : first;
            }
        }
        return first;
    }

    /** Returns how many placeholders are bound by now. */
    public static int bind(PreparedStatement statement, int bound, Object[] row) throws SQLException {
        for (int i = 0; i < row.length; i++) {
            statement.setObject(bound + i + 1, row[i]);
        }
        return bound + row.length;
    }
}
