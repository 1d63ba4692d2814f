package io.rowcast.internal.dialect.postgres.function;

import static io.rowcast.internal.type.SqlType.BOOLEAN;
import static io.rowcast.internal.type.SqlType.DOUBLE;
import static io.rowcast.internal.type.SqlType.INTERVAL;
import static io.rowcast.internal.type.Words.MICROS_PER_DAY;
import static io.rowcast.internal.type.Words.MICROS_PER_SECOND;

import io.rowcast.Interval;
import io.rowcast.internal.dialect.postgres.value.IntervalText;
import io.rowcast.internal.dialect.postgres.value.Numerics;
import io.rowcast.internal.type.SqlType;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** Arithmetic on intervals. */
final class Intervals {

    static final int DAYS_PER_MONTH = 30;
    static final int SECONDS_PER_DAY = 86_400;

    private Intervals() {}

    static void addTo(FunctionTable table) {
        List<SqlType> one = List.of(INTERVAL);
        List<SqlType> two = List.of(INTERVAL, INTERVAL);
        table.values("+", two, INTERVAL, both -> add(finite(both[0]), finite(both[1])));
        table.values("-", two, INTERVAL, both -> add(finite(both[0]), negate(finite(both[1]))));
        table.values("-", one, INTERVAL, only -> negate(finite(only[0])));
        table.commutative("*", INTERVAL, DOUBLE, INTERVAL, (span, by) -> multiply(finite(span), (Double) by));
        table.values("/", List.of(INTERVAL, DOUBLE), INTERVAL, both -> divide(finite(both[0]), (Double) both[1]));
        table.values("justify_hours", one, INTERVAL, only -> justifyHours(finite(only[0])));
        table.values("justify_days", one, INTERVAL, only -> justifyDays(finite(only[0])));
        table.values("justify_interval", one, INTERVAL, only -> justify(finite(only[0])));
        table.values("isfinite", one, BOOLEAN, only -> !isInfinite(only[0]));
    }

    static Interval finite(Object interval) {
        if (isInfinite(interval)) {
            throw FunctionTable.notReproducedFor("infinite intervals");
        }
        return (Interval) interval;
    }

    static Interval of(long months, long days, long micros) {
        if (months != (int) months || days != (int) days) {
            throw Numerics.outOfRange(INTERVAL);
        }
        return new Interval((int) months, (int) days, micros);
    }

    static Interval negate(Interval span) {
        return of(
                -(long) span.months(),
                -(long) span.days(),
                IntegerFunctions.subtract(INTERVAL, 0, span.microseconds()));
    }

    private static boolean isInfinite(Object interval) {
        return interval.equals(IntervalText.INFINITY) || interval.equals(IntervalText.MINUS_INFINITY);
    }

    private static Interval add(Interval a, Interval b) {
        return of(
                (long) a.months() + b.months(),
                (long) a.days() + b.days(),
                IntegerFunctions.add(INTERVAL, a.microseconds(), b.microseconds()));
    }

    private static Interval multiply(Interval span, double factor) {
        if (Double.isInfinite(factor)) {
            throw FunctionTable.notReproducedFor("infinite intervals");
        }
        return scale(span, part -> part * factor);
    }

    private static Interval divide(Interval span, double divisor) {
        if (divisor == 0) {
            throw NumberFunctions.divisionByZero();
        }
        return scale(span, part -> part / divisor);
    }

    /** Scales each part. What is left of a month spills into days, and what is left of a day into the time. */
    private static Interval scale(Interval span, DoubleUnaryOperator scaling) {
        double months = scaling.applyAsDouble(span.months());
        double days = scaling.applyAsDouble(span.days());
        double spareDays = toSixPlaces(months % 1 * DAYS_PER_MONTH);
        double spareSeconds = toSixPlaces((days % 1 + spareDays - (int) spareDays) * SECONDS_PER_DAY);
        int carried = (int) (spareSeconds / SECONDS_PER_DAY);
        double micros = scaling.applyAsDouble((double) span.microseconds())
                + (spareSeconds - (double) carried * SECONDS_PER_DAY) * MICROS_PER_SECOND;
        Interval whole = of((long) months, (long) days, NumberCasts.rounded(INTERVAL, micros));
        return add(whole, new Interval(0, carried + (int) spareDays, 0));
    }

    private static double toSixPlaces(double value) {
        return Math.rint(value * 1e6) / 1e6;
    }

    private static Interval justifyHours(Interval span) {
        long days = span.days() + span.microseconds() / MICROS_PER_DAY;
        long micros = span.microseconds() % MICROS_PER_DAY;
        int borrowed = borrowed(days, micros);
        return of(span.months(), days - borrowed, micros + borrowed * MICROS_PER_DAY);
    }

    private static Interval justifyDays(Interval span) {
        long months = (long) span.months() + span.days() / DAYS_PER_MONTH;
        long days = span.days() % DAYS_PER_MONTH;
        long borrowed = borrowed(months, days);
        return of(months - borrowed, days + borrowed * DAYS_PER_MONTH, span.microseconds());
    }

    private static Interval justify(Interval span) {
        long days = (long) span.months() * DAYS_PER_MONTH + span.days() + span.microseconds() / MICROS_PER_DAY;
        long micros = span.microseconds() % MICROS_PER_DAY;
        int borrowed = borrowed(days, micros);
        days -= borrowed;
        return of(days / DAYS_PER_MONTH, days % DAYS_PER_MONTH, micros + borrowed * MICROS_PER_DAY);
    }

    /** How many of the larger unit to move into the smaller, so that their signs do not differ. */
    private static int borrowed(long larger, long smaller) {
        return Long.signum(larger) == -Long.signum(smaller) ? Long.signum(larger) : 0;
    }
}
