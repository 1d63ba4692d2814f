package io.rowcast.internal.dialect.postgres.value;

import static io.rowcast.internal.type.Words.MICROS_PER_DAY;
import static io.rowcast.internal.type.Words.MICROS_PER_SECOND;

import io.rowcast.Interval;
import io.rowcast.RowcastException;
import io.rowcast.internal.type.SqlType;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and prints intervals as IntervalStyle postgres does. An instance adds up the parts of one text. */
public final class IntervalText {

    /** PostgreSQL 17 brought infinite intervals, which it stores as the extremes of all three parts. */
    static final int FIRST_VERSION_WITH_INFINITY = 17;

    public static final Interval INFINITY = new Interval(Integer.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE);
    public static final Interval MINUS_INFINITY = new Interval(Integer.MIN_VALUE, Integer.MIN_VALUE, Long.MIN_VALUE);

    private static final Pattern ISO = Pattern.compile("P(?=.)(?:#Y)?(?:#M)?(?:#W)?(?:#D)?(?:T(?:#H)?(?:#M)?(?:#S)?)?"
            .replace("#", "(-?\\d{1,15}(?:\\.\\d{1,30})?)"));
    private static final List<TimeField> ISO_UNITS = List.of(
            TimeField.YEAR,
            TimeField.MONTH,
            TimeField.WEEK,
            TimeField.DAY,
            TimeField.HOUR,
            TimeField.MINUTE,
            TimeField.SECOND);
    private static final Pattern PART = Pattern.compile("(?<sign>[+-]?)(?<whole>\\d{1,18})(?:"
            + ":(?<minute>\\d{1,2})(?::(?<second>\\d{1,2})(?<subsecond>\\.\\d{1,30})?)?$"
            + "|-(?<month>\\d{1,2})"
            + "|(?<fraction>\\.\\d{1,30})?(?:\\s*+(?<unit>[a-z]++))?)(?:\\s++|$)");
    private static final int MAX_LENGTH = 200;

    private final int version;
    private final Set<TimeField> seen = EnumSet.noneOf(TimeField.class);
    private long months;
    private long days;
    private long micros;

    private IntervalText(int version) {
        this.version = version;
    }

    static Interval parse(String text, int version) {
        String folded = Input.fold(text);
        if (version >= FIRST_VERSION_WITH_INFINITY && folded.matches("[+-]?infinity")) {
            return folded.startsWith("-") ? MINUS_INFINITY : INFINITY;
        }
        IntervalText sum = new IntervalText(version);
        try {
            Matcher iso = ISO.matcher(text);
            if (iso.matches()) {
                sum.addIso(iso);
                return sum.total(1);
            }
            if (!Input.hasDigit(folded) && !folded.contains(".")) {
                throw Input.invalid(SqlType.INTERVAL);
            }
            boolean ago = folded.endsWith(" ago");
            sum.addParts(Input.trim(folded.substring(folded.startsWith("@") ? 1 : 0, folded.length() - (ago ? 4 : 0))));
            return sum.total(ago ? -1 : 1);
        } catch (ArithmeticException overflow) {
            throw Numerics.outOfRange(SqlType.INTERVAL);
        }
    }

    static String format(Interval interval, int version) {
        if (version >= FIRST_VERSION_WITH_INFINITY && (interval.equals(INFINITY) || interval.equals(MINUS_INFINITY))) {
            return interval.months() > 0 ? "infinity" : "-infinity";
        }
        int[] counts = {interval.months() / 12, interval.months() % 12, interval.days()};
        String[] units = {" year", " mon", " day"};
        StringJoiner text = new StringJoiner(" ");
        String plus = "";
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] != 0) {
                text.add((counts[i] > 0 ? plus : "") + counts[i] + units[i] + (counts[i] == 1 ? "" : "s"));
                plus = counts[i] < 0 ? "+" : "";
            }
        }
        if (interval.microseconds() != 0 || text.length() == 0) {
            StringBuilder sign = new StringBuilder(interval.microseconds() < 0 ? "-" : plus);
            text.add(DateTimePrinter.appendClock(sign, interval.microseconds()));
        }
        return text.toString();
    }

    private Interval total(int sign) {
        return new Interval(
                Math.toIntExact(months * sign), Math.toIntExact(days * sign), Math.multiplyExact(micros, sign));
    }

    private void addIso(Matcher iso) {
        for (int i = 0; i < ISO_UNITS.size(); i++) {
            if (iso.group(i + 1) != null) {
                double count = Double.parseDouble(iso.group(i + 1));
                add(ISO_UNITS.get(i), (long) count, count % 1);
            }
        }
    }

    private void addParts(String text) {
        Matcher part = PART.matcher(text);
        for (int at = 0; at < text.length(); at = part.end()) {
            if (text.length() > MAX_LENGTH || !part.region(at, text.length()).lookingAt()) {
                throw notReproduced();
            }
            int sign = part.group("sign").equals("-") ? -1 : 1;
            long whole = sign * Long.parseLong(part.group("whole"));
            if (part.group("minute") != null) {
                add(TimeField.HOUR, whole, 0);
                add(TimeField.MINUTE, sign * atMost(59, part.group("minute")), 0);
                add(TimeField.SECOND, sign * atMost(60, part.group("second")), 0);
                double subsecond = Math.rint(fraction(part.group("subsecond")) * MICROS_PER_SECOND);
                add(TimeField.MICROSECOND, sign * (long) subsecond, 0);
                claim(TimeField.MILLISECOND);
            } else if (part.group("month") != null) {
                long count = Math.multiplyExact(whole, 12) + sign * atMost(11, part.group("month"));
                add(TimeField.MONTH, count, 0);
            } else {
                TimeField unit = unit(part.group("unit"), text.substring(part.end()));
                double fraction = sign * fraction(part.group("fraction"));
                add(unit, whole, fraction);
                if (unit == TimeField.SECOND && fraction != 0) {
                    claim(TimeField.MILLISECOND);
                    claim(TimeField.MICROSECOND);
                }
            }
        }
    }

    /** A number without a unit counts seconds at the end, and days before a clock time. */
    private static TimeField unit(@Nullable String word, String rest) {
        if (word != null) {
            return TimeField.named(word)
                    .orElseThrow(
                            () -> word.matches("ago|at|on|mm") ? notReproduced() : Input.invalid(SqlType.INTERVAL));
        }
        if (rest.isEmpty()) {
            return TimeField.SECOND;
        }
        if (rest.matches("[+-]?\\d+:.*")) {
            return TimeField.DAY;
        }
        throw notReproduced();
    }

    private void add(TimeField unit, long whole, double fraction) {
        claim(unit);
        switch (unit) {
            case MICROSECOND -> addMicros(whole, fraction, 1);
            case MILLISECOND -> addMicros(whole, fraction, 1000);
            case SECOND -> addMicros(whole, fraction, MICROS_PER_SECOND);
            case MINUTE -> addMicros(whole, fraction, Timestamps.MICROS_PER_MINUTE);
            case HOUR -> addMicros(whole, fraction, Timestamps.MICROS_PER_HOUR);
            case DAY -> addDays(whole, fraction, 1);
            case WEEK -> addDays(whole, fraction, 7);
            case MONTH -> {
                months += Math.toIntExact(whole);
                addDays(0, fraction, 30);
            }
            case YEAR -> addYears(whole, fraction, 1);
            case DECADE -> addYears(whole, fraction, 10);
            case CENTURY -> addYears(whole, fraction, 100);
            case MILLENNIUM -> addYears(whole, fraction, 1000);
            default -> throw Input.invalid(SqlType.INTERVAL);
        }
    }

    private void claim(TimeField unit) {
        if (!seen.add(unit)) {
            throw Input.invalid(SqlType.INTERVAL);
        }
    }

    private void addYears(long whole, double fraction, int years) {
        // PostgreSQL 14 drops a part of a month, and later versions round it.
        double extra = version < 15 ? fraction * 12 * years : Math.rint(fraction * years * 12);
        months += Math.toIntExact(whole) * 12L * years + (long) extra;
    }

    private void addDays(long whole, double fraction, int length) {
        double extra = fraction * length;
        days += (long) Math.toIntExact(whole) * length + (long) extra;
        addMicros(0, extra % 1, MICROS_PER_DAY);
    }

    private void addMicros(long whole, double fraction, long length) {
        double extra = fraction * length;
        if (Math.abs(Math.abs(extra % 1) - 0.5) < 1e-3) {
            throw notReproduced(); // Versions differ on half a microsecond.
        }
        micros = Math.addExact(micros, Math.addExact(Math.multiplyExact(whole, length), Math.round(extra)));
    }

    private static long atMost(int highest, @Nullable String digits) {
        long number = digits == null ? 0 : Long.parseLong(digits);
        if (number > highest) {
            throw Numerics.outOfRange(SqlType.INTERVAL);
        }
        return number;
    }

    private static double fraction(@Nullable String digits) {
        return digits == null ? 0 : Double.parseDouble(digits);
    }

    private static RowcastException notReproduced() {
        return Input.notReproduced(SqlType.INTERVAL, "write it like '1 year 2 days 03:04:05' or 'P1Y2DT3H4M5S'");
    }
}
