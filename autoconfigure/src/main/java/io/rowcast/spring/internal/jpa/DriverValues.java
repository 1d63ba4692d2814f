package io.rowcast.spring.internal.jpa;

import io.rowcast.Interval;
import java.sql.Array;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;
import org.postgresql.jdbc.TimestampUtils;
import org.postgresql.util.PGInterval;
import org.postgresql.util.PGobject;

/** Converts between JDBC's values and the engine's as PostgreSQL's driver does, time zones included. */
// The date classes that java.time replaced are JDBC's own.
@SuppressWarnings("JavaUtilDate")
final class DriverValues {

    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
    private static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;

    private DriverValues() {}

    /** The calendar that ends a JDBC call's arguments, or else the JVM's. */
    static Calendar calendar(@Nullable Object[] arguments) {
        return new GregorianCalendar(
                arguments[arguments.length - 1] instanceof Calendar given
                        ? given.getTimeZone()
                        : TimeZone.getDefault());
    }

    /**
     * A bind as the database receives it. The driver sends JDBC's dates and times as untyped text with an offset, which
     * then counts or not according to the column.
     */
    static @Nullable Object sent(@Nullable Object value, Calendar calendar) throws SQLException {
        if (value instanceof java.util.Date date) {
            return text(date, calendar);
        }
        if (value instanceof Array array) {
            List<@Nullable Object> elements = new ArrayList<>();
            for (Object element : (Object[]) array.getArray()) {
                elements.add(sent(element, calendar));
            }
            return elements;
        }
        if (value instanceof PGInterval interval) {
            return new Interval(
                    interval.getYears() * 12 + interval.getMonths(),
                    interval.getDays(),
                    interval.getHours() * MICROS_PER_HOUR
                            + interval.getMinutes() * MICROS_PER_MINUTE
                            + Math.round(interval.getSeconds() * MICROS_PER_SECOND));
        }
        if (value instanceof PGobject object) {
            return object.getValue();
        }
        if (value instanceof Byte number) {
            return number.shortValue();
        }
        if (value instanceof OffsetDateTime moment) {
            return micros(moment.toInstant());
        }
        return value instanceof OffsetTime ? value.toString() : value;
    }

    /** A cell as {@code getObject} returns it. */
    static Object received(Object cell, Calendar calendar) {
        if (cell instanceof Instant || cell instanceof LocalDateTime) {
            return timestamp(cell, calendar);
        }
        if (cell instanceof LocalDate) {
            return date(cell, calendar);
        }
        if (cell instanceof LocalTime) {
            return time(cell, calendar);
        }
        if (cell instanceof Interval interval) {
            long micros = interval.microseconds();
            return new PGInterval(
                    interval.months() / 12,
                    interval.months() % 12,
                    interval.days(),
                    Math.toIntExact(micros / MICROS_PER_HOUR),
                    (int) (micros % MICROS_PER_HOUR / MICROS_PER_MINUTE),
                    (double) (micros % MICROS_PER_MINUTE) / MICROS_PER_SECOND);
        }
        if (cell instanceof List<?> list) {
            return JdbcStub.array(elements(list, calendar));
        }
        return cell instanceof byte[] bytes ? bytes.clone() : cell;
    }

    /** A cell as {@code getObject} returns it for a class. */
    static Object received(Object cell, Class<?> type, Calendar calendar) {
        if (type == OffsetDateTime.class && cell instanceof Instant instant) {
            return instant.equals(Instant.MAX)
                    ? OffsetDateTime.MAX
                    : instant.equals(Instant.MIN) ? OffsetDateTime.MIN : instant.atOffset(ZoneOffset.UTC);
        }
        if (type == OffsetDateTime.class && cell instanceof LocalDateTime local) {
            return local.atOffset(ZoneOffset.UTC);
        }
        if (type == LocalDate.class && cell instanceof LocalDateTime local) {
            return local.toLocalDate();
        }
        if (type == OffsetTime.class && cell instanceof String text) {
            return OffsetTime.parse(text.matches(".*[+-]\\d\\d") ? text + ":00" : text);
        }
        return type.cast(type.isInstance(cell) ? cell : received(cell, calendar));
    }

    static Timestamp timestamp(Object cell, Calendar calendar) {
        if (cell.equals(Instant.MAX) || cell.equals(LocalDateTime.MAX) || cell.equals(LocalDate.MAX)) {
            return new Timestamp(PGStatement.DATE_POSITIVE_INFINITY);
        }
        if (cell.equals(Instant.MIN) || cell.equals(LocalDateTime.MIN) || cell.equals(LocalDate.MIN)) {
            return new Timestamp(PGStatement.DATE_NEGATIVE_INFINITY);
        }
        if (cell instanceof Instant instant) {
            return fromFields(
                    LocalDateTime.ofInstant(instant, ZoneOffset.UTC),
                    new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC)));
        }
        if (cell instanceof LocalTime time) {
            return fromFields(time.atDate(LocalDate.EPOCH), calendar);
        }
        return fromFields(cell instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) cell, calendar);
    }

    static Date date(Object cell, Calendar calendar) {
        Object day = cell instanceof LocalDate ? cell : local(cell, calendar).toLocalDate();
        return new Date(timestamp(day, calendar).getTime());
    }

    static Time time(Object cell, Calendar calendar) {
        if (cell instanceof String) {
            OffsetTime zoned = (OffsetTime) received(cell, OffsetTime.class, calendar);
            return new Time(zoned.atDate(LocalDate.EPOCH).toInstant().toEpochMilli());
        }
        Object time = cell instanceof LocalTime ? cell : local(cell, calendar).toLocalTime();
        return new Time(timestamp(time, calendar).getTime());
    }

    private static LocalDateTime local(Object cell, Calendar calendar) {
        return cell instanceof Instant instant
                ? LocalDateTime.ofInstant(instant, calendar.getTimeZone().toZoneId())
                : (LocalDateTime) cell;
    }

    /** Field by field, because JDBC's calendar is Julian before 1582. */
    private static Timestamp fromFields(LocalDateTime local, Calendar calendar) {
        int year = local.getYear();
        calendar.clear();
        calendar.set(Calendar.ERA, year > 0 ? GregorianCalendar.AD : GregorianCalendar.BC);
        calendar.set(
                year > 0 ? year : 1 - year,
                local.getMonthValue() - 1,
                local.getDayOfMonth(),
                local.getHour(),
                local.getMinute(),
                local.getSecond());
        Timestamp timestamp = new Timestamp(calendar.getTimeInMillis());
        timestamp.setNanos(local.getNano());
        return timestamp;
    }

    private static String text(java.util.Date value, Calendar calendar) {
        TimestampUtils driver = new TimestampUtils(false, calendar::getTimeZone);
        if (value instanceof Timestamp timestamp) {
            return driver.toString(calendar, timestamp);
        }
        return value instanceof Time time
                ? driver.toString(calendar, time)
                : driver.toString(calendar, new Date(value.getTime()));
    }

    private static Instant micros(Instant instant) {
        return instant.plusNanos(500).truncatedTo(ChronoUnit.MICROS);
    }

    private static @Nullable Object[] elements(List<?> list, Calendar calendar) {
        @Nullable Object[] elements = list.toArray();
        for (int i = 0; i < elements.length; i++) {
            Object element = elements[i];
            if (element != null) {
                elements[i] =
                        element instanceof List<?> inner ? elements(inner, calendar) : received(element, calendar);
            }
        }
        return elements;
    }
}
