package io.rowcast.spring.internal.source.binlog;

import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.source.CaptureException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the server says of its binary log. */
public final class LogFiles {

    private static final int SYNTAX_ERROR = 1064;
    private static final int LACKS_PRIVILEGE = 1227;
    private static final int NO_EVENT_THERE = 1220;

    private final SqlSession session;
    private String statusQuery = "show binary log status";

    LogFiles(SqlSession session) {
        this.session = session;
    }

    public static long position(String file, long offset) {
        if (offset >>> Integer.SIZE != 0) {
            throw new CaptureException("A file of the binary log is larger than 4 GiB");
        }
        return Long.parseLong(file.substring(file.lastIndexOf('.') + 1)) << Integer.SIZE | offset;
    }

    static long fileOf(long position) {
        return position >>> Integer.SIZE;
    }

    static long offsetOf(long position) {
        return Integer.toUnsignedLong((int) position);
    }

    /** Where the log ends, and which databases it takes. */
    Status status() throws SQLException {
        try {
            return session.list(
                            statusQuery,
                            (row, number) -> new Status(
                                    position(row.getString(1), row.getLong(2)),
                                    names(row.getString(3)),
                                    names(row.getString(4))))
                    .get(0);
        } catch (SQLException e) {
            if (e.getErrorCode() == SYNTAX_ERROR && !statusQuery.contains("master")) {
                // Its name in MariaDB, and before MySQL 8.2.
                statusQuery = "show master status";
                return status();
            }
            throw explained(e);
        }
    }

    /** The name of the file that a place is in; empty if the server no longer has it, or it ends before. */
    Optional<String> fileWith(long place) throws SQLException {
        return session.list("show binary logs", (row, number) -> Map.entry(row.getString(1), row.getLong(2))).stream()
                .filter(file ->
                        fileOf(position(file.getKey(), 0)) == fileOf(place) && file.getValue() >= offsetOf(place))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** False if the file was written anew, and the offset is in the middle of an event. */
    boolean hasEventAt(String file, long offset) throws SQLException {
        try {
            session.texts("show binlog events in '" + file.replace("'", "''") + "' from " + offset + " limit 1");
            return true;
        } catch (SQLException e) {
            if (e.getErrorCode() == NO_EVENT_THERE) {
                return false;
            }
            throw explained(e);
        }
    }

    private static SQLException explained(SQLException failure) {
        if (failure.getErrorCode() == LACKS_PRIVILEGE) {
            throw new SetupException(
                    "The application's user may not read the binary log.",
                    "Have an administrator run: grant replication slave, replication client on *.* to that user.",
                    failure);
        }
        return failure;
    }

    private static List<String> names(@Nullable String list) {
        return list == null || list.isEmpty() ? List.of() : List.of(list.split(",", -1));
    }

    record Status(long end, List<String> only, List<String> ignored) {

        boolean logs(String database) {
            return only.isEmpty() ? !ignored.contains(database) : only.contains(database);
        }
    }
}
