package io.rowcast.internal.dialect.postgres.function;

import static io.rowcast.internal.type.SqlType.DATE;
import static io.rowcast.internal.type.SqlType.DOUBLE;
import static io.rowcast.internal.type.SqlType.INTEGER;
import static io.rowcast.internal.type.SqlType.INTERVAL;
import static io.rowcast.internal.type.SqlType.TEXT;
import static io.rowcast.internal.type.SqlType.TIME;
import static io.rowcast.internal.type.SqlType.TIMESTAMP;
import static io.rowcast.internal.type.SqlType.TIMESTAMPTZ;
import static io.rowcast.internal.type.Words.MICROS_PER_SECOND;

import io.rowcast.Interval;
import io.rowcast.internal.dialect.postgres.value.Timestamps;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.Words;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/** Dates, times and intervals from numbers. */
final class TimeConstructors {

    private static final List<SqlType> FIELDS = List.of(INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, DOUBLE, TEXT);
    private static final List<SqlType> COUNTS = List.of(INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, DOUBLE);

    private TimeConstructors() {}

    static void addTo(FunctionTable table, ZoneId sessionZone) {
        List<SqlType> zoneless = FIELDS.subList(0, 6);
        table.values(
                "make_date", FIELDS.subList(0, 3), DATE, fields -> Words.toDate(Timestamps.checkedDate(day(fields))));
        table.values("make_time", FIELDS.subList(3, 6), TIME, fields -> Words.toValue(TIME, time(fields, 0)));
        table.values("make_timestamp", zoneless, TIMESTAMP, fields -> Words.toTimestamp(local(fields)));
        table.values("make_timestamptz", zoneless, TIMESTAMPTZ, fields -> instant(fields, sessionZone));
        table.values(
                "make_timestamptz", FIELDS, TIMESTAMPTZ, fields -> instant(fields, TemporalFunctions.zone(fields[6])));
        table.restrict("make_timestamptz", FIELDS, 6, TemporalFunctions::zone);
        for (int count = 0; count <= COUNTS.size(); count++) {
            int given = count;
            table.values("make_interval", COUNTS.subList(0, count), INTERVAL, counts -> interval(counts, given));
        }
        table.word("to_timestamp", DOUBLE, TIMESTAMPTZ, word -> fromEpoch(Double.longBitsToDouble(word)));
        table.notReproduced("to_timestamp", List.of(TEXT, TEXT), TIMESTAMPTZ);
    }

    /** A negative year is BC. */
    private static long day(Object[] fields) {
        int year = (Integer) fields[0];
        return Timestamps.dayOf(year < 0 ? -year : year, year < 0, (Integer) fields[1], (Integer) fields[2]);
    }

    private static long time(Object[] fields, int first) {
        long micros = NumberCasts.rounded(TIME, (Double) fields[first + 2] * MICROS_PER_SECOND);
        if (micros < 0 || micros > Timestamps.MICROS_PER_MINUTE) {
            throw Timestamps.fieldOutOfRange();
        }
        return Timestamps.timeOf((Integer) fields[first], (Integer) fields[first + 1], micros);
    }

    private static long local(Object[] fields) {
        return TimeArithmetic.atTime(day(fields), time(fields, 3));
    }

    private static Instant instant(Object[] fields, ZoneId zone) {
        return Words.toInstant(Timestamps.toInstant(local(fields), zone));
    }

    private static Interval interval(Object[] arguments, int given) {
        long[] counts = new long[COUNTS.size()];
        for (int i = 0; i < given; i++) {
            counts[i] = arguments[i] instanceof Double seconds
                    ? NumberCasts.rounded(INTERVAL, seconds * MICROS_PER_SECOND)
                    : (Integer) arguments[i];
        }
        long micros = counts[4] * Timestamps.MICROS_PER_HOUR + counts[5] * Timestamps.MICROS_PER_MINUTE;
        return Intervals.of(
                counts[0] * 12 + counts[1],
                counts[2] * 7 + counts[3],
                IntegerFunctions.add(INTERVAL, micros, counts[6]));
    }

    private static long fromEpoch(double seconds) {
        if (Double.isInfinite(seconds)) {
            return seconds > 0 ? Words.INFINITY : Words.MINUS_INFINITY;
        }
        double since2000 = seconds - (double) (Words.EPOCH_DAY * Intervals.SECONDS_PER_DAY);
        return Timestamps.checked(NumberCasts.rounded(TIMESTAMP, since2000 * MICROS_PER_SECOND));
    }
}
