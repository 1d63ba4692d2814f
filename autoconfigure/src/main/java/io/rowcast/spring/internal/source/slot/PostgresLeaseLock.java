package io.rowcast.spring.internal.source.slot;

import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.setup.postgres.DirectConnections;
import io.rowcast.spring.internal.source.LeaseLock;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.util.DigestUtils;

/**
 * The lease as advisory locks with two keys. The first is one of four that come from the source's name. Releases that run side
 * by side must agree on them, so they are for good.
 */
final class PostgresLeaseLock implements LeaseLock {

    /** Sessions with a lock of the first key. */
    private static final String LOCKS =
            "pg_catalog.pg_locks where locktype = 'advisory' and objsubid = 2 and granted and"
                    + " database = (select oid from pg_catalog.pg_database where datname = current_database()) and classid = ";

    private static final SecureRandom RANDOM = new SecureRandom();

    private final DirectConnections connections;
    private final int instance = RANDOM.nextInt(Integer.MAX_VALUE);

    /** The second key of the next two. */
    private final int source;

    private final int lease;

    /** Shared by those who wait for the lease. */
    private final int waiting;

    /** With the instance, on its session for the lease. */
    private final int member;

    /** With the instance, on each connection that has been admitted. */
    private final int admitted;

    PostgresLeaseLock(DirectConnections connections, String name) {
        ByteBuffer hash = ByteBuffer.wrap(DigestUtils.md5Digest(("rowcast." + name).getBytes(StandardCharsets.UTF_8)));
        this.connections = connections;
        this.lease = hash.getInt() & 0x7FFF_FFFC;
        this.source = hash.getInt() & Integer.MAX_VALUE;
        this.waiting = lease + 1;
        this.member = lease + 2;
        this.admitted = lease + 3;
    }

    @Override
    public Session connect(Duration silence) throws SQLException {
        Connection connection = connections.open(silence);
        try {
            SqlSession session = new SqlSession(connection);
            // A role that the login switches to may neither watch nor end the login's other sessions.
            session.execute("set role none");
            session.execute("select " + call("pg_advisory_lock_shared", member, instance));
            return new Locking(session);
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** In this order, a successor either finds the mark or is found. */
    @Override
    public void admit(Connection connection) throws SQLException {
        SqlSession session = new SqlSession(connection);
        session.execute("select " + call("pg_advisory_lock_shared", admitted, instance));
        if (session.returnsRows(sessions(lease, source) + " except " + sessions(member, instance))) {
            throw LeaseLock.superseded();
        }
    }

    private static String call(String function, int first, int second) {
        return "pg_catalog." + function + "(" + first + ", " + second + ")";
    }

    private static String sessions(int first, int second) {
        return "select pid from " + LOCKS + first + " and objid = " + second;
    }

    private final class Locking implements Session {

        private final SqlSession session;
        private boolean isWaiting;

        Locking(SqlSession session) {
            this.session = session;
        }

        @Override
        public boolean tryTake() throws SQLException {
            boolean taken = session.returnsRows("select 1 where " + call("pg_try_advisory_lock", lease, source));
            if (taken == isWaiting) {
                session.execute("select "
                        + call(taken ? "pg_advisory_unlock_shared" : "pg_advisory_lock_shared", waiting, source));
                isWaiting = !taken;
            }
            if (taken) {
                session.execute("select pg_catalog.pg_terminate_backend(pid) from " + LOCKS + admitted
                        + " and objid <> " + instance + " and pid in"
                        + " (select pid from pg_catalog.pg_stat_activity where usename = session_user)");
            }
            return taken;
        }

        /** Without pg_locks, which briefly stops all locking in the server. */
        @Override
        public boolean isFollowed() throws SQLException {
            return !session.returnsRows("select 1 where " + call("pg_try_advisory_xact_lock", waiting, source));
        }

        @Override
        public @Nullable Holder holder() throws SQLException {
            return session.first(
                            "select pid, host(client_addr), pid in (" + sessions(member, instance) + "),"
                                    + " (1000 * extract(epoch from clock_timestamp() - state_change))::bigint"
                                    + " from pg_catalog.pg_stat_activity where pid in (" + sessions(lease, source)
                                    + ")",
                            (row, number) -> new Holder(
                                    row.getLong(1),
                                    row.getString(2),
                                    row.getBoolean(3),
                                    Duration.ofMillis(row.getLong(4))))
                    .orElse(null);
        }

        @Override
        public void depose(Holder holder) throws SQLException {
            session.execute("select pg_catalog.pg_terminate_backend(pid) from (" + sessions(lease, source)
                    + ") holders where pid = " + holder.session());
        }

        /** The server would free its locks a moment later. */
        @Override
        public void close() throws SQLException {
            try (session) {
                session.execute("select pg_catalog.pg_advisory_unlock_all()");
            }
        }
    }
}
