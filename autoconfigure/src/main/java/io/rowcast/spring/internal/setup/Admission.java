package io.rowcast.spring.internal.setup;

import java.sql.Connection;
import java.sql.SQLException;

/** A step that each new connection takes before it is used. */
public interface Admission {

    Admission OPEN = connection -> {};

    void admit(Connection connection) throws SQLException;

    /** Closes one that is refused. */
    default Connection admitted(Connection connection) throws SQLException {
        try {
            admit(connection);
            return connection;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }
}
