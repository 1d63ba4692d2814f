package io.rowcast.internal.dialect.mysql.value;

import io.rowcast.internal.error.EvaluationException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Dates and times as MySQL writes them. The zero date, which sorts first, is the {@code MIN} of its class. Only the forms that
 * both servers read alike are read here.
 */
public final class Temporals {

    private static final Pattern DATE_TIME =
            Pattern.compile("(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:[ T](\\d\\d?:\\d\\d?(?::\\d\\d?(?:\\.\\d{1,6})?)?))?");
    private static final Pattern TIME = Pattern.compile("(\\d\\d?):(\\d\\d?)(?::(\\d\\d?)(?:\\.(\\d{1,6}))?)?");
    private static final int MICRO_DIGITS = 6;

    private Temporals() {}

    /** Fails also for a date that the server may hold, but no calendar has. */
    public static LocalDateTime dateTime(String text) {
        Matcher parts = DATE_TIME.matcher(text);
        if (!parts.matches()) {
            throw new EvaluationException("a date must be written like 2024-01-31 or 2024-01-31 12:30:00");
        }
        LocalTime time = parts.group(4) == null ? LocalTime.MIDNIGHT : time(parts.group(4));
        if (text.startsWith("0000-00-00") && time.equals(LocalTime.MIDNIGHT)) {
            return LocalDateTime.MIN;
        }
        try {
            return LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3))
                    .atTime(time);
        } catch (DateTimeException quotesTheValue) {
            throw new EvaluationException("a date that is neither in the calendar nor all zeros is not supported");
        }
    }

    public static LocalTime time(String text) {
        Matcher parts = TIME.matcher(text);
        if (!parts.matches() || number(parts, 1) > 23 || number(parts, 2) > 59 || number(parts, 3) > 59) {
            throw new EvaluationException("only a time of day, from 00:00:00 to 23:59:59.999999, is supported");
        }
        String nanos = (Objects.toString(parts.group(4), "") + "000000000").substring(0, 9);
        return LocalTime.of(number(parts, 1), number(parts, 2), number(parts, 3), Integer.parseInt(nanos));
    }

    /** In an hour that the clocks repeat, the earlier. */
    public static Instant instant(LocalDateTime local, ZoneId zone) {
        return local.equals(LocalDateTime.MIN)
                ? Instant.MIN
                : local.atZone(zone).toInstant();
    }

    public static LocalDateTime local(Instant instant, ZoneId zone) {
        return instant.equals(Instant.MIN) ? LocalDateTime.MIN : LocalDateTime.ofInstant(instant, zone);
    }

    static String format(LocalDate date) {
        return date.equals(LocalDate.MIN) ? "0000-00-00" : date.toString();
    }

    /** @param digits the least number of them after the point */
    static String format(LocalTime time, int digits) {
        String micros = Long.toString(1_000_000 + time.getLong(ChronoField.MICRO_OF_SECOND))
                .substring(1);
        int shown = Math.min(Math.max(0, digits), MICRO_DIGITS);
        shown = micros.endsWith("0".repeat(MICRO_DIGITS - shown)) ? shown : MICRO_DIGITS;
        return DateTimeFormatter.ISO_LOCAL_TIME.format(time.withNano(0))
                + (shown == 0 ? "" : "." + micros.substring(0, shown));
    }

    static String format(LocalDateTime timestamp, int digits) {
        return format(timestamp.toLocalDate()) + " " + format(timestamp.toLocalTime(), digits);
    }

    /** Rounded to microseconds, as the server rounds. */
    static LocalDateTime checked(LocalDateTime timestamp) {
        if (timestamp.equals(LocalDateTime.MIN)) {
            return timestamp;
        }
        if (timestamp.getYear() < 0 || timestamp.getYear() > 9999) {
            throw new EvaluationException("a year must be from 0 to 9999");
        }
        LocalDateTime rounded = timestamp.plusNanos(500).truncatedTo(ChronoUnit.MICROS);
        return rounded.getYear() > 9999 ? timestamp.truncatedTo(ChronoUnit.MICROS) : rounded;
    }

    static LocalTime checked(LocalTime time) {
        LocalTime rounded = time.plusNanos(500).truncatedTo(ChronoUnit.MICROS);
        return rounded.getHour() < time.getHour() ? time.truncatedTo(ChronoUnit.MICROS) : rounded;
    }

    private static int number(Matcher parts, int group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }
}
