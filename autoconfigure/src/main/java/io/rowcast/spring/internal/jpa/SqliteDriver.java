package io.rowcast.spring.internal.jpa;

import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.Calendar;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What sqlite-jdbc makes of times and other objects, for which SQLite has no storage class. */
// The date classes that java.time replaced are JDBC's own.
@SuppressWarnings("JavaUtilDate")
final class SqliteDriver {

    private static final Map<Class<?>, Function<String, Object>> PARSERS = Map.of(
            LocalDate.class,
            LocalDate::parse,
            LocalTime.class,
            LocalTime::parse,
            LocalDateTime.class,
            LocalDateTime::parse);

    private SqliteDriver() {}

    /** The engine knows whether the driver stores a time as a number or as a text, for which it needs the zone too. */
    static @Nullable Object sent(@Nullable Object value, Calendar calendar) {
        if (value instanceof java.util.Date date) {
            calendar.setTimeInMillis(date.getTime());
            return calendar;
        }
        return value instanceof Temporal || value instanceof UUID ? value.toString() : value;
    }

    static Object received(Object cell, Class<?> type) {
        Function<String, Object> parser = PARSERS.get(type);
        return parser == null ? type.cast(cell) : parser.apply(cell.toString());
    }

    static java.util.Date time(String method, Object cell, Calendar calendar) {
        long millis = cell instanceof Long given ? given : millis(cell.toString(), calendar);
        return switch (method) {
            case "getDate" -> new Date(millis);
            case "getTime" -> new Time(millis);
            default -> new Timestamp(millis);
        };
    }

    private static long millis(String text, Calendar calendar) {
        return DriverValues.timestamp(LocalDateTime.parse(text.replace(' ', 'T')), calendar)
                .getTime();
    }
}
