package io.rowcast.internal.dialect.mysql.read;

import io.rowcast.internal.dialect.common.TextRows;
import io.rowcast.internal.dialect.mysql.value.Names;
import io.rowcast.internal.error.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the place in the binary log as of which a transaction reads. It takes no lock. */
final class Binlog {

    static final String BEGIN = "start transaction with consistent snapshot, read only";
    private static final int ATTEMPTS = 20;
    private static final int SYNTAX_ERROR = 1064;

    private final Connection connection;
    private final boolean mariaDb;
    private String statusQuery;

    Binlog(Connection connection, boolean mariaDb) {
        this.connection = connection;
        this.mariaDb = mariaDb;
        this.statusQuery = mariaDb ? "show master status" : "show binary log status";
    }

    /** Where the log ends. */
    String end() throws SQLException {
        List<List<String>> status;
        try {
            status = TextRows.of(connection, statusQuery);
        } catch (SQLException e) {
            if (e.getErrorCode() != SYNTAX_ERROR) {
                throw e;
            }
            // Its name before MySQL 8.2.
            statusQuery = "show master status";
            status = TextRows.of(connection, statusQuery);
        }
        return status.isEmpty()
                ? position("", "")
                : position(status.get(0).get(0), status.get(0).get(1));
    }

    /**
     * Starts a transaction that sees all that is in the log up to a position, and nothing else.
     *
     * <p>MariaDB tells that position. MySQL writes a transaction to the log before it makes it visible, so there it is known
     * only if none was between those steps, and none was logged while the snapshot was taken.
     *
     * @return null if commits left no such pause
     */
    @Nullable
    String begin() throws SQLException {
        if (mariaDb) {
            TextRows.of(connection, BEGIN);
            Map<String, String> status = new HashMap<>();
            TextRows.of(connection, "show session status like 'binlog_snapshot_%'")
                    .forEach(variable -> status.put(Names.lower(variable.get(0)), variable.get(1)));
            return position(
                    status.getOrDefault("binlog_snapshot_file", ""),
                    status.getOrDefault("binlog_snapshot_position", ""));
        }
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            String before = end();
            if (!isCommitting()) {
                TextRows.of(connection, BEGIN);
                if (end().equals(before)) {
                    return before;
                }
                TextRows.of(connection, "rollback");
            }
        }
        return null;
    }

    /** A transaction owns its GTID, or counts as anonymous, from before it is logged until after it is visible. */
    private boolean isCommitting() throws SQLException {
        return !TextRows.column(connection, "select @@global.gtid_owned").get(0).isEmpty()
                || !TextRows.of(connection, "show global status like 'Ongoing_anonymous_transaction_count'")
                        .get(0)
                        .get(1)
                        .equals("0");
    }

    /** The file's number and the offset, as the engine writes a position. */
    private static String position(String file, String offset) {
        if (file.isEmpty()) {
            throw ErrorCode.UNSUPPORTED_DATABASE.exception("the server writes no binary log. Start it with log_bin");
        }
        return "%X/%X".formatted(Long.parseLong(file.substring(file.lastIndexOf('.') + 1)), Long.parseLong(offset));
    }
}
