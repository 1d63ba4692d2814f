package io.rowcast.spring.internal.source.binlog;

import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.util.List;

/** One of the server's sessions, and for how many seconds it has been at its command. */
record ServerSession(long id, String host, String command, long seconds) {

    /** MySQL fails a query of {@code information_schema.processlist} while any statement has a four-byte character in it. */
    static List<ServerSession> seenBy(SqlSession session) throws SQLException {
        return session.list(
                "show processlist",
                (row, number) -> new ServerSession(
                        row.getLong("Id"), row.getString("Host"), row.getString("Command"), row.getLong("Time")));
    }
}
