package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a position in the log belongs to. Its text is stored, so its form is for good. */
record SourceIdentity(String system, long database, long timeline, long publication) {

    private static final Pattern TEXT = Pattern.compile("postgresql/(-?\\d+)/(\\d{1,10})/(\\d{1,10})/(\\d{1,10})");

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

    /** A text that this version did not write stands for a server that does not exist. */
    static SourceIdentity parse(String text) {
        Matcher parts = TEXT.matcher(text);
        return parts.matches()
                ? new SourceIdentity(
                        parts.group(1),
                        Long.parseLong(parts.group(2)),
                        Long.parseLong(parts.group(3)),
                        Long.parseLong(parts.group(4)))
                : new SourceIdentity(text, 0, 0, 0);
    }

    String text() {
        return "postgresql/" + system + "/" + database + "/" + timeline + "/" + publication;
    }
}
