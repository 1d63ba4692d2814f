package io.rowcast.cdc;

import static io.rowcast.cdc.StreamParser.malformed;

import io.rowcast.engine.Column;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads dates, times and timestamps in any of Debezium's modes. */
final class DebeziumTimes {

    static final String OPTION = "time.precision.mode";

    // What the driver's stand-ins for the infinities turn into. All are outside PostgreSQL's range.
    private static final long INFINITY_DAY = 2_146_033_979L;
    private static final long MINUS_INFINITY_DAY = -2_147_472_691L;
    private static final long INFINITY_MILLIS = 9_223_372_036_825_200_000L;
    private static final long MINUS_INFINITY_MILLIS = -9_223_372_036_832_400_000L;

    private final String mode;

    DebeziumTimes(ParserSettings settings, String connectorsDefault) {
        this.mode = Objects.requireNonNullElse(
                settings.choice(
                        OPTION,
                        "adaptive",
                        "adaptive_time_microseconds",
                        "connect",
                        "isostring",
                        "microseconds",
                        "nanoseconds"),
                connectorsDefault);
    }

    Object read(Column column, Class<?> type, Object value, @Nullable JsonObject schema) {
        try {
            if (value instanceof String text) {
                return text.endsWith("infinity") ? text : written(type, text);
            }
            if (value instanceof JsonNumber number && type != Instant.class) {
                return counted(column, type, number.whole("a date or time"), schema);
            }
        } catch (DateTimeException | ArithmeticException e) {
            throw malformed("a date or time is out of range, or not in ISO 8601");
        }
        throw DebeziumValues.unexpected();
    }

    /** The same for MySQL, whose times may be negative, or a day and more. Those are not known. */
    Object readAny(Column column, Class<?> type, Object value, @Nullable JsonObject schema) {
        if (type == LocalTime.class && value instanceof JsonNumber number) {
            TimeUnit unit = schema == null ? unitOfMode(type, isCoarse(column)) : unitOf(schema);
            long count = number.whole("a time");
            if (count < 0 || unit.toDays(count) > 0) {
                return StreamTable.UNKNOWN;
            }
        }
        return read(column, type, value, schema);
    }

    private static boolean isCoarse(Column column) {
        return !column.modifiers().isEmpty() && column.modifiers().get(0) <= 3;
    }

    private static Object written(Class<?> type, String text) {
        if (type == LocalDate.class) {
            return date(LocalDate.parse(text, DateTimeFormatter.ISO_DATE).toEpochDay());
        }
        if (type == LocalTime.class) {
            return LocalTime.parse(text, DateTimeFormatter.ISO_TIME);
        }
        return type == Instant.class
                ? OffsetDateTime.parse(text).toInstant()
                : timestamp(LocalDateTime.parse(text, DateTimeFormatter.ISO_DATE_TIME)
                        .toInstant(ZoneOffset.UTC));
    }

    private Object counted(Column column, Class<?> type, long count, @Nullable JsonObject schema) {
        if (type == LocalDate.class) {
            return date(count);
        }
        boolean coarse = isCoarse(column);
        TimeUnit unit = schema == null ? unitOfMode(type, coarse) : unitOf(schema);
        if (type == LocalDateTime.class && isInfinite(count)) {
            return count > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
        }
        if (unit == TimeUnit.MILLISECONDS && !coarse) {
            // The microseconds have been cut off.
            return StreamTable.UNKNOWN;
        }
        return type == LocalTime.class
                ? BinaryValues.time(unit.toMicros(count))
                : timestamp(Instant.EPOCH.plus(count, unit.toChronoUnit()));
    }

    private TimeUnit unitOfMode(Class<?> type, boolean coarse) {
        return switch (mode) {
            case "connect" -> TimeUnit.MILLISECONDS;
            case "nanoseconds" -> TimeUnit.NANOSECONDS;
            case "microseconds" -> TimeUnit.MICROSECONDS;
            default ->
                coarse && (type != LocalTime.class || mode.equals("adaptive"))
                        ? TimeUnit.MILLISECONDS
                        : TimeUnit.MICROSECONDS;
        };
    }

    private static TimeUnit unitOf(JsonObject schema) {
        String name = schema.text("name");
        return switch (name.substring(name.lastIndexOf('.') + 1)) {
            case "Time", "Timestamp" -> TimeUnit.MILLISECONDS;
            case "MicroTime", "MicroTimestamp" -> TimeUnit.MICROSECONDS;
            case "NanoTime", "NanoTimestamp" -> TimeUnit.NANOSECONDS;
            default -> throw malformed("its schema is not that of a time or a timestamp");
        };
    }

    private static boolean isInfinite(long count) {
        return count == INFINITY_MILLIS
                || count == MINUS_INFINITY_MILLIS
                || count == Long.MAX_VALUE
                || count == Long.MIN_VALUE;
    }

    private static LocalDate date(long day) {
        if (day == INFINITY_DAY) {
            return LocalDate.MAX;
        }
        return day == MINUS_INFINITY_DAY ? LocalDate.MIN : LocalDate.ofEpochDay(day);
    }

    private static LocalDateTime timestamp(Instant instant) {
        if (instant.equals(Instant.ofEpochMilli(INFINITY_MILLIS))) {
            return LocalDateTime.MAX;
        }
        return instant.equals(Instant.ofEpochMilli(MINUS_INFINITY_MILLIS))
                ? LocalDateTime.MIN
                : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    }
}
