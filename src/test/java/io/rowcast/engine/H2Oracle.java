package io.rowcast.engine;

import io.rowcast.SubscriptionFailure;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** H2's own answers, in the classes in which the engine holds values. */
final class H2Oracle implements JdbcDifferential.Oracle {

    /** Of equal decimals the database keeps any one, and it rounds floats after each row. */
    private static final Pattern CHOOSES = Pattern.compile("distinct|group by|min\\(|max\\(|avg\\(|sum\\(|var_|stddev");

    static final List<String> MODES =
            List.of("REGULAR", "PostgreSQL", "REGULAR", "MySQL", "LEGACY", "REGULAR", "MariaDB");

    /** The URL of a new database that lives while it has a connection. Settings start with a semicolon. */
    static String url(String settings) {
        return "jdbc:h2:mem:" + UUID.randomUUID() + settings;
    }

    static Connection open(String url, String script) throws SQLException {
        Connection connection = DriverManager.getConnection(url);
        try (Statement statement = connection.createStatement()) {
            statement.execute(script);
        }
        return connection;
    }

    /** A table's rows, in the order of its first column. */
    static List<RowChange> inserts(Connection connection, Table table) throws SQLException {
        List<RowChange> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select * from " + table.sqlName() + " order by 1")) {
            while (row.next()) {
                @Nullable Object[] cells = new Object[table.columns().size()];
                for (int i = 0; i < cells.length; i++) {
                    cells[i] = new H2Oracle().cell(row, i + 1);
                }
                rows.add(table.insert(cells));
            }
        }
        return rows;
    }

    @Override
    public @Nullable Object cell(ResultSet row, int column) throws SQLException {
        String text = row.getString(column);
        if (text == null) {
            return null;
        }
        String type = row.getMetaData().getColumnTypeName(column).toUpperCase(Locale.ROOT);
        if (type.endsWith("ARRAY")) {
            List<@Nullable Object> elements = new ArrayList<>();
            ResultSet each = row.getArray(column).getResultSet();
            while (each.next()) {
                elements.add(cell(each, 2));
            }
            return elements;
        }
        return switch (type) {
            case "TINYINT", "SMALLINT" -> row.getShort(column);
            case "DECFLOAT" ->
                text.matches(".*\\d")
                        ? new BigDecimal(new BigDecimal(text).toPlainString())
                        : (Object) Double.valueOf(text);
            case "DATE" -> row.getObject(column, LocalDate.class);
            case "TIME" -> row.getObject(column, LocalTime.class);
            case "TIMESTAMP" -> row.getObject(column, LocalDateTime.class);
            case "TIMESTAMP WITH TIME ZONE" -> row.getObject(column, Instant.class);
            case "BINARY LARGE OBJECT" -> row.getBytes(column);
            case "CHARACTER LARGE OBJECT", "JSON", "TIME WITH TIME ZONE" -> text;
            default -> type.startsWith("INTERVAL") ? text : row.getObject(column);
        };
    }

    @Override
    public boolean same(Query query, @Nullable Object engines, @Nullable Object databases) {
        if (CHOOSES.matcher(query.sql()).find()) {
            if (engines instanceof BigDecimal one
                    && databases instanceof BigDecimal other
                    && !query.sql().contains("sum(")) {
                return one.compareTo(other) == 0;
            }
            if (engines instanceof Double one && databases instanceof Double other && Double.isFinite(other)) {
                return Math.abs(one - other) <= 1e-9 * Math.max(1, Math.abs(other));
            }
        }
        return Objects.deepEquals(engines, databases);
    }

    /** H2 may leave out the operation that raises, for the very rows on which it does. */
    @Override
    public boolean excuses(SubscriptionFailure failure) {
        return failure.code().equals("EVALUATION_FAILED");
    }
}
