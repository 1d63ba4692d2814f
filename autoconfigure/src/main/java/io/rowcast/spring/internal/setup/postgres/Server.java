package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.util.List;

/** What set-up needs to know of the server, the database and the role that the application logs in as. */
record Server(
        int majorVersion,
        String walLevel,
        boolean standby,
        String database,
        String role,
        boolean mayReplicate,
        boolean mayPublish) {

    private static final int OLDEST_VERSION = 14;

    // Amazon RDS grants replication through a role instead of the attribute.
    private static final String QUERY = """
            select current_setting('server_version_num')::int / 10000 as version,
                   current_setting('wal_level') as wal_level, pg_is_in_recovery() as standby,
                   current_database() as database, rolname as role,
                   rolsuper or rolreplication or exists (
                       select from pg_roles g where g.rolname = 'rds_replication' and pg_has_role(g.oid, 'member'))
                       as may_replicate,
                   has_database_privilege(current_database(), 'create') as may_publish
            from pg_roles where rolname = current_user""";

    static Server read(SqlSession session) throws SQLException {
        return session.first(
                        QUERY,
                        (row, number) -> new Server(
                                row.getInt("version"),
                                row.getString("wal_level"),
                                row.getBoolean("standby"),
                                row.getString("database"),
                                row.getString("role"),
                                row.getBoolean("may_replicate"),
                                row.getBoolean("may_publish")))
                .orElseThrow();
    }

    /** From version 18 it can send stored generated columns, and refuses writes if a full identity leaves one out. */
    boolean publishesGeneratedColumns() {
        return majorVersion >= 18;
    }

    void requireLogicalDecoding() {
        if (majorVersion < OLDEST_VERSION) {
            throw new SetupException(
                    "The server is PostgreSQL " + majorVersion + ", and Rowcast needs " + OLDEST_VERSION + " or later.",
                    "Upgrade the server, or set rowcast.enabled=false.");
        }
        if (standby) {
            throw new SetupException(
                    "The server is a standby, and Rowcast captures changes only from a primary.",
                    "Point spring.datasource.url at the primary, or set rowcast.enabled=false.");
        }
        if (!walLevel.equals("logical")) {
            throw SetupException.withSql(
                    "PostgreSQL's wal_level is " + walLevel + ", so its log does not say which rows changed.",
                    "Set wal_level to logical, in the server's configuration or as a superuser, and restart PostgreSQL:",
                    List.of("ALTER SYSTEM SET wal_level = logical"));
        }
    }
}
