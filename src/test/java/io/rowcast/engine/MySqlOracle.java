package io.rowcast.engine;

import io.rowcast.SubscriptionFailure;
import io.rowcast.internal.dialect.common.TextRows;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.List;
import java.util.Objects;
import java.util.TimeZone;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Holds an engine's cells to the text that MySQL sends. */
record MySqlOracle(Connection connection) implements JdbcDifferential.Oracle {

    /** Of equal texts, the server may show any. */
    private static final Pattern CHOOSES = Pattern.compile("group by|distinct|min\\(|max\\(");

    /** The server may leave the result of a branch at its own scale. */
    private static final Pattern BRANCHES = Pattern.compile("case |coalesce|if\\(|ifnull|greatest|least|%|mod");

    /** A time, to its minute, in the centuries that have daylight saving. */
    private static final Pattern MODERN = Pattern.compile("^(19|2\\d)\\d\\d-(?!00)\\d\\d-(?!00)\\d\\d \\d\\d:\\d\\d");

    private static final Pattern ADDS = Pattern.compile("(sum|avg|var_|variance|std)");

    @Override
    public @Nullable Object cell(ResultSet row, int column) throws SQLException {
        String type = row.getMetaData().getColumnTypeName(column);
        if (type.contains("BINARY") || type.contains("BLOB") || type.equals("BIT")) {
            byte[] bytes = row.getBytes(column);
            return bytes != null && type.equals("BIT") ? new BigInteger(1, bytes).toString() : bytes;
        }
        String text = row.getString(column);
        if ((type.equals("DATETIME") || type.equals("TIMESTAMP"))
                && text != null
                && MODERN.matcher(text).lookingAt()) {
            // MariaDB's driver makes its text in the JVM's zone, and so moves an hour that daylight saving skips there.
            Instant wall = row.getTimestamp(column, Calendar.getInstance(TimeZone.getTimeZone("UTC")))
                    .toInstant();
            return MODERN.matcher(text)
                    .replaceFirst(wall.toString().substring(0, 16).replace('T', ' '));
        }
        return type.equals("YEAR") && row.getString(column) != null
                ? Integer.toString(row.getInt(column))
                : row.getString(column);
    }

    @Override
    public boolean same(Query query, @Nullable Object engines, @Nullable Object databases) {
        if (engines == null || !(databases instanceof String text)) {
            return Objects.deepEquals(engines, databases);
        }
        if (engines instanceof Double || engines instanceof Float) {
            double ours = Double.parseDouble(engines.toString());
            double theirs = Double.parseDouble(text);
            return ours == theirs
                    || (ADDS.matcher(query.sql()).find()
                            && Math.abs(ours - theirs) <= 1e-7 * Math.max(1, Math.abs(ours)));
        }
        if (engines instanceof Number) {
            BigDecimal ours = new BigDecimal(engines.toString());
            BigDecimal theirs = new BigDecimal(text);
            return BRANCHES.matcher(query.sql()).find() ? ours.compareTo(theirs) == 0 : ours.equals(theirs);
        }
        if (engines instanceof String ours) {
            return ours.equals(text) || (CHOOSES.matcher(query.sql()).find() && areEqualText(ours, text));
        }
        if (engines instanceof Boolean truth) {
            return text.equals(truth ? "1" : "0");
        }
        return sameTime(engines, text);
    }

    /** The server need not evaluate what its plan can do without. */
    @Override
    public boolean excuses(SubscriptionFailure failure) {
        return failure.code().equals("EVALUATION_FAILED") && failure.message().contains("out of range");
    }

    private static boolean sameTime(Object engines, String text) {
        if (text.startsWith("0000-00-00")) {
            return List.of(LocalDate.MIN, LocalDateTime.MIN, Instant.MIN).contains(engines);
        }
        if (engines instanceof LocalTime || engines instanceof LocalDate) {
            return engines.equals(engines instanceof LocalTime ? LocalTime.parse(text) : LocalDate.parse(text));
        }
        LocalDateTime local = LocalDateTime.parse(text.replace(' ', 'T'));
        return engines.equals(engines instanceof Instant ? local.toInstant(ZoneOffset.UTC) : local);
    }

    private boolean areEqualText(String one, String other) {
        String sql =
                "select a = b or a = b collate utf8mb4_general_ci or a = b collate utf8mb4_unicode_ci from (select ? a, ? b) q";
        try {
            return TextRows.column(connection, sql, one, other).equals(List.of("1"));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
