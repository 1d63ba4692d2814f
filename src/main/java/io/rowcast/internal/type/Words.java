package io.rowcast.internal.type;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;

/**
 * The unboxed form of the types that fit a {@code long}.
 *
 * <p>A boolean is 0 or 1 and an enum its label's position. Both floats are the bits of a double. A time counts
 * microseconds from midnight. Dates count days and timestamps microseconds from 2000-01-01, where PostgreSQL's whole
 * range fits; their infinities are the largest and smallest {@code long}.
 */
public final class Words {

    public static final long INFINITY = Long.MAX_VALUE;
    public static final long MINUS_INFINITY = Long.MIN_VALUE;
    public static final long MICROS_PER_SECOND = 1_000_000;
    public static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

    /** Days from 1970-01-01 to 2000-01-01. */
    public static final long EPOCH_DAY = 10_957;

    /** 4714-11-24 BC, which is Julian day 0. */
    public static final long FIRST_DAY = -2_451_545;

    /** 294277-01-01, the first day without timestamps. */
    public static final long END_OF_TIMESTAMPS = 106_751_983;

    private static final long EPOCH_SECOND = EPOCH_DAY * 86_400;

    private Words() {}

    /** Unboxes a value of a word type. */
    public static long of(SqlType type, Object value) {
        return switch (type.kind()) {
            case INTEGER -> (Integer) value;
            case BIGINT -> (Long) value;
            case SMALLINT -> (Short) value;
            case BOOLEAN -> (Boolean) value ? 1 : 0;
            case REAL -> Double.doubleToLongBits((Float) value);
            case DOUBLE -> Double.doubleToLongBits((Double) value);
            case ENUM -> type.labels().indexOf((String) value);
            case DATE -> ofDate((LocalDate) value);
            case TIME -> value.equals(LocalTime.MAX) ? MICROS_PER_DAY : ((LocalTime) value).toNanoOfDay() / 1000;
            case TIMESTAMP -> ofTimestamp((LocalDateTime) value);
            case TIMESTAMPTZ -> ofInstant((Instant) value);
            default -> throw new IllegalArgumentException(type + " does not fit a word");
        };
    }

    /** Boxes a word. */
    public static Object toValue(SqlType type, long word) {
        return switch (type.kind()) {
            case INTEGER -> Integer.valueOf((int) word);
            case BIGINT -> Long.valueOf(word);
            case SMALLINT -> Short.valueOf((short) word);
            case BOOLEAN -> Boolean.valueOf(word != 0);
            case REAL -> Float.valueOf((float) Double.longBitsToDouble(word));
            case DOUBLE -> Double.valueOf(Double.longBitsToDouble(word));
            case ENUM -> type.labels().get((int) word);
            case DATE -> toDate(word);
            case TIME -> word == MICROS_PER_DAY ? LocalTime.MAX : LocalTime.ofNanoOfDay(word * 1000);
            case TIMESTAMP -> toTimestamp(word);
            case TIMESTAMPTZ -> toInstant(word);
            default -> throw new IllegalArgumentException(type + " does not fit a word");
        };
    }

    /** Maps a float's word to a long with the same order: the zeros are equal, and NaN is above everything. */
    public static long floatRank(long word) {
        long bits = Double.doubleToLongBits(Double.longBitsToDouble(word) + 0.0);
        return bits ^ ((bits >> 63) >>> 1);
    }

    public static boolean isInfinite(long word) {
        return word == INFINITY || word == MINUS_INFINITY;
    }

    public static long ofDate(LocalDate date) {
        if (date.equals(LocalDate.MAX)) {
            return INFINITY;
        }
        return date.equals(LocalDate.MIN) ? MINUS_INFINITY : date.toEpochDay() - EPOCH_DAY;
    }

    public static LocalDate toDate(long word) {
        if (isInfinite(word)) {
            return word > 0 ? LocalDate.MAX : LocalDate.MIN;
        }
        return LocalDate.ofEpochDay(word + EPOCH_DAY);
    }

    public static long ofTimestamp(LocalDateTime timestamp) {
        if (timestamp.equals(LocalDateTime.MAX)) {
            return INFINITY;
        }
        return timestamp.equals(LocalDateTime.MIN)
                ? MINUS_INFINITY
                : micros(timestamp.toEpochSecond(ZoneOffset.UTC), timestamp.get(ChronoField.NANO_OF_SECOND));
    }

    public static LocalDateTime toTimestamp(long word) {
        if (isInfinite(word)) {
            return word > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
        }
        return LocalDateTime.ofInstant(toInstant(word), ZoneOffset.UTC);
    }

    public static long ofInstant(Instant instant) {
        if (instant.equals(Instant.MAX)) {
            return INFINITY;
        }
        return instant.equals(Instant.MIN) ? MINUS_INFINITY : micros(instant.getEpochSecond(), instant.getNano());
    }

    public static Instant toInstant(long word) {
        if (isInfinite(word)) {
            return word > 0 ? Instant.MAX : Instant.MIN;
        }
        return Instant.ofEpochSecond(
                Math.floorDiv(word, MICROS_PER_SECOND) + EPOCH_SECOND, Math.floorMod(word, MICROS_PER_SECOND) * 1000);
    }

    private static long micros(long epochSecond, int nano) {
        return (epochSecond - EPOCH_SECOND) * MICROS_PER_SECOND + nano / 1000;
    }
}
