package io.rowcast.throwaway.common;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a database answers to a query, as the driver's text. */
public final class SqlAnswers {

    private SqlAnswers() {}

    /** In the database's order. */
    public static List<List<@Nullable String>> rows(Connection connection, String sql) throws SQLException {
        List<List<@Nullable String>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            int columns = result.getMetaData().getColumnCount();
            while (result.next()) {
                List<@Nullable String> row = new ArrayList<>();
                for (int i = 1; i <= columns; i++) {
                    row.add(result.getString(i));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    /** The first cell of each row. */
    public static List<@Nullable String> column(Connection connection, String sql) throws SQLException {
        List<@Nullable String> cells = new ArrayList<>();
        for (List<@Nullable String> row : rows(connection, sql)) {
            cells.add(row.get(0));
        }
        return cells;
    }
}
