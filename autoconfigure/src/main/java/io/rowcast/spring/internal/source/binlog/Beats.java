package io.rowcast.spring.internal.source.binlog;

import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;

/**
 * A source's row in Rowcast's own table, and its lock. The server logs no empty transaction, so a nudge updates that row. Its
 * token tells this database from another of the same name.
 */
public final class Beats {

    public static final String TABLE = "rowcast_beat";

    private static final String CREATE = "create table if not exists " + TABLE
            + " (source varchar(63) primary key, token char(36) not null, beats bigint not null) engine = InnoDB";

    /** Locks belong to the whole server, and their names have at most 64 characters. */
    private static final String LOCK = "concat('rowcast.', left(sha2(concat(database(), '.', ?), 224), 48))";

    private static final int DENIED = 1142;

    private final String source;

    Beats(String source) {
        this.source = source;
    }

    boolean isAbandoned(SqlSession session) throws SQLException {
        return exists(session)
                && session.returnsRows(
                        "select 1 from " + TABLE + " where source = ? and is_free_lock(" + LOCK + ")", source, source);
    }

    /** It is held until the session ends. */
    boolean tryLock(SqlSession session) throws SQLException {
        return session.texts("select get_lock(" + LOCK + ", 0)", source).contains("1");
    }

    /** Creates what is missing, and returns the token. */
    String prepare(SqlSession session, boolean mayRunDdl) throws SQLException {
        if (!exists(session) && !(mayRunDdl && create(session))) {
            throw SetupException.withSql(
                    "Rowcast needs the table " + TABLE + ", and "
                            + (mayRunDdl ? "may not create it." : "rowcast.source.setup is verify."),
                    "Have an administrator run:",
                    List.of(CREATE));
        }
        session.update(
                "insert into " + TABLE + " values (?, ?, 0) on duplicate key update beats = beats",
                source,
                UUID.randomUUID().toString());
        return session.texts("select token from " + TABLE + " where source = ?", source)
                .get(0);
    }

    /** False if the row is gone. */
    boolean beat(SqlSession session) throws SQLException {
        return session.update("update " + TABLE + " set beats = beats + 1 where source = ?", source) > 0;
    }

    void remove(SqlSession session) throws SQLException {
        session.update("delete from " + TABLE + " where source = ?", source);
    }

    private static boolean create(SqlSession session) throws SQLException {
        try {
            session.execute(CREATE);
            return true;
        } catch (SQLException e) {
            if (e.getErrorCode() != DENIED) {
                throw e;
            }
            return false;
        }
    }

    private static boolean exists(SqlSession session) throws SQLException {
        return session.returnsRows(
                "select 1 from information_schema.tables where table_schema = database() and table_name = ?", TABLE);
    }
}
