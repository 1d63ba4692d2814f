package io.rowcast.spring.internal.setup;

import java.sql.Connection;
import java.sql.SQLException;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Opens connections to the application's database, outside its pool. Thread-safe. */
public interface Connections {

    /** The database's, as JDBC gives it. */
    String productName();

    Connection open() throws SQLException;

    /** Names a connection in the server's list of sessions, if it has one. */
    default void label(Connection connection, String name) throws SQLException {}

    /** Throws unless the database answers soon. The pool would wait long for one that is down. */
    default void probe() throws SQLException {
        open().close();
    }

    /** Cuts a connection from any thread, whatever it is doing. Nothing can be done about one that refuses. */
    static void cut(@Nullable Connection connection) {
        try {
            if (connection != null) {
                connection.abort(Runnable::run);
            }
        } catch (SQLException e) {
            LogFactory.getLog(Connections.class).debug("A connection could not be cut", e);
        }
    }
}
