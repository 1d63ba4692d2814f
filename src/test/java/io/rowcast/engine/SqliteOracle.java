package io.rowcast.engine;

import io.rowcast.SubscriptionFailure;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQLite's cells, and what it leaves to chance. */
final class SqliteOracle implements JdbcDifferential.Oracle {

    private static final Pattern GROUPS = Pattern.compile("(?s).*(group by|distinct [a-z]+ from|sum\\(|avg\\().*");

    /** A new database in memory. */
    static Connection open(List<String> statements) throws SQLException {
        Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.executeUpdate(sql);
            }
        }
        return connection;
    }

    @Override
    public @Nullable Object cell(ResultSet row, int column) throws SQLException {
        Object cell = row.getObject(column);
        return cell instanceof Integer small ? Long.valueOf(small) : cell;
    }

    /** Any of a group's equal values may stand for it, and the last digits of a sum depend on the order of its terms. */
    @Override
    public boolean same(Query query, @Nullable Object engines, @Nullable Object databases) {
        if (Objects.deepEquals(engines, databases)) {
            return true;
        }
        if (!GROUPS.matcher(query.sql()).matches()) {
            return false;
        }
        if (engines instanceof String one && databases instanceof String other) {
            return one.stripTrailing().equalsIgnoreCase(other.stripTrailing());
        }
        return engines instanceof Number one
                && databases instanceof Number other
                && !(one instanceof Long && other instanceof Long)
                && Math.abs(one.doubleValue() - other.doubleValue())
                        <= 1e-14 * Math.min(Math.abs(one.doubleValue()), Math.abs(other.doubleValue()));
    }

    /** The engine evaluates what SQLite may skip, and holds no text that is not UTF-8. */
    @Override
    public boolean excuses(SubscriptionFailure failure) {
        return failure.message().contains("integer overflow")
                || failure.message().contains("not UTF-8");
    }
}
