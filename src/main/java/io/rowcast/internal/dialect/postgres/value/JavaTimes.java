package io.rowcast.internal.dialect.postgres.value;

import io.rowcast.Interval;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.Words;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import org.jspecify.annotations.Nullable;

/** Turns Java's dates and times into words and intervals. Half a microsecond rounds up, as in the JDBC driver. */
final class JavaTimes {

    private JavaTimes() {}

    /** The value in the class of a date or time type; null if its class does not stand for that type. */
    static @Nullable Object convert(TypeKind kind, Object value) {
        return switch (kind) {
            case DATE -> date(value instanceof Date date ? date.toLocalDate() : value);
            case TIME -> time(value instanceof Time time ? withMillis(time) : value);
            case TIMESTAMP -> timestamp(value instanceof Timestamp timestamp ? timestamp.toLocalDateTime() : value);
            case TIMESTAMPTZ -> instant(toInstant(value));
            default -> interval(value);
        };
    }

    private static LocalTime withMillis(Time time) {
        return time.toLocalTime().withNano(Math.floorMod(millis(time), 1000) * 1_000_000);
    }

    @SuppressWarnings("JavaUtilDate") // JDBC's classes are what callers bind.
    private static long millis(java.util.Date date) {
        return date.getTime();
    }

    private static Object toInstant(Object value) {
        if (value instanceof OffsetDateTime moment) {
            if (moment.equals(OffsetDateTime.MAX)) {
                return Instant.MAX;
            }
            return moment.equals(OffsetDateTime.MIN) ? Instant.MIN : moment.toInstant();
        }
        if (value instanceof ZonedDateTime moment) {
            return moment.toInstant();
        }
        if (value instanceof Timestamp moment) {
            return moment.toInstant();
        }
        return value.getClass() == java.util.Date.class ? Instant.ofEpochMilli(millis((java.util.Date) value)) : value;
    }

    private static @Nullable Object date(Object value) {
        if (!(value instanceof LocalDate date)) {
            return null;
        }
        long word = Words.ofDate(date);
        if (!Words.isInfinite(word)) {
            Timestamps.checkedDate(word);
        }
        return date;
    }

    private static @Nullable Object time(Object value) {
        if (!(value instanceof LocalTime time)) {
            return null;
        }
        long nanos = time.toNanoOfDay();
        return nanos % 1000 == 0 ? time : Words.toValue(SqlType.TIME, micros(nanos));
    }

    private static @Nullable Object timestamp(Object value) {
        if (!(value instanceof LocalDateTime timestamp)) {
            return null;
        }
        if (timestamp.equals(LocalDateTime.MAX) || timestamp.equals(LocalDateTime.MIN)) {
            return timestamp;
        }
        int nano = timestamp.get(ChronoField.NANO_OF_SECOND);
        long word = word(timestamp.toEpochSecond(ZoneOffset.UTC), nano);
        return nano % 1000 == 0 ? timestamp : Words.toTimestamp(word);
    }

    private static @Nullable Object instant(Object value) {
        if (!(value instanceof Instant instant)) {
            return null;
        }
        if (instant.equals(Instant.MAX) || instant.equals(Instant.MIN)) {
            return instant;
        }
        long word = word(instant.getEpochSecond(), instant.getNano());
        return instant.getNano() % 1000 == 0 ? instant : Words.toInstant(word);
    }

    private static long word(long epochSecond, int nano) {
        long day = Math.floorDiv(epochSecond, 86_400) - Words.EPOCH_DAY;
        long time = Math.floorMod(epochSecond, 86_400) * Words.MICROS_PER_SECOND + micros(nano);
        return Timestamps.checked(Timestamps.at(day, time));
    }

    private static @Nullable Object interval(Object value) {
        if (value instanceof Duration duration) {
            long whole = Math.multiplyExact(duration.getSeconds(), Words.MICROS_PER_SECOND);
            return new Interval(0, 0, Math.addExact(whole, micros(duration.getNano())));
        }
        if (value instanceof Period period) {
            int months = Math.toIntExact(period.getYears() * 12L + period.getMonths());
            return new Interval(months, period.getDays(), 0);
        }
        return value instanceof Interval ? value : null;
    }

    private static long micros(long nanos) {
        return (nanos + 500) / 1000;
    }
}
