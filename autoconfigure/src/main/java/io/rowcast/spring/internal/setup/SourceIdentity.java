package io.rowcast.spring.internal.setup;

import java.sql.SQLException;

/** What a position in the log belongs to. Its text is stored, so its form is for good. */
record SourceIdentity(String system, long database, long timeline, long publication) {

    /** A checkpoint's timeline lags behind a promotion, and the name of the current log file does not. */
    private static final String QUERY = """
            select system_identifier::text as system, d.oid::bigint as database,
                   left(pg_walfile_name(pg_current_wal_lsn()), 8) as timeline,
                   coalesce((select oid::bigint from pg_publication where pubname = ?), 0) as publication
            from pg_control_system(), pg_database d where datname = current_database()""";

    static SourceIdentity read(SqlSession session, String publication) throws SQLException {
        return session.first(
                        QUERY,
                        (row, number) -> new SourceIdentity(
                                row.getString("system"),
                                row.getLong("database"),
                                Long.parseLong(row.getString("timeline"), 16),
                                row.getLong("publication")),
                        publication)
                .orElseThrow();
    }

    String text() {
        return "postgresql/" + system + "/" + database + "/" + timeline + "/" + publication;
    }
}
