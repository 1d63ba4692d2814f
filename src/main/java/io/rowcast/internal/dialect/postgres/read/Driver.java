package io.rowcast.internal.dialect.postgres.read;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What JDBC does not offer of pgjdbc. The core does not depend on the driver, so this goes by reflection. */
final class Driver {

    /**
     * An error without its detail, which may show whole rows.
     *
     * @param located whether it points into the query's text, and so was raised before any row was read
     * @param context what the server was doing
     */
    record ServerError(String message, boolean located, String context) {}

    private Driver() {}

    /** A statement whose binds have no type, and whose cells arrive as the server's own text. */
    static PreparedStatement prepare(Connection connection, String sql, List<@Nullable String> binds)
            throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        try {
            // Once the driver keeps a statement on the server, it takes cells in binary and prints them its own way.
            Class<?> own = Class.forName(
                    "org.postgresql.PGStatement",
                    false,
                    connection.unwrap(Connection.class).getClass().getClassLoader());
            own.getMethod("setPrepareThreshold", int.class).invoke(statement.unwrap(own), 0);
            for (int i = 0; i < binds.size(); i++) {
                statement.setObject(i + 1, binds.get(i), Types.OTHER);
            }
            return statement;
        } catch (ReflectiveOperationException | SQLException e) {
            statement.close();
            throw e instanceof SQLException refusal
                    ? refusal
                    : new SQLException("Rowcast reads through the driver org.postgresql, but this is another", e);
        }
    }

    static ServerError serverError(SQLException error) {
        try {
            Object fields = call(error, "getServerErrorMessage");
            if (fields != null) {
                return new ServerError(
                        Objects.toString(call(fields, "getMessage"), ""),
                        !Integer.valueOf(0).equals(call(fields, "getPosition")),
                        Objects.toString(call(fields, "getWhere"), ""));
            }
        } catch (ReflectiveOperationException wrapped) {
            if (error.getCause() instanceof SQLException cause) {
                return serverError(cause);
            }
        }
        return new ServerError(
                Objects.toString(error.getMessage(), "").lines().findFirst().orElse(""), false, "");
    }

    private static @Nullable Object call(Object target, String getter) throws ReflectiveOperationException {
        return target.getClass().getMethod(getter).invoke(target);
    }
}
