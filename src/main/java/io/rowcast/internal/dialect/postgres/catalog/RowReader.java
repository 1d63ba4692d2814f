package io.rowcast.internal.dialect.postgres.catalog;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Makes a value of the row that a result is at. */
public interface RowReader<T> {

    T read(ResultSet row) throws SQLException;

    /** Runs a query whose parameters are set, and reads all its rows. */
    default List<T> all(PreparedStatement query) throws SQLException {
        List<T> all = new ArrayList<>();
        try (ResultSet rows = query.executeQuery()) {
            while (rows.next()) {
                all.add(read(rows));
            }
        }
        return all;
    }
}
