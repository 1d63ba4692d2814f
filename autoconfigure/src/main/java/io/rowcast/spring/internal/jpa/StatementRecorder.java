package io.rowcast.spring.internal.jpa;

import io.rowcast.engine.Query;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A connection that runs nothing. It notes the SQL and binds of one statement, and answers it with no rows. */
final class StatementRecorder {

    private final Driver driver;
    private final Map<Integer, @Nullable Object> binds = new TreeMap<>();
    private @Nullable String sql;

    StatementRecorder(Driver driver) {
        this.driver = driver;
    }

    Connection connection() {
        return JdbcStub.of(Connection.class, (method, arguments) -> switch (method) {
            case "prepareStatement" -> prepare(String.valueOf(arguments[0]));
            case "createArrayOf" -> JdbcStub.array((Object[]) Objects.requireNonNull(arguments[1]));
            case "getAutoCommit" -> true;
            case "isClosed" -> false;
            case "getWarnings", "clearWarnings" -> null;
            default -> throw JdbcStub.unsupported(method);
        });
    }

    Query recorded() {
        return Query.of(
                Objects.requireNonNull(sql, "Hibernate prepared no statement"),
                binds.values().toArray());
    }

    private PreparedStatement prepare(String text) throws SQLException {
        if (sql != null) {
            throw new SQLException("Hibernate needs more than one statement for the query");
        }
        sql = text;
        return JdbcStub.of(PreparedStatement.class, (method, arguments) -> switch (method) {
            case "executeQuery" -> noRows();
            case "getMaxRows", "getQueryTimeout", "getFetchSize" -> 0;
            case "isClosed" -> false;
            case "close", "getWarnings", "clearWarnings", "setFetchSize", "setQueryTimeout" -> null;
            default -> {
                if (!method.startsWith("set") || arguments.length < 2 || !(arguments[0] instanceof Integer position)) {
                    throw JdbcStub.unsupported(method);
                }
                Object value = method.equals("setNull") ? null : arguments[1];
                binds.put(position, driver.sent(value, DriverValues.calendar(arguments)));
                yield null;
            }
        });
    }

    private static ResultSet noRows() {
        return JdbcStub.of(ResultSet.class, (method, arguments) -> switch (method) {
            case "next", "isClosed" -> false;
            case "close", "getStatement" -> null;
            default -> throw JdbcStub.unsupported(method);
        });
    }
}
