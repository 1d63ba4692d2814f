package io.rowcast.internal.dialect.postgres.value;

import static io.rowcast.internal.type.Words.MICROS_PER_DAY;
import static io.rowcast.internal.type.Words.MICROS_PER_SECOND;

import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.Words;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;

/** The ranges of dates and timestamps, and the way between a zone's clock and an instant. All work on {@link Words}. */
public final class Timestamps {

    public static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
    public static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;

    public static final long FIRST_DAY = Words.FIRST_DAY;
    public static final long END_OF_TIMESTAMPS = Words.END_OF_TIMESTAMPS;

    /** 5874898-01-01. */
    private static final long END_OF_DATES = 2_145_031_949;

    private Timestamps() {}

    public static long checkedDate(long day) {
        if (day < FIRST_DAY || day >= END_OF_DATES) {
            throw new EvaluationException("date out of range");
        }
        return day;
    }

    public static long checked(long timestamp) {
        if (timestamp < FIRST_DAY * MICROS_PER_DAY || timestamp >= END_OF_TIMESTAMPS * MICROS_PER_DAY) {
            throw outOfRange();
        }
        return timestamp;
    }

    private static EvaluationException outOfRange() {
        return new EvaluationException("timestamp out of range");
    }

    public static EvaluationException fieldOutOfRange() {
        return new EvaluationException("date/time field value out of range");
    }

    /** The day with these fields, where years start at 1 in both eras. */
    public static long dayOf(int year, boolean bc, int month, int day) {
        if (year < 1 || year >= Year.MAX_VALUE) {
            throw fieldOutOfRange();
        }
        try {
            return Words.ofDate(LocalDate.of(bc ? 1 - year : year, month, day));
        } catch (DateTimeException noSuchDay) {
            throw fieldOutOfRange();
        }
    }

    /** The time of day with these fields, up to 24:00. */
    public static long timeOf(int hour, int minute, long micros) {
        long time = hour * MICROS_PER_HOUR + minute * MICROS_PER_MINUTE + micros;
        if (hour < 0 || minute < 0 || minute > 59 || time > MICROS_PER_DAY) {
            throw fieldOutOfRange();
        }
        return time;
    }

    /** A clock reading. It may lie just outside the range, because a zone's offset can still bring it back. */
    public static long at(long day, long timeOfDay) {
        if (day < FIRST_DAY - 1 || day > END_OF_TIMESTAMPS) {
            throw outOfRange();
        }
        return day * MICROS_PER_DAY + timeOfDay;
    }

    public static long day(long timestamp) {
        return Math.floorDiv(timestamp, MICROS_PER_DAY);
    }

    public static long timeOfDay(long timestamp) {
        return Math.floorMod(timestamp, MICROS_PER_DAY);
    }

    /** Microseconds east of UTC at a finite instant. */
    public static long offset(long instant, ZoneId zone) {
        return zone.getRules().getOffset(Words.toInstant(instant)).getTotalSeconds() * MICROS_PER_SECOND;
    }

    /** What the zone's clock reads. The range is not checked. */
    public static long toLocal(long instant, ZoneId zone) {
        return Words.isInfinite(instant) ? instant : instant + offset(instant, zone);
    }

    /** When the zone's clock reads this. A reading that is skipped or repeated gets the later of its two instants. */
    public static long toInstant(long local, ZoneId zone) {
        if (Words.isInfinite(local)) {
            return local;
        }
        LocalDateTime reading = Words.toTimestamp(local);
        ZoneOffsetTransition change = zone.getRules().getTransition(reading);
        int seconds = change == null
                ? zone.getRules().getOffset(reading).getTotalSeconds()
                : Math.min(
                        change.getOffsetBefore().getTotalSeconds(),
                        change.getOffsetAfter().getTotalSeconds());
        return checked(local - seconds * MICROS_PER_SECOND);
    }
}
