package io.rowcast.internal.dialect.h2.value;

import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.TypeKind;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and times, as H2 prints them and to the microsecond. */
public final class TimeValues {

    private static final String DATE = "(-?\\d{4,9})-(\\d\\d?)-(\\d\\d?)";
    private static final String TIME = "(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9}))?)?";
    private static final Pattern TIME_ALONE = Pattern.compile(TIME);
    private static final Pattern MOMENT =
            Pattern.compile(DATE + "(?:[ T]" + TIME + "(Z|[-+]\\d\\d(?::\\d\\d){0,2})?)?");

    private static final int MAX_YEAR = 290_000;
    private static final LocalTime LAST_TIME = LocalTime.MAX.truncatedTo(ChronoUnit.MICROS);

    private TimeValues() {}

    /** With all its digits. Null if the text is not in the usual form of the type. */
    static @Nullable Object read(TypeKind kind, String text, ZoneId zone) {
        Matcher parts = (kind == TypeKind.TIME ? TIME_ALONE : MOMENT).matcher(text);
        if (!parts.matches()) {
            return null;
        }
        try {
            if (kind == TypeKind.TIME) {
                return time(parts, 1);
            }
            LocalDate date = LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3));
            LocalDateTime local = date.atTime(time(parts, 4));
            String offset = parts.group(8);
            return switch (kind) {
                case DATE -> parts.group(4) == null ? date : null;
                case TIMESTAMP -> offset == null ? local : null;
                default -> offset == null ? instant(local, zone) : local.toInstant(ZoneOffset.of(offset));
            };
        } catch (DateTimeException noSuchDay) {
            return null;
        }
    }

    private static LocalTime time(Matcher parts, int first) {
        String fraction = Objects.requireNonNullElse(parts.group(first + 3), "");
        int nanos = Integer.parseInt((fraction + "000000000").substring(0, 9));
        return LocalTime.of(number(parts, first), number(parts, first + 1), number(parts, first + 2), nanos);
    }

    private static int number(Matcher parts, int group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }

    /** H2 reads a time that the clock skips at the offset after the gap. */
    public static Instant instant(LocalDateTime local, ZoneId zone) {
        return local.toInstant(local.atZone(zone).getOffset());
    }

    /** The value in the class of a type, rounded to microseconds; null if its own class does not stand for the type. */
    public static @Nullable Object convert(TypeKind kind, Object given) {
        Object value = modern(given, kind);
        if (value.getClass() != kind.javaType()) {
            return null;
        }
        if (value instanceof LocalTime time) {
            return time.isAfter(LAST_TIME) ? LAST_TIME : time.plusNanos(500).truncatedTo(ChronoUnit.MICROS);
        }
        if (value instanceof LocalDateTime local
                && !local.equals(LocalDateTime.MAX)
                && !local.equals(LocalDateTime.MIN)) {
            return LocalDateTime.ofInstant(rounded(local.toInstant(ZoneOffset.UTC)), ZoneOffset.UTC);
        }
        return value instanceof Instant instant ? rounded(instant) : value;
    }

    private static Instant rounded(Instant instant) {
        if (Math.abs(instant.getEpochSecond()) > MAX_YEAR * 365L * 86_400) {
            throw new EvaluationException("a timestamp is more than 289,000 years from 1970, which is the limit");
        }
        return instant.getNano() % 1000 == 0 ? instant : instant.plusNanos(500).truncatedTo(ChronoUnit.MICROS);
    }

    @SuppressWarnings("JavaUtilDate") // JDBC's classes are what callers bind.
    private static Object modern(Object value, TypeKind kind) {
        if (value instanceof java.sql.Date date) {
            return date.toLocalDate();
        }
        if (value instanceof Time time) {
            return time.toLocalTime().withNano(Math.floorMod(time.getTime(), 1000) * 1_000_000);
        }
        if (value instanceof Timestamp timestamp && kind == TypeKind.TIMESTAMP) {
            return timestamp.toLocalDateTime();
        }
        if (value instanceof java.util.Date date) {
            return date.toInstant();
        }
        if (value instanceof OffsetDateTime moment) {
            return moment.toInstant();
        }
        return value instanceof ZonedDateTime moment ? moment.toInstant() : value;
    }

    /** Null for a value that is no date or time. */
    static @Nullable String print(Object value) {
        if (value instanceof LocalDate date) {
            return date.toString().replace("+", "");
        }
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        if (value instanceof LocalDateTime local) {
            return print(local.toLocalDate()) + " " + print(local.toLocalTime());
        }
        if (value instanceof OffsetTime time) {
            return print(time.toLocalTime()) + offset(time.getOffset());
        }
        return value instanceof Instant instant
                ? print(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "+00"
                : null;
    }

    private static String offset(ZoneOffset offset) {
        return offset.getTotalSeconds() == 0 ? "+00" : offset.getId().replaceFirst("^(...):00$", "$1");
    }
}
