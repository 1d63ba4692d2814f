package io.rowcast.spring.internal.source.binlog;

import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;

/** The connection that holds the source's lock, once capture runs. Thread-safe. */
final class Control {

    private final SqlSession session;
    private final LogFiles log;
    private final Beats beats;

    Control(SqlSession session, LogFiles log, Beats beats) {
        this.session = session;
        this.log = log;
        this.beats = beats;
    }

    /** From now on it is used every few seconds, so the server may free the lock of an instance that has gone silent. */
    synchronized void expectUse() throws SQLException {
        session.execute("set wait_timeout = 60");
    }

    /** Debezium does not notice that the server has ended its stream. A user is shown its own. */
    synchronized void requireReader() throws SQLException {
        if (ServerSession.seenBy(session).stream()
                .noneMatch(other -> other.command().startsWith("Binlog Dump"))) {
            throw new SQLException("the server has ended the stream of its binary log");
        }
    }

    synchronized long end() throws SQLException {
        return log.status().end();
    }

    synchronized void nudge() throws SQLException {
        if (!beats.beat(session)) {
            throw new SQLException("The source's row in " + Beats.TABLE + " is gone");
        }
    }
}
