package io.rowcast.internal.dialect.common;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Runs the small statements that ask a server about itself. A NULL is an empty text. */
public final class TextRows {

    private TextRows() {}

    public static List<List<String>> of(Connection connection, String sql, String... parameters) throws SQLException {
        if (parameters.length == 0) {
            try (Statement statement = connection.createStatement()) {
                return statement.execute(sql) ? all(statement.getResultSet()) : List.of();
            }
        }
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setString(i + 1, parameters[i]);
            }
            return statement.execute() ? all(statement.getResultSet()) : List.of();
        }
    }

    /** The first cell of each row. */
    public static List<String> column(Connection connection, String sql, String... parameters) throws SQLException {
        return of(connection, sql, parameters).stream().map(row -> row.get(0)).toList();
    }

    private static List<List<String>> all(ResultSet rows) throws SQLException {
        List<List<String>> all = new ArrayList<>();
        int columns = rows.getMetaData().getColumnCount();
        while (rows.next()) {
            List<String> row = new ArrayList<>();
            for (int i = 1; i <= columns; i++) {
                row.add(Objects.toString(rows.getString(i), ""));
            }
            all.add(row);
        }
        return all;
    }
}
