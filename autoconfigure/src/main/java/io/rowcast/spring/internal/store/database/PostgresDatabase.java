package io.rowcast.spring.internal.store.database;

import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.setup.postgres.DirectConnections;
import io.rowcast.spring.internal.setup.postgres.SynchronousStandbys;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.jdbc.AutoSave;

/** A store in PostgreSQL. */
public final class PostgresDatabase implements StoreDatabase {

    /** "rowcast", and 1 for the store. */
    private static final long MIGRATION_LOCK = 0x726F_7763_6173_7401L;

    /** The driver waits for answers by itself somewhat above this many statements. */
    private static final int MOST_PIPELINED = 200;

    private static final String SETTINGS = """
            select pg_catalog.set_config(name, wanted, false)
            from (values ('synchronous_commit', ?), ('statement_timeout', ?), ('lock_timeout', ?),
                    ('idle_in_transaction_session_timeout', ?), ('idle_session_timeout', '0'),
                    ('transaction_timeout', '0'), ('default_transaction_isolation', 'read committed'), ('jit', 'off'),
                    ('enable_seqscan', 'off'), ('enable_bitmapscan', 'off'))
                as settings (name, wanted)
            where pg_catalog.current_setting(name, true) is not null""";

    /** A commit goes on waiting, with its locks, after its client has left. One with a healthy standby waits only briefly. */
    private static final String AWAITED_STANDBYS = """
            select pg_catalog.current_setting('synchronous_standby_names') from pg_catalog.pg_stat_activity
            where wait_event = 'SyncRep' and datname = current_database()
                and application_name = pg_catalog.current_setting('application_name')
                and query_start < now() - interval '1 second'""";

    private static final Duration DIAGNOSIS_TIMEOUT = Duration.ofSeconds(2);

    private final DirectConnections connections;
    private final Duration timeout;

    public PostgresDatabase(DirectConnections connections, Duration timeout) {
        this.connections = connections;
        this.timeout = timeout;
    }

    @Override
    public String productName() {
        return "PostgreSQL";
    }

    @Override
    public Connection connect(Duration lockTimeout) throws SQLException {
        Connection connection = open(connections);
        try {
            connection.unwrap(PGConnection.class).setAutosave(AutoSave.NEVER);
            // If Rowcast were the standby, a commit would wait for a release that waits for the commit.
            SqlSession session = new SqlSession(connection);
            boolean waitsForItself = SynchronousStandbys.read(session).includeRowcast();
            // Where the application's commits do not wait for a standby, its absence must not stop the store either.
            boolean staysLocal = session.texts("show synchronous_commit").contains("local");
            // Scans are off because these tables are queues: a plan made while one is empty must suit it when it is
            // full.
            try (PreparedStatement statement = connection.prepareStatement(SETTINGS)) {
                statement.setString(1, waitsForItself || staysLocal ? "local" : "on");
                statement.setString(2, Long.toString(timeout.toMillis()));
                statement.setString(3, Long.toString(lockTimeout.toMillis()));
                statement.setString(4, Long.toString(timeout.toMillis()));
                statement.execute();
            }
            connection.setAutoCommit(false);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    private Connection open(DirectConnections target) throws SQLException {
        // Later than the server's own time-out, whose message says more.
        return target.open(timeout.plusSeconds(2));
    }

    /** Whether those connections lead to this very database, by whatever address. */
    public boolean isAt(DirectConnections others) throws SQLException {
        return identity(connections).equals(identity(others));
    }

    private List<String> identity(DirectConnections target) throws SQLException {
        try (Connection connection = open(target)) {
            return new SqlSession(connection)
                    .texts("select extract(epoch from pg_postmaster_start_time()) || current_database()");
        }
    }

    @Override
    public boolean isAbsent() {
        return false;
    }

    @Override
    public @Nullable Set<String> tables(Connection connection, String schema) throws SQLException {
        List<String> names = new SqlSession(connection).texts("""
                select coalesce(relname, '') from pg_catalog.pg_namespace n
                left join pg_catalog.pg_class on relnamespace = n.oid and relkind = 'r'
                where nspname = ?""", schema);
        return names.isEmpty() ? null : Set.copyOf(names);
    }

    @Override
    public List<String> missingGrants(Connection connection, String schema, Collection<String> tables)
            throws SQLException {
        return new SqlSession(connection).texts("""
                select format('grant usage on schema %I to %I', nspname, current_user)
                from pg_catalog.pg_namespace where nspname = ? and not has_schema_privilege(oid, 'usage')
                union all
                select format('grant select, insert, update, delete on %I.%I to %I', nspname, name, current_user)
                from pg_catalog.pg_namespace n
                cross join unnest(cast(? as text[])) as name
                left join pg_catalog.pg_class c on relnamespace = n.oid and relname = name
                where nspname = ? and not (has_table_privilege(c.oid, 'select') and has_table_privilege(c.oid, 'insert')
                    and has_table_privilege(c.oid, 'update') and has_table_privilege(c.oid, 'delete'))
                """, schema, tables.toArray(String[]::new), schema);
    }

    @Override
    public void lockForMigration(Connection connection) throws SQLException {
        new SqlSession(connection).texts("select 'locked' from pg_catalog.pg_advisory_xact_lock(?)", MIGRATION_LOCK);
    }

    @Override
    public void endLockHolders(Connection connection, String tableWhere, Object... binds) throws SQLException {
        new SqlSession(connection)
                .texts(
                        "select pg_catalog.pg_terminate_backend(pid) from pg_catalog.pg_stat_activity"
                                + " where backend_xid in (select xmax from " + tableWhere + ")",
                        binds);
    }

    @Override
    public void begin(Connection connection, boolean snapshot, boolean writes) throws SQLException {
        if (snapshot) {
            try (Statement statement = connection.createStatement()) {
                // It holds no lock that a commit or a claim needs, and its reader may take its time.
                statement.execute("set transaction isolation level repeatable read;"
                        + " set local idle_in_transaction_session_timeout = 0");
            }
        }
    }

    @Override
    public int write(Connection connection, List<Write> writes, boolean last) throws SQLException {
        if (writes.stream().mapToInt(write -> write.rows().size()).sum() > MOST_PIPELINED) {
            return Write.inBatches(connection, writes);
        }
        // The driver sends BEGIN and all of these at once, and the server skips what follows a failure.
        StringJoiner sql = new StringJoiner(";");
        writes.forEach(write -> write.rows().forEach(row -> sql.add(write.sql())));
        if (last) {
            sql.add("commit");
        }
        try (PreparedStatement statement = connection.prepareStatement(sql.toString())) {
            int bound = 0;
            for (Write write : writes) {
                for (Object[] row : write.rows()) {
                    bound = Write.bind(statement, bound, row);
                }
            }
            statement.execute();
            return statement.getUpdateCount();
        }
    }

    @Override
    public void harden(Connection connection) {
        // COMMIT has waited for the log.
    }

    @Override
    public StoreException explain(StoreException failure) {
        if (!Failures.isTimeout(failure)) {
            return failure;
        }
        try (Connection connection = connections.open(DIAGNOSIS_TIMEOUT)) {
            List<String> standbys = new SqlSession(connection).texts(AWAITED_STANDBYS);
            return standbys.isEmpty() ? failure : Failures.standbyAbsent(standbys.get(0), failure);
        } catch (SQLException unreachable) {
            return failure;
        }
    }
}
