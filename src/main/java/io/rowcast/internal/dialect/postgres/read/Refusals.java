package io.rowcast.internal.dialect.postgres.read;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Turns the server's errors into Rowcast's. The cause is dropped, because its message may hold a row's values. */
final class Refusals {

    private static final int MAX_MESSAGE = 500;

    /** The connection broke, or the server is going away, or it is not the query's fault. */
    private static final Pattern CONNECTION_FAULT = Pattern.compile("|08...|57P0.|25P03|25P04");

    /** Their messages name objects and limits, and never a value. */
    private static final Set<String> WITHOUT_VALUES = Set.of("25", "40", "53", "55", "57");

    private static final Pattern READING_BIND =
            Pattern.compile("^(unnamed portal|portal \"\\w+\") parameter \\$", Pattern.MULTILINE);

    private static final String QUOTES = "\"«»„“”";
    private static final Pattern QUOTED = Pattern.compile("[" + QUOTES + "].*[" + QUOTES + "]", Pattern.DOTALL);
    private static final Pattern AFTER_COLON = Pattern.compile(": .*", Pattern.DOTALL);
    private static final Pattern NUMBER = Pattern.compile("(?<![\\p{L}\\d])-?\\d[^\\s,)]*");

    private Refusals() {}

    /**
     * The refusal that an error stands for.
     *
     * @param running whether rows may have been read
     * @throws SQLException the same error, if it is a fault of the connection
     */
    static RowcastException of(SQLException error, boolean running) throws SQLException {
        String state = Objects.toString(error.getSQLState(), "");
        if (state.length() != 5 || CONNECTION_FAULT.matcher(state).matches()) {
            throw error;
        }
        Driver.ServerError server = Driver.serverError(error);
        boolean aboutRows = running
                && !server.located()
                && !READING_BIND.matcher(server.context()).find();
        String message = aboutRows ? withoutValues(state, server.message()) : server.message();
        if (message.length() > MAX_MESSAGE) {
            message = message.substring(0, MAX_MESSAGE) + "...";
        }
        return code(state, aboutRows).exception(message + remedy(state, message));
    }

    private static ErrorCode code(String state, boolean aboutRows) {
        return switch (state) {
            case "57014", "55P03" -> ErrorCode.READ_TIMEOUT;
            case "42P01", "3F000" -> ErrorCode.UNKNOWN_TABLE;
            case "42703" -> ErrorCode.UNKNOWN_COLUMN;
            case "42883", "42804", "42846", "42725", "42704", "42P08", "42P18", "42P21", "42P22" ->
                ErrorCode.TYPE_MISMATCH;
            case "42501" -> ErrorCode.READ_FAILED;
            case "25006" -> ErrorCode.INVALID_SQL;
            default ->
                switch (state.substring(0, 2)) {
                    case "21", "22", "23", "P0" -> aboutRows ? ErrorCode.EVALUATION_FAILED : ErrorCode.INVALID_VALUE;
                    case "0A" -> aboutRows ? ErrorCode.EVALUATION_FAILED : ErrorCode.INVALID_SQL;
                    case "42" -> ErrorCode.INVALID_SQL;
                    case "54" -> aboutRows ? ErrorCode.EVALUATION_FAILED : ErrorCode.LIMIT_EXCEEDED;
                    default -> ErrorCode.READ_FAILED;
                };
        };
    }

    private static String withoutValues(String state, String message) {
        if (state.startsWith("P0")) {
            return "a function raised the error " + state + ", whose text is in the database's log";
        }
        if (state.equals("42501") || WITHOUT_VALUES.contains(state.substring(0, 2))) {
            return message;
        }
        String unquoted = QUOTED.matcher(message).replaceAll("...");
        return NUMBER.matcher(AFTER_COLON.matcher(unquoted).replaceAll("")).replaceAll("...");
    }

    private static String remedy(String state, String message) {
        if (state.equals("42501") && message.contains("to set role")) {
            return ". Rowcast reads as each caller, so grant that role to its own";
        }
        if (state.equals("42501") && message.contains("row-level security")) {
            return ". Changes are captured for every row, so read as a role that has BYPASSRLS, or as the table's"
                    + " owner without FORCE ROW LEVEL SECURITY";
        }
        return switch (state) {
            case "25006" -> ". A subscription only reads";
            case "55P03" -> ". Another session holds an exclusive lock on a table that the query reads";
            default -> "";
        };
    }
}
