package io.rowcast.spring.internal.source.binlog;

import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.MySqlConnections;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The definitions of all tables in a database, as of one place in the log.
 *
 * @param position between two transactions
 */
record SchemaBase(long position, List<History.Entry> statements) {

    /** Another instance that starts at the same time may be creating the store's tables, one by one. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(50);

    /** The table has been dropped meanwhile, or the user may not read it. */
    private static final Set<Integer> NOT_SHOWN = Set.of(1146, 1142);

    /** DDL holds a table's lock until it is logged, so definitions that are the same before and after are those at that place. */
    static SchemaBase read(SqlSession session, LogFiles log, String database)
            throws SQLException, InterruptedException {
        Deadline deadline = Deadline.after(PATIENCE);
        List<String> before = statements(session, database);
        do {
            long end = log.status().end();
            List<String> after = statements(session, database);
            if (after.equals(before)) {
                return new SchemaBase(
                        end,
                        after.stream()
                                .map(sql -> new History.Entry(end, database, sql))
                                .toList());
            }
            before = after;
        } while (deadline.pause(BETWEEN_LOOKS));
        throw new SetupException(
                "The schema kept changing while Rowcast was starting.", "Start again once the migration is over.");
    }

    private static List<String> statements(SqlSession session, String database) throws SQLException {
        // A table that is created later may take its character set from either.
        List<String> statements = new ArrayList<>(List.of(
                "SET character_set_server = "
                        + session.texts("select @@global.character_set_server").get(0),
                "CREATE DATABASE " + MySqlConnections.quote(database) + " CHARACTER SET "
                        + session.texts("select default_character_set_name from information_schema.schemata"
                                        + " where schema_name = database()")
                                .get(0)));
        for (String table : session.texts("select table_name from information_schema.tables"
                + " where table_schema = database() and table_type not in ('VIEW', 'SEQUENCE') order by 1")) {
            definition(session, MySqlConnections.quote(table)).ifPresent(statements::add);
        }
        return statements;
    }

    private static Optional<String> definition(SqlSession session, String table) throws SQLException {
        try {
            // The counter moves with each insert.
            return session.first(
                    "show create table " + table,
                    (row, number) -> row.getString(2).replaceFirst("(\\n\\) ENGINE=\\w+) AUTO_INCREMENT=\\d+", "$1"));
        } catch (SQLException e) {
            if (NOT_SHOWN.contains(e.getErrorCode())) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
