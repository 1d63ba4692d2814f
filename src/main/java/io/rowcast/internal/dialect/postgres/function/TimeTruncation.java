package io.rowcast.internal.dialect.postgres.function;

import static io.rowcast.internal.type.SqlType.INTERVAL;
import static io.rowcast.internal.type.SqlType.TEXT;
import static io.rowcast.internal.type.SqlType.TIMESTAMP;
import static io.rowcast.internal.type.SqlType.TIMESTAMPTZ;

import io.rowcast.Interval;
import io.rowcast.internal.dialect.postgres.value.TimeField;
import io.rowcast.internal.dialect.postgres.value.Timestamps;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.Words;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.IsoFields;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** {@code date_trunc} and {@code date_bin}. */
final class TimeTruncation {

    private static final Set<TimeField> UNITS = EnumSet.range(TimeField.MICROSECOND, TimeField.MILLENNIUM);
    private static final Map<TimeField, Long> MICROS = Map.of(
            TimeField.MICROSECOND, 1L,
            TimeField.MILLISECOND, 1000L,
            TimeField.SECOND, Words.MICROS_PER_SECOND,
            TimeField.MINUTE, Timestamps.MICROS_PER_MINUTE,
            TimeField.HOUR, Timestamps.MICROS_PER_HOUR);
    private static final Map<TimeField, Integer> MONTHS = Map.of(
            TimeField.MONTH, 1,
            TimeField.QUARTER, 3,
            TimeField.YEAR, 12,
            TimeField.DECADE, 120,
            TimeField.CENTURY, 1200,
            TimeField.MILLENNIUM, 12_000);

    private static final int FIRST_VERSION_CHECKING_UNIT_OF_INFINITY = 18;

    private final int version;

    TimeTruncation(int version) {
        this.version = version;
    }

    void addTo(FunctionTable table, ZoneId sessionZone) {
        for (SqlType type : List.of(TIMESTAMP, TIMESTAMPTZ)) {
            ZoneId clock = TemporalFunctions.clock(type, sessionZone);
            table.values("date_trunc", List.of(TEXT, type), type, both -> truncate(type, both[0], both[1], clock));
            table.values(
                    "date_bin",
                    List.of(INTERVAL, type, type),
                    type,
                    all -> Words.toValue(type, bin((Interval) all[0], Words.of(type, all[1]), Words.of(type, all[2]))));
        }
        List<SqlType> zoned = List.of(TEXT, TIMESTAMPTZ, TEXT);
        table.values(
                "date_trunc",
                zoned,
                TIMESTAMPTZ,
                all -> truncate(TIMESTAMPTZ, all[0], all[1], TemporalFunctions.zone(all[2])));
        table.restrict("date_trunc", zoned, 2, TemporalFunctions::zone);
        table.values(
                "date_trunc",
                List.of(TEXT, INTERVAL),
                INTERVAL,
                both -> truncate(TemporalFunctions.field(both[0], INTERVAL), Intervals.finite(both[1])));
    }

    private Object truncate(SqlType type, Object unit, Object value, ZoneId clock) {
        long word = Words.of(type, value);
        if (Words.isInfinite(word)) {
            if (version >= FIRST_VERSION_CHECKING_UNIT_OF_INFINITY
                    && !UNITS.contains(TemporalFunctions.field(unit, type))) {
                throw TemporalFunctions.unsupportedUnit(type);
            }
            return value;
        }
        TimeField field = TemporalFunctions.field(unit, type);
        long local = Timestamps.toLocal(word, clock);
        Long length = MICROS.get(field);
        if (length != null) {
            // The offset is kept, so a repeated hour stays the one that it was.
            return Words.toValue(type, Timestamps.checked(word - Math.floorMod(local, length)));
        }
        long day = Words.ofDate(firstDay(type, field, Words.toDate(Timestamps.day(local))));
        return Words.toValue(type, Timestamps.toInstant(Timestamps.at(day, 0), clock));
    }

    private static LocalDate firstDay(SqlType type, TimeField field, LocalDate date) {
        int year = date.getYear();
        return switch (field) {
            case DAY -> date;
            case WEEK -> date.with(DayOfWeek.MONDAY);
            case MONTH -> date.withDayOfMonth(1);
            case QUARTER -> date.with(IsoFields.DAY_OF_QUARTER, 1);
            case YEAR -> date.withDayOfYear(1);
            case DECADE -> LocalDate.of(year - Math.floorMod(year, 10), 1, 1);
            case CENTURY -> LocalDate.of(year - Math.floorMod(year - 1, 100), 1, 1);
            case MILLENNIUM -> LocalDate.of(year - Math.floorMod(year - 1, 1000), 1, 1);
            default -> throw TemporalFunctions.unsupportedUnit(type);
        };
    }

    private static Interval truncate(TimeField field, Interval span) {
        Integer months = MONTHS.get(field);
        if (months != null) {
            return new Interval(span.months() - span.months() % months, 0, 0);
        }
        Long length = MICROS.get(field);
        if (length == null && field != TimeField.DAY) {
            throw TemporalFunctions.unsupportedUnit(INTERVAL);
        }
        return new Interval(span.months(), span.days(), length == null ? 0 : span.microseconds() / length * length);
    }

    private static long bin(Interval stride, long timestamp, long origin) {
        if (Words.isInfinite(timestamp)) {
            return timestamp;
        }
        long days = IntegerFunctions.multiply(INTERVAL, stride.days(), Words.MICROS_PER_DAY);
        long length = IntegerFunctions.add(INTERVAL, days, stride.microseconds());
        if (stride.months() != 0 || length <= 0 || Words.isInfinite(origin)) {
            throw new EvaluationException("date_bin needs a finite origin and a positive stride without months");
        }
        long intoBin = Math.floorMod(IntegerFunctions.subtract(INTERVAL, timestamp, origin), length);
        return Timestamps.checked(IntegerFunctions.subtract(TIMESTAMP, timestamp, intoBin));
    }
}
