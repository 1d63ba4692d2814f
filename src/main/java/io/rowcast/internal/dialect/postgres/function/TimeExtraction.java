package io.rowcast.internal.dialect.postgres.function;

import static io.rowcast.internal.type.SqlType.DATE;
import static io.rowcast.internal.type.SqlType.INTERVAL;
import static io.rowcast.internal.type.SqlType.TEXT;
import static io.rowcast.internal.type.SqlType.TIME;
import static io.rowcast.internal.type.SqlType.TIMESTAMP;
import static io.rowcast.internal.type.SqlType.TIMESTAMPTZ;
import static io.rowcast.internal.type.Words.MICROS_PER_DAY;
import static io.rowcast.internal.type.Words.MICROS_PER_SECOND;

import io.rowcast.Interval;
import io.rowcast.internal.dialect.postgres.value.TimeField;
import io.rowcast.internal.dialect.postgres.value.Timestamps;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.Words;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.IsoFields;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code extract}, which is exact, and {@code date_part}, whose fractions round as doubles do at each step. */
final class TimeExtraction {

    private static final Set<TimeField> CLOCK_FIELDS = EnumSet.range(TimeField.MICROSECOND, TimeField.HOUR);
    private static final Set<TimeField> ZONE_FIELDS = EnumSet.range(TimeField.TIMEZONE, TimeField.TIMEZONE_MINUTE);

    /** Infinite for an infinite timestamp, where the others are NULL. */
    private static final Set<TimeField> GROWING_FIELDS = EnumSet.of(
            TimeField.YEAR,
            TimeField.DECADE,
            TimeField.CENTURY,
            TimeField.MILLENNIUM,
            TimeField.ISOYEAR,
            TimeField.JULIAN,
            TimeField.EPOCH);

    private static final long EPOCH_MICROS = Words.EPOCH_DAY * MICROS_PER_DAY;
    private static final long SECONDS_PER_YEAR = 31_557_600;
    private static final int FIRST_VERSION_WITH_INTERVAL_WEEKS = 18;

    private final boolean exact;
    private final ZoneId sessionZone;
    private final int version;

    private TimeExtraction(boolean exact, ZoneId sessionZone, int version) {
        this.exact = exact;
        this.sessionZone = sessionZone;
        this.version = version;
    }

    static void addTo(FunctionTable table, ZoneId sessionZone, int version) {
        TimeExtraction extract = new TimeExtraction(true, sessionZone, version);
        TimeExtraction datePart = new TimeExtraction(false, sessionZone, version);
        for (SqlType type : List.of(DATE, TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL)) {
            table.values("extract", List.of(TEXT, type), SqlType.NUMERIC, both -> extract.of(type, both[0], both[1]));
            table.values("date_part", List.of(TEXT, type), SqlType.DOUBLE, both -> datePart.of(type, both[0], both[1]));
        }
    }

    /** Skips year 0, as the database's calendar does. */
    static int signedYear(int isoYear) {
        return isoYear > 0 ? isoYear : isoYear - 1;
    }

    private @Nullable Object of(SqlType type, Object unit, Object value) {
        TimeField field = "mm".equalsIgnoreCase((String) unit) ? TimeField.MINUTE : TemporalFunctions.field(unit, type);
        if (value instanceof Interval) {
            return ofInterval(field, Intervals.finite(value));
        }
        long word = Words.of(type, value);
        if (type.equals(TIME)) {
            return field == TimeField.EPOCH ? seconds(word) : ofClock(TIME, field, word);
        }
        if (type.equals(DATE) && !exact) {
            return ofTimestamp(TIMESTAMP, field, TimeArithmetic.atTime(word, 0));
        }
        return type.equals(DATE) ? ofDate(field, word) : ofTimestamp(type, field, word);
    }

    private @Nullable Object ofDate(TimeField field, long day) {
        if (CLOCK_FIELDS.contains(field) || ZONE_FIELDS.contains(field)) {
            throw TemporalFunctions.unsupportedUnit(DATE);
        }
        return Words.isInfinite(day) ? ofInfinity(field, day) : whole(ofDay(DATE, field, day));
    }

    private static @Nullable Double ofInfinity(TimeField field, long word) {
        return GROWING_FIELDS.contains(field) ? Double.valueOf(Long.signum(word) * Double.POSITIVE_INFINITY) : null;
    }

    private @Nullable Object ofTimestamp(SqlType type, TimeField field, long word) {
        if (Words.isInfinite(word)) {
            return ofInfinity(field, word);
        }
        long offset = Timestamps.offset(word, TemporalFunctions.clock(type, sessionZone));
        long day = Timestamps.day(word + offset);
        long time = Timestamps.timeOfDay(word + offset);
        if (ZONE_FIELDS.contains(field) && type.equals(TIMESTAMP)) {
            throw TemporalFunctions.unsupportedUnit(type);
        }
        return switch (field) {
            case EPOCH -> epoch(word);
            case JULIAN -> julian(day - Timestamps.FIRST_DAY, time);
            case TIMEZONE -> whole(offset / MICROS_PER_SECOND);
            case TIMEZONE_HOUR -> ofClock(type, TimeField.HOUR, offset);
            case TIMEZONE_MINUTE -> ofClock(type, TimeField.MINUTE, offset);
            default -> CLOCK_FIELDS.contains(field) ? ofClock(type, field, time) : whole(ofDay(type, field, day));
        };
    }

    private Object epoch(long word) {
        if (word < Long.MAX_VALUE - EPOCH_MICROS) {
            return seconds(word + EPOCH_MICROS);
        }
        // The last 30 years overflow a long, and the database then divides with less precision.
        BigDecimal micros = BigDecimal.valueOf(word).add(BigDecimal.valueOf(EPOCH_MICROS));
        return exact
                ? NumericFunctions.divide(micros, BigDecimal.valueOf(MICROS_PER_SECOND))
                        .setScale(6, RoundingMode.HALF_UP)
                : Double.valueOf(((double) word + (double) EPOCH_MICROS) / 1e6);
    }

    private Object julian(long day, long time) {
        return exact
                ? NumericFunctions.divide(BigDecimal.valueOf(time), BigDecimal.valueOf(MICROS_PER_DAY))
                        .add(BigDecimal.valueOf(day))
                : Double.valueOf((double) day + inSteps(time, 1e6) / Intervals.SECONDS_PER_DAY);
    }

    private static long ofDay(SqlType type, TimeField field, long day) {
        LocalDate date = Words.toDate(day);
        int year = date.getYear();
        return switch (field) {
            case DAY -> date.getDayOfMonth();
            case WEEK -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case MONTH -> date.getMonthValue();
            case QUARTER -> date.get(IsoFields.QUARTER_OF_YEAR);
            case YEAR -> signedYear(year);
            case DECADE -> Math.floorDiv(year, 10);
            case CENTURY -> signedYear(Math.floorDiv(year - 1, 100) + 1);
            case MILLENNIUM -> signedYear(Math.floorDiv(year - 1, 1000) + 1);
            case ISOYEAR -> signedYear(date.get(IsoFields.WEEK_BASED_YEAR));
            case DOW -> date.getDayOfWeek().getValue() % 7;
            case ISODOW -> date.getDayOfWeek().getValue();
            case DOY -> date.getDayOfYear();
            case JULIAN -> day - Timestamps.FIRST_DAY;
            case EPOCH -> (day + Words.EPOCH_DAY) * Intervals.SECONDS_PER_DAY;
            default -> throw TemporalFunctions.unsupportedUnit(type);
        };
    }

    private Object ofClock(SqlType type, TimeField field, long time) {
        long micros = time % Timestamps.MICROS_PER_MINUTE;
        return switch (field) {
            case MICROSECOND -> whole(micros);
            case MILLISECOND -> exact ? BigDecimal.valueOf(micros, 3) : Double.valueOf(inSteps(micros, 1e3));
            case SECOND -> exact ? BigDecimal.valueOf(micros, 6) : Double.valueOf(inSteps(micros, 1e6));
            case MINUTE -> whole(time / Timestamps.MICROS_PER_MINUTE % 60);
            case HOUR -> whole(time / Timestamps.MICROS_PER_HOUR);
            default -> throw TemporalFunctions.unsupportedUnit(type);
        };
    }

    private Object ofInterval(TimeField field, Interval span) {
        int years = span.months() / 12;
        int months = span.months() % 12;
        if (version >= FIRST_VERSION_WITH_INTERVAL_WEEKS
                && (field == TimeField.WEEK || (field == TimeField.QUARTER && span.months() < 0))) {
            throw FunctionTable.notReproducedFor("the week of an interval, or the quarter of a negative one");
        }
        return switch (field) {
            case DAY -> whole(span.days());
            case MONTH -> whole(months);
            case QUARTER -> whole(months / 3 + 1L);
            case YEAR -> whole(years);
            case DECADE -> whole(years / 10);
            case CENTURY -> whole(years / 100);
            case MILLENNIUM -> whole(years / 1000);
            case EPOCH ->
                plusSeconds(
                        span.microseconds(),
                        years * SECONDS_PER_YEAR,
                        (long) months * Intervals.DAYS_PER_MONTH * Intervals.SECONDS_PER_DAY,
                        (long) span.days() * Intervals.SECONDS_PER_DAY);
            default -> ofClock(INTERVAL, field, span.microseconds());
        };
    }

    private Object plusSeconds(long micros, long ofYears, long ofMonths, long ofDays) {
        return exact
                ? BigDecimal.valueOf(micros, 6).add(BigDecimal.valueOf(ofYears + ofMonths + ofDays))
                : Double.valueOf((double) micros / 1e6 + (double) ofYears + (double) ofMonths + (double) ofDays);
    }

    /** Divides the whole seconds and their fraction apart, and adds them. */
    private static double inSteps(long micros, double unit) {
        long fraction = micros % MICROS_PER_SECOND;
        return (double) (micros - fraction) / unit + (double) fraction / unit;
    }

    private Object seconds(long micros) {
        return plusSeconds(micros, 0, 0, 0);
    }

    private Object whole(long value) {
        return exact ? BigDecimal.valueOf(value) : Double.valueOf((double) value);
    }
}
