package io.rowcast.internal.dialect.postgres.catalog;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Runs queries on the system catalogs. */
public final class CatalogQuery {

    private static final String SERIALIZATION_FAILURE = "40001";

    private CatalogQuery() {}

    public static void forEachRow(Connection connection, String sql, RowHandler handler) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                handler.accept(rows);
            }
        }
    }

    static List<String> texts(ResultSet row, String column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }

    public static boolean isUserSchema(String schema) {
        return !schema.startsWith("pg_") && !schema.equals("information_schema");
    }

    static SQLException changedMeanwhile() {
        return new SQLException(
                "A type was dropped while the catalog was being read. Try again", SERIALIZATION_FAILURE);
    }

    public interface RowHandler {
        void accept(ResultSet row) throws SQLException;
    }
}
