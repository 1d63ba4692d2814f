package io.rowcast.spring.internal.jpa;

import java.math.RoundingMode;
import java.sql.Array;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hibernate.dialect.Dialect;
import org.hibernate.dialect.H2Dialect;
import org.hibernate.dialect.MySQLDialect;
import org.jspecify.annotations.Nullable;

/** The JDBC driver that Hibernate believes it is talking to, where drivers differ from PostgreSQL's {@link DriverValues}. */
// The date classes that java.time replaced are JDBC's own.
@SuppressWarnings("JavaUtilDate")
enum Driver {
    POSTGRESQL,
    H2,
    MYSQL,
    SQLITE;

    private static final Pattern SECONDS = Pattern.compile("INTERVAL '(-?[\\d.]+)' SECOND");

    static Driver of(Dialect dialect) {
        if (dialect instanceof H2Dialect) {
            return H2;
        }
        // By name, since the community dialects are optional, and applications also bring their own.
        for (Class<?> type = dialect.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getSimpleName().equals("SQLiteDialect")) {
                return SQLITE;
            }
        }
        return dialect instanceof MySQLDialect ? MYSQL : POSTGRESQL;
    }

    /** A bind as the database receives it. A date or a time is what the calendar's clock reads. */
    @Nullable
    Object sent(@Nullable Object value, Calendar calendar) throws SQLException {
        if (this == POSTGRESQL) {
            return DriverValues.sent(value, calendar);
        }
        if (this == SQLITE) {
            return SqliteDriver.sent(value, calendar);
        }
        if (value instanceof java.util.Date date) {
            LocalDateTime local = local(date, calendar);
            return date instanceof Timestamp
                    ? local
                    : date instanceof Time ? local.toLocalTime() : (Object) local.toLocalDate();
        }
        if ((value instanceof Array array ? array.getArray() : value) instanceof Object[] given) {
            List<@Nullable Object> elements = new ArrayList<>();
            for (Object element : given) {
                elements.add(sent(element, calendar));
            }
            return elements;
        }
        return value instanceof Byte number ? (Object) number.shortValue() : value;
    }

    /** Field by field, because JDBC's calendar is Julian before 1582. */
    private static LocalDateTime local(java.util.Date date, Calendar calendar) {
        calendar.setTimeInMillis(date.getTime());
        int year = calendar.get(Calendar.YEAR);
        return LocalDateTime.of(
                calendar.get(Calendar.ERA) == GregorianCalendar.AD ? year : 1 - year,
                calendar.get(Calendar.MONTH) + 1,
                calendar.get(Calendar.DAY_OF_MONTH),
                calendar.get(Calendar.HOUR_OF_DAY),
                calendar.get(Calendar.MINUTE),
                calendar.get(Calendar.SECOND),
                date instanceof Timestamp timestamp
                        ? timestamp.getNanos()
                        : calendar.get(Calendar.MILLISECOND) * 1_000_000);
    }

    /** A cell as {@code getObject} returns it for a class. */
    Object received(Object cell, Class<?> type, Calendar calendar) {
        if (this == SQLITE) {
            return SqliteDriver.received(cell, type);
        }
        Matcher seconds = this == H2 && type == Duration.class ? SECONDS.matcher(cell.toString()) : null;
        return seconds != null && seconds.matches()
                ? Duration.parse("PT" + seconds.group(1) + "S")
                : DriverValues.received(cell, type, calendar);
    }

    /** A cell as {@code getDate}, {@code getTime} or {@code getTimestamp} returns it. */
    java.util.Date time(String method, Object cell, Calendar calendar) {
        if (this == SQLITE) {
            return SqliteDriver.time(method, cell, calendar);
        }
        return switch (method) {
            case "getDate" -> DriverValues.date(cell, calendar);
            case "getTime" -> DriverValues.time(cell, calendar);
            default -> DriverValues.timestamp(cell, calendar);
        };
    }

    /** Whether a column holds a large object itself, and not a reference to it. */
    boolean holdsLobs() {
        return this != POSTGRESQL;
    }

    boolean isTrue(Number cell) {
        return this == POSTGRESQL ? cell.intValue() == 1 : cell.doubleValue() != 0;
    }

    /** For a fraction that is read as an integer. */
    RoundingMode rounding() {
        return this == H2 ? RoundingMode.HALF_UP : RoundingMode.DOWN;
    }

    /** PostgreSQL's parses the text, as in the sum of reals that Hibernate reads as a double. */
    double widened(Float real) {
        return this == H2 ? real.doubleValue() : Double.parseDouble(real.toString());
    }
}
