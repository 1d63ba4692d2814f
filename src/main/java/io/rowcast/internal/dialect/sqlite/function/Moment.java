package io.rowcast.internal.dialect.sqlite.function;

import java.time.LocalDate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A time, and the day and the hour as they were written. SQLite shows those for as long as nothing moves the time, even a
 * 31st of February or an hour of 24.
 *
 * @param millis from 1970
 * @param dated false for a time of day alone, which counts from 2000-01-01
 */
record Moment(long millis, int year, int month, int day, int hour, boolean dated) {

    /** From Julian day 0 to 1970. */
    static final long EPOCH = 210_866_760_000_000L;

    static final long DAY = 86_400_000;

    private static final long HOUR = DAY / 24;

    /** From Julian day 0 to the year 10000. */
    private static final long RANGE = 464_269_060_800_000L;

    private static final Pattern WRITTEN = Pattern.compile("""
            (?x) (?: (?<year>-?\\d{4}) - (?<month>0[1-9]|1[0-2]) - (?<day>0[1-9]|[12]\\d|3[01]) [\\sT]*+ )?
            (?: (?<hour>[01]\\d|2[0-4]) : (?<minute>[0-5]\\d) (?: : (?<second>[0-5]\\d) (?<fraction>\\.\\d++)? )?
                \\s*+ (?: [Zz] | (?<sign>[+-]) (?<hours>0\\d|1[0-4]) : (?<minutes>[0-5]\\d) )? \\s*+ )?
            """);

    static Moment at(long millis) {
        LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(millis, DAY));
        int hour = (int) (Math.floorMod(millis, DAY) / HOUR);
        return new Moment(millis, date.getYear(), date.getMonthValue(), date.getDayOfMonth(), hour, true);
    }

    /** Null if that is out of range. */
    static @Nullable Moment ofJulianMillis(double millis) {
        return millis >= 0 && millis < RANGE ? at((long) (millis + 0.5) - EPOCH) : null;
    }

    /** Null unless it is a date, a time of day, or both. */
    static @Nullable Moment parse(String text) {
        Matcher parts = WRITTEN.matcher(text);
        if (text.isEmpty() || !parts.matches()) {
            return null;
        }
        Moment day = startOf(field(parts, "year", 2000), field(parts, "month", 1), field(parts, "day", 1));
        int hour = field(parts, "hour", 0);
        String fraction = parts.group("fraction");
        double second =
                field(parts, "second", 0) + (fraction == null ? 0 : Math.min(0.999, Double.parseDouble(fraction)));
        long millis = day.millis + hour * HOUR + field(parts, "minute", 0) * 60_000L + (long) (second * 1000 + 0.5);
        long offset = field(parts, "hours", 0) * HOUR + field(parts, "minutes", 0) * 60_000L;
        Moment moved = at(millis + ("-".equals(parts.group("sign")) ? offset : -offset));
        boolean dated = parts.group("year") != null;
        return offset != 0 && dated
                ? moved
                : new Moment(moved.millis, day.year, day.month, day.day, offset == 0 ? hour : moved.hour, dated);
    }

    static Moment startOf(int year, int month, int day) {
        return new Moment((LocalDate.of(year, month, 1).toEpochDay() + day - 1) * DAY, year, month, day, 0, true);
    }

    boolean isInRange() {
        return millis + EPOCH >= 0 && millis + EPOCH < RANGE;
    }

    /** What is shown of a time without modifiers. */
    Moment withRealDay() {
        Moment real = day > 28 || !dated ? at(millis) : this;
        return new Moment(millis, real.year, real.month, real.day, hour, true);
    }

    private static int field(Matcher parts, String name, int otherwise) {
        String digits = parts.group(name);
        return digits == null ? otherwise : Integer.parseInt(digits);
    }
}
