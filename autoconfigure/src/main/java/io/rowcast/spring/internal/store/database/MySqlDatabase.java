package io.rowcast.spring.internal.store.database;

import io.rowcast.spring.internal.setup.MySqlConnections;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;

/** A store in MySQL or MariaDB. */
public final class MySqlDatabase implements StoreDatabase {

    private static final String DEFAULT_SCHEMA = "rowcast_store";

    /** Their SQLSTATEs are too coarse. These are PostgreSQL's for the same errors. */
    private static final Map<Integer, String> STATES = Map.of(1048, "23502", 1062, "23505", 1205, "55P03");

    private static final Set<Integer> DENIALS = Set.of(1044, 1142);

    private final MySqlConnections connections;
    private final Duration timeout;
    private final boolean mariaDb;
    private final @Nullable String ownDatabase;

    public MySqlDatabase(MySqlConnections connections, Duration timeout) throws SQLException {
        this.connections = connections;
        this.timeout = timeout;
        try (SqlSession session = new SqlSession(open())) {
            this.mariaDb = MySqlConnections.isMariaDb(session);
            this.ownDatabase = session.connection().getCatalog();
        }
    }

    /** Null for any other database's failure. */
    static @Nullable String stateOf(SQLException failure) {
        return Set.of("23000", "HY000", "40001").contains(String.valueOf(failure.getSQLState()))
                ? STATES.get(failure.getErrorCode())
                : null;
    }

    @Override
    public String productName() {
        return "MySQL";
    }

    /** A schema is a database here, and an application seldom may create one. */
    @Override
    public String schema(String configured) {
        return configured.equals(DEFAULT_SCHEMA) && ownDatabase != null ? ownDatabase : configured;
    }

    @Override
    public String quote(String name) {
        return MySqlConnections.quote(name);
    }

    @Override
    public Map<String, Object> hibernateSettings() {
        return Map.of("jakarta.persistence.database-product-name", mariaDb ? "MariaDB" : "MySQL");
    }

    @Override
    public String schemaSetting() {
        return "hibernate.default_catalog";
    }

    @Override
    public Connection connect(Duration lockTimeout) throws SQLException {
        Connection connection = open();
        try {
            long seconds = Math.max(1, lockTimeout.toSeconds());
            // A commit's compare-and-set relies on a null being refused.
            new SqlSession(connection)
                    .execute("set sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', innodb_lock_wait_timeout = "
                            + seconds + ", lock_wait_timeout = " + seconds
                            + (mariaDb
                                    ? ", idle_write_transaction_timeout = " + Math.max(1, timeout.toSeconds())
                                    : ""));
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            connection.setAutoCommit(false);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    private Connection open() throws SQLException {
        return connections.open(timeout.plusSeconds(2));
    }

    @Override
    public boolean isAbsent() {
        return false;
    }

    @Override
    public @Nullable Set<String> tables(Connection connection, String schema) throws SQLException {
        SqlSession session = new SqlSession(connection);
        return session.returnsRows("select 1 from information_schema.schemata where schema_name = ?", schema)
                ? Set.copyOf(session.texts(
                        "select lower(table_name) from information_schema.tables where table_schema = ?", schema))
                : null;
    }

    /** The server shows no table on which there is no grant, and names any other that is missing when it is needed. */
    @Override
    public List<String> missingGrants(Connection connection, String schema, Collection<String> tables) {
        return List.of();
    }

    @Override
    public List<String> forAdministrator(List<String> statements, String schema, List<String> tables, String user) {
        return statements;
    }

    @Override
    public boolean isDenial(SQLException failure) {
        return DENIALS.contains(failure.getErrorCode());
    }

    @Override
    public void lockForMigration(Connection connection) {
        // DDL commits by itself. Each statement of a script may run twice.
    }

    /** Its sign turns when the same connection comes again, so that the row always changes. */
    @Override
    public String signature() {
        return ", moved_by = if(moved_by = connection_id(), -1, 1) * cast(connection_id() as signed)";
    }

    /** The server shows who holds a lock only with the right PROCESS, but anybody may read the uncommitted row. */
    @Override
    public void endLockHolders(Connection connection, String tableWhere, Object... binds) throws SQLException {
        SqlSession session = new SqlSession(connection);
        String sql = "select moved_by, subscription, next_sequence, next_index from " + tableWhere;
        RowMapper<List<Long>> move =
                (row, number) -> List.of(row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4));
        session.execute("set transaction isolation level read uncommitted");
        List<List<Long>> open = session.list(sql, move, binds);
        connection.commit();
        List<List<Long>> committed = session.list(sql, move, binds);
        // One that is no longer among them has passed to another claimant meanwhile.
        open.removeIf(one -> committed.contains(one)
                || committed.stream().noneMatch(other -> other.get(1).equals(one.get(1))));
        for (List<Long> one : open) {
            session.execute("kill " + Math.abs(one.get(0)));
        }
    }

    @Override
    public void begin(Connection connection, boolean snapshot, boolean writes) throws SQLException {
        if (snapshot) {
            new SqlSession(connection).execute("set transaction isolation level repeatable read");
        }
    }

    @Override
    public String placeholder(String type) {
        return "?";
    }

    @Override
    public String element(String index) {
        return "cast(json_extract(?, concat('$[', " + index + ", ']')) as signed)";
    }

    @Override
    public Object array(Long[] elements) {
        return Arrays.toString(elements);
    }

    @Override
    public void harden(Connection connection) {
        // The server's own settings decide, for the store as for the application's rows.
    }
}
