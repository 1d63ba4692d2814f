package io.rowcast.internal.dialect.mysql.read;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;

/** Turns the server's errors into Rowcast's. The cause is dropped, because its message may hold a row's values. */
final class Refusals {

    private static final int MAX_MESSAGE = 500;
    private static final Set<Integer> TIMEOUTS = Set.of(1205, 1317, 1969, 3024);

    /** The server is going away, or has ended the session. */
    private static final Set<Integer> ENDINGS = Set.of(1053, 1927, 4031);

    private static final Set<Integer> DENIALS = Set.of(1044, 1142, 1143, 1227, 1345, 1370);

    private Refusals() {}

    /**
     * @param running whether rows may have been read
     * @throws SQLException the same error, if it is a fault of the connection
     */
    static RowcastException of(SQLException error, boolean running) throws SQLException {
        int number = error.getErrorCode();
        String state = Objects.toString(error.getSQLState(), "");
        if (number <= 0 || state.startsWith("08") || ENDINGS.contains(number)) {
            throw error;
        }
        if (TIMEOUTS.contains(number)) {
            return ErrorCode.READ_TIMEOUT.exception("the query ran, or waited for a lock, for longer than it may");
        }
        String message = Objects.toString(error.getMessage(), "").replaceFirst("^\\(conn=\\d+\\) ", "");
        String shown = message.length() > MAX_MESSAGE ? message.substring(0, MAX_MESSAGE) + "..." : message;
        ErrorCode code = switch (number) {
            case 1146, 1049, 1051, 1109 -> ErrorCode.UNKNOWN_TABLE;
            case 1054 -> ErrorCode.UNKNOWN_COLUMN;
            case 1253, 1267, 1270, 1271, 1273, 1241 -> ErrorCode.TYPE_MISMATCH;
            case 1052, 1064 -> ErrorCode.INVALID_SQL;
            default -> DENIALS.contains(number) ? ErrorCode.READ_FAILED : running ? null : ErrorCode.INVALID_SQL;
        };
        if (code != null) {
            return code.exception(shown);
        }
        boolean ofRow = state.startsWith("2") || state.startsWith("45");
        return (ofRow ? ErrorCode.EVALUATION_FAILED : ErrorCode.READ_FAILED)
                .exception("the server raised its error " + number
                        + (state.equals("22003") ? ": a value is out of range" : ""));
    }
}
