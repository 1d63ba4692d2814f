package io.rowcast.internal.dialect.postgres.function;

import static io.rowcast.internal.type.SqlType.BOOLEAN;
import static io.rowcast.internal.type.SqlType.DATE;
import static io.rowcast.internal.type.SqlType.INTEGER;
import static io.rowcast.internal.type.SqlType.INTERVAL;
import static io.rowcast.internal.type.SqlType.TIME;
import static io.rowcast.internal.type.SqlType.TIMESTAMP;
import static io.rowcast.internal.type.SqlType.TIMESTAMPTZ;
import static io.rowcast.internal.type.Words.MICROS_PER_DAY;
import static io.rowcast.internal.type.Words.MICROS_PER_SECOND;

import io.rowcast.Interval;
import io.rowcast.internal.dialect.postgres.value.Timestamps;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.Words;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.LongUnaryOperator;

/** Sums and differences of dates, times and timestamps, and moving between zones. */
final class TimeArithmetic {

    private TimeArithmetic() {}

    static void addTo(FunctionTable table, ZoneId sessionZone) {
        table.words("+", DATE, INTEGER, DATE, TimeArithmetic::plusDays);
        table.words("+", INTEGER, DATE, DATE, (days, date) -> plusDays(date, days));
        table.words("-", DATE, INTEGER, DATE, (date, days) -> plusDays(date, -days));
        table.words("-", DATE, DATE, INTEGER, TimeArithmetic::daysBetween);
        table.words("+", DATE, TIME, TIMESTAMP, TimeArithmetic::atTime);
        table.words("+", TIME, DATE, TIMESTAMP, (time, date) -> atTime(date, time));
        table.word("isfinite", DATE, BOOLEAN, word -> Words.isInfinite(word) ? 0 : 1);
        shifts(table, DATE, TIMESTAMP, (date, span) -> plus(atTime(date, 0), span, ZoneOffset.UTC));
        shifts(table, TIME, TIME, (time, span) -> Math.floorMod(time + span.microseconds(), MICROS_PER_DAY));
        between(table, "-", TIME, (a, b) -> new Interval(0, 0, a - b));
        for (SqlType type : List.of(TIMESTAMP, TIMESTAMPTZ)) {
            ZoneId clock = TemporalFunctions.clock(type, sessionZone);
            shifts(table, type, type, (timestamp, span) -> plus(timestamp, span, clock));
            between(table, "-", type, TimeArithmetic::elapsed);
            between(table, "age", type, (a, b) -> a < b ? Intervals.negate(age(b, a, clock)) : age(a, b, clock));
            table.notReproduced("age", List.of(type), INTERVAL);
            table.word("isfinite", type, BOOLEAN, word -> Words.isInfinite(word) ? 0 : 1);
            atTimeZone(table, type);
        }
        table.notReproduced("timezone", List.of(SqlType.TEXT, TIME), SqlType.of(TypeKind.OTHER, "time with time zone"));
    }

    private static void shifts(FunctionTable table, SqlType type, SqlType result, Shift shift) {
        BiFunction<Object, Interval, Object> boxed =
                (start, span) -> Words.toValue(result, shift.apply(Words.of(type, start), span));
        table.commutative("+", type, INTERVAL, result, (start, span) -> boxed.apply(start, Intervals.finite(span)));
        table.values(
                "-",
                List.of(type, INTERVAL),
                result,
                both -> boxed.apply(both[0], Intervals.negate(Intervals.finite(both[1]))));
    }

    private static void between(FunctionTable table, String name, SqlType type, Distance distance) {
        table.values(
                name,
                List.of(type, type),
                INTERVAL,
                both -> distance.apply(Words.of(type, both[0]), Words.of(type, both[1])));
    }

    private static void atTimeZone(FunctionTable table, SqlType type) {
        boolean toLocal = type.equals(TIMESTAMPTZ);
        SqlType result = toLocal ? TIMESTAMP : TIMESTAMPTZ;
        for (SqlType zoneType : List.of(SqlType.TEXT, INTERVAL)) {
            table.values("timezone", List.of(zoneType, type), result, both -> {
                long word = Words.of(type, both[1]);
                if (Words.isInfinite(word)) {
                    return Words.toValue(result, word);
                }
                if (both[0] instanceof Interval offset) {
                    long east = wholeSeconds(offset);
                    return Words.toValue(result, plusMicros(word, toLocal ? east : -east));
                }
                ZoneId zone = TemporalFunctions.zone(both[0]);
                return Words.toValue(
                        result,
                        toLocal
                                ? Timestamps.checked(Timestamps.toLocal(word, zone))
                                : Timestamps.toInstant(word, zone));
            });
        }
        table.notReproduced("timezone", List.of(type), result);
        table.restrict("timezone", List.of(SqlType.TEXT, type), 0, TemporalFunctions::zone);
    }

    private static long wholeSeconds(Interval offset) {
        if (offset.months() != 0 || offset.days() != 0) {
            throw new EvaluationException("interval time zone must not include months or days");
        }
        return (int) (offset.microseconds() / MICROS_PER_SECOND) * MICROS_PER_SECOND;
    }

    private static long plusDays(long date, long days) {
        return Words.isInfinite(date) ? date : Timestamps.checkedDate(date + days);
    }

    static long atTime(long date, long time) {
        return Words.isInfinite(date) ? date : Timestamps.checked(Timestamps.at(date, time));
    }

    private static long plusMicros(long timestamp, long micros) {
        return Timestamps.checked(IntegerFunctions.add(TIMESTAMP, timestamp, micros));
    }

    /** Months and then days move the zone's calendar and keep its clock; the time part is elapsed time. */
    private static long plus(long timestamp, Interval span, ZoneId clock) {
        if (Words.isInfinite(timestamp)) {
            return timestamp;
        }
        long moved = timestamp;
        if (span.months() != 0) {
            moved = onCalendar(
                    moved, clock, day -> Words.ofDate(Words.toDate(day).plusMonths(span.months())));
        }
        if (span.days() != 0) {
            moved = onCalendar(moved, clock, day -> day + span.days());
        }
        return plusMicros(moved, span.microseconds());
    }

    private static long onCalendar(long timestamp, ZoneId clock, LongUnaryOperator move) {
        long local = Timestamps.toLocal(timestamp, clock);
        return Timestamps.toInstant(
                Timestamps.at(move.applyAsLong(Timestamps.day(local)), Timestamps.timeOfDay(local)), clock);
    }

    private static long daysBetween(long a, long b) {
        if (Words.isInfinite(a) || Words.isInfinite(b)) {
            throw new EvaluationException("cannot subtract infinite dates");
        }
        return a - b;
    }

    /** By its version, the database raises, or gives an infinite or a meaningless interval. */
    private static void requireFinite(long a, long b) {
        if (Words.isInfinite(a) || Words.isInfinite(b)) {
            throw FunctionTable.notReproducedFor("the time to or from an infinite timestamp");
        }
    }

    private static Interval elapsed(long a, long b) {
        requireFinite(a, b);
        long micros = a - b;
        if ((micros < 0) != (a < b)) {
            throw FunctionTable.notReproducedFor("a difference of over 292,000 years");
        }
        return Intervals.of(0, micros / MICROS_PER_DAY, micros % MICROS_PER_DAY);
    }

    /** Subtracts field by field. A borrowed month is as long as the earlier timestamp's. */
    private static Interval age(long later, long earlier, ZoneId clock) {
        requireFinite(later, earlier);
        LocalDateTime end = Words.toTimestamp(Timestamps.toLocal(later, clock));
        LocalDateTime start = Words.toTimestamp(Timestamps.toLocal(earlier, clock));
        long micros = (end.toLocalTime().toNanoOfDay() - start.toLocalTime().toNanoOfDay()) / 1000;
        int days = end.getDayOfMonth() - start.getDayOfMonth() - (micros < 0 ? 1 : 0);
        long months = (end.getYear() - start.getYear()) * 12L + end.getMonthValue() - start.getMonthValue();
        return Intervals.of(
                days < 0 ? months - 1 : months,
                days < 0 ? days + start.toLocalDate().lengthOfMonth() : days,
                Timestamps.timeOfDay(micros));
    }

    private interface Shift {
        long apply(long start, Interval span);
    }

    private interface Distance {
        Interval apply(long a, long b);
    }
}
