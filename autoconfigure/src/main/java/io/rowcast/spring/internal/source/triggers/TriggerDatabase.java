package io.rowcast.spring.internal.source.triggers;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Login;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that differs between the databases that are captured by triggers, for one source. Thread-safe. */
interface TriggerDatabase {

    /** Refuses settings of the application's connections that capture would not work with. */
    void check(SqlSession pooled) throws SQLException;

    /** With auto-commit. */
    Connection connect(Login login) throws SQLException;

    /**
     * Readies the one connection that writes.
     *
     * @param lockTimeout the longest that it may hold up others while it waits for a lock
     */
    void prepareWriter(SqlSession writer, Duration lockTimeout) throws SQLException;

    /** Starts a transaction that will write, on a connection with auto-commit. */
    String beginSql();

    /** Whether it failed only because another transaction holds a lock. */
    boolean isBusy(SQLException failure);

    /** Has the writer's commits survive a power cut, if the database can be told so once. */
    default void commitDurably(SqlSession writer) throws SQLException {}

    /** Follows each such commit, if it cannot. */
    default void harden(SqlSession writer) throws SQLException {}

    /** Makes this the one instance that runs the source, unless another is. That ends with the session or the process. */
    boolean tryClaim(SqlSession writer) throws SQLException;

    void unclaim(SqlSession writer) throws SQLException;

    /** Mends what a crash may have left of the change table. Follows the claim. */
    default void repair(SqlSession writer) throws SQLException {}

    boolean isClaimed(SqlSession session) throws SQLException;

    /** One of the source's tables, as written in SQL. */
    String own(String role);

    boolean exists(SqlSession session, String role) throws SQLException;

    /** Creates the change table and its index, unless they exist. */
    void createChangeTable(SqlSession writer) throws SQLException;

    /** Refuses a table whose changes its triggers could not record. */
    RowImages images(SqlSession session, Table table) throws SQLException;

    /** Creates the table's triggers, and returns once nobody who has written without them can still commit. */
    void install(SqlSession writer, Table table, int id) throws SQLException;

    /** Has the triggers record the columns that have been added at the end, and miss no write meanwhile. */
    default void widen(SqlSession writer, Table table, int id) throws SQLException {}

    /** Drops the source's triggers, but for those of these tables. */
    void uninstall(SqlSession writer, Set<Integer> keptIds) throws SQLException;

    /** Lines that change when the table's triggers are dropped, or no longer fit it. The last are one for each column. */
    String shape(SqlSession session, Table table, int id) throws SQLException;

    /** While it stays the same, so does every shape. Null if the database has no such thing. */
    @Nullable
    String schemaVersion(SqlSession session) throws SQLException;

    /** Whether a table can be emptied without a trigger firing. */
    boolean truncatesUnseen();

    /** The same query, in a form that is never answered from a cache. */
    String uncached(String sql);
}
