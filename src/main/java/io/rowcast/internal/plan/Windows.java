package io.rowcast.internal.plan;

import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.Words;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The windows of a HOP, or of a TUMBLE, whose hop is its size. Times are {@link Words}; {@code instants} says whether
 * they are a timestamptz's or zoneless.
 *
 * <p>Inside, times are whole seconds from 1970, which cannot overflow. A position counts the hop's unit from then.
 *
 * @param inMonths whether the hop and the size count calendar months, and not seconds
 * @param zone null if the query names none
 */
public record Windows(
        boolean inMonths, long hop, long size, @Nullable ZoneId zone) {

    /** What a window's bounds are counted on. */
    public enum Alignment {
        /** The time as written, or UTC for an instant. */
        PLAIN,
        /** The zone's offset at the row's own time. The size is elapsed time. */
        OWN_OFFSET,
        /** The zone's clock, for the start and the end alike. */
        WALL_CLOCK
    }

    private static final long HOUR = 3600;

    /** Also the most by which a zone has ever moved its clock. */
    private static final long DAY = 24 * HOUR;

    private static final long WORD_EPOCH = Words.EPOCH_DAY * DAY;
    private static final long FIRST_SECOND = WORD_EPOCH + Words.FIRST_DAY * DAY;
    private static final long LAST_SECOND = WORD_EPOCH + Words.END_OF_TIMESTAMPS * DAY - 1;
    private static final long[] NONE = {};

    public Alignment alignment(boolean instants) {
        if (!instants || zone == null || zone.equals(ZoneOffset.UTC)) {
            return Alignment.PLAIN;
        }
        return !inMonths && hop <= HOUR ? Alignment.OWN_OFFSET : Alignment.WALL_CLOCK;
    }

    /** How many windows hold a time at most, unless a zone changes its clock. */
    public long overlap() {
        return (size + hop - 1) / hop;
    }

    /**
     * The start and the end of each window that holds a time, earliest first. An infinite time is in none.
     *
     * @throws EvaluationException if a bound is out of the type's range
     */
    public long[] holding(long time, boolean instants) {
        if (Words.isInfinite(time)) {
            return NONE;
        }
        long second = Math.floorDiv(time, Words.MICROS_PER_SECOND) + WORD_EPOCH;
        return switch (alignment(instants)) {
            case PLAIN -> atOffset(second, 0);
            case OWN_OFFSET -> atOffset(second, offsetAt(second));
            case WALL_CLOCK -> onWallClock(second);
        };
    }

    /**
     * When a window's bound is reached. A zoneless one needs a zone, and is reached once that zone's clock will not read
     * an earlier time again. So a later bound is never reached sooner.
     */
    public Instant instantOf(long bound, boolean instants) {
        Instant asWritten = Words.toInstant(bound);
        return instants || Words.isInfinite(bound)
                ? asWritten
                : Instant.ofEpochSecond(lastReaching(asWritten.getEpochSecond()));
    }

    /** The first instant after this one at which a window ends. Never later than that, though it may be earlier. */
    public Instant nextEnd(Instant after, boolean instants) {
        if (after.getEpochSecond() > LAST_SECOND + DAY) {
            return Instant.MAX;
        }
        long second = nearRange(after);
        if (!instants) {
            return Instant.ofEpochSecond(lastReaching(firstEndAfter(readingPassed(second))));
        }
        return Instant.ofEpochSecond(
                switch (alignment(true)) {
                    case PLAIN -> firstEndAfter(second);
                    case OWN_OFFSET -> nextEndAtAnyOffset(second);
                    case WALL_CLOCK -> earliestOnWallClock(second, size);
                });
    }

    /** No time before the one returned is in a window that ends after this instant. It may be minus infinity. */
    public long earliestTime(Instant endingAfter, boolean instants) {
        long second = nearRange(endingAfter);
        long earliest = switch (alignment(instants)) {
            case PLAIN -> secondAt(firstEndingAfter(instants ? second : readingPassed(second)));
            case OWN_OFFSET -> second - size;
            case WALL_CLOCK -> earliestOnWallClock(second, 0);
        };
        return earliest < FIRST_SECOND ? Words.MINUS_INFINITY : word(Math.min(earliest, LAST_SECOND));
    }

    private long[] atOffset(long second, long offset) {
        long position = positionOf(second + offset);
        long sinceLatest = Math.floorMod(position, hop);
        if (sinceLatest >= size) {
            return NONE;
        }
        int count = size <= hop ? 1 : (int) ((size - sinceLatest - 1) / hop) + 1;
        long[] bounds = new long[2 * count];
        long start = position - sinceLatest - (count - 1) * hop;
        for (int i = 0; i < bounds.length; i += 2) {
            bounds[i] = word(secondAt(start) - offset);
            bounds[i + 1] = word(secondAt(start + size) - offset);
            start += hop;
        }
        return bounds;
    }

    /** For a day after the clock was changed, the row may be in a window that only the former offset would suggest. */
    private long[] onWallClock(long second) {
        long offset = offsetAt(second);
        long former = offsetAt(second - DAY);
        long first = firstEndingAfter(second + Math.min(offset, former));
        long last = positionOf(second + Math.max(offset, former));
        if (offset == former && first <= last && last < first + hop) {
            return new long[] {word(firstReading(first)), word(firstReading(first + size))};
        }
        // A skipped start can move onto another. The longer window has all the rows of both.
        Map<Long, Long> ends = new TreeMap<>();
        for (long position = first; position <= last; position += hop) {
            long start = firstReading(position);
            long end = firstReading(position + size);
            if (start <= second && second < end) {
                ends.merge(start, end, Math::max);
            }
        }
        long[] bounds = new long[2 * ends.size()];
        int i = 0;
        for (Map.Entry<Long, Long> window : ends.entrySet()) {
            bounds[i++] = word(window.getKey());
            bounds[i++] = word(window.getValue());
        }
        return bounds;
    }

    /** Of the windows that end after a second, the earliest start (0 past it) or end (the size past it). */
    private long earliestOnWallClock(long second, long pastStart) {
        long earliest = Long.MAX_VALUE;
        long position = firstEndingAfter(second + Math.min(offsetAt(second), offsetAt(second - DAY)));
        for (; secondAt(position + pastStart) - DAY < earliest; position += hop) {
            if (firstReading(position + size) > second) {
                earliest = Math.min(earliest, firstReading(position + pastStart));
            }
        }
        return earliest;
    }

    /** A window that is still open was aligned on one of the offsets that the zone has had since it began. */
    private long nextEndAtAnyOffset(long second) {
        long next = Long.MAX_VALUE;
        long from = second - size;
        while (from < next) {
            long offset = offsetAt(from);
            next = Math.min(next, firstEndAfter(Math.max(second, from) + offset) - offset);
            ZoneOffsetTransition change = rules().nextTransition(Instant.ofEpochSecond(from));
            from = change == null ? Long.MAX_VALUE : change.toEpochSecond();
        }
        return next;
    }

    /** The position at which the first window starts that ends after a clock reading. */
    private long firstEndingAfter(long reading) {
        return (Math.floorDiv(positionOf(reading) - size, hop) + 1) * hop;
    }

    private long firstEndAfter(long reading) {
        return secondAt(firstEndingAfter(reading) + size);
    }

    private long positionOf(long reading) {
        if (!inMonths) {
            return reading;
        }
        LocalDate day = LocalDate.ofEpochDay(Math.floorDiv(reading, DAY));
        return (day.getYear() - 1970L) * 12 + day.getMonthValue() - 1;
    }

    private long secondAt(long position) {
        return inMonths ? LocalDate.EPOCH.plusMonths(position).toEpochDay() * DAY : position;
    }

    /** When the clock first reads a position. One that it skips is moved forward by the gap. */
    private long firstReading(long position) {
        long reading = secondAt(position);
        return reading - rules().getOffset(local(reading)).getTotalSeconds();
    }

    /** From when the clock never again reads less than this. */
    private long lastReaching(long reading) {
        LocalDateTime local = local(reading);
        ZoneOffsetTransition change = rules().getTransition(local);
        if (change == null || local.equals(change.getDateTimeAfter())) {
            return reading - rules().getOffset(local).getTotalSeconds();
        }
        return change.isGap()
                ? change.toEpochSecond()
                : reading - change.getOffsetAfter().getTotalSeconds();
    }

    /** The least that the clock will read from this second on. */
    private long readingPassed(long second) {
        long reading = second + offsetAt(second);
        ZoneOffsetTransition change = rules().getTransition(local(reading));
        return change != null && second < change.toEpochSecond()
                ? change.getDateTimeAfter().toEpochSecond(ZoneOffset.UTC)
                : reading;
    }

    private long offsetAt(long second) {
        return rules().getOffset(Instant.ofEpochSecond(second)).getTotalSeconds();
    }

    private ZoneRules rules() {
        return Objects.requireNonNull(zone, "a zoneless time needs a zone").getRules();
    }

    private static LocalDateTime local(long reading) {
        return LocalDateTime.ofEpochSecond(reading, 0, ZoneOffset.UTC);
    }

    private static long nearRange(Instant instant) {
        return Math.max(FIRST_SECOND - DAY, Math.min(instant.getEpochSecond(), LAST_SECOND + DAY));
    }

    private static long word(long second) {
        if (second < FIRST_SECOND || second > LAST_SECOND) {
            throw new EvaluationException("timestamp out of range");
        }
        return (second - WORD_EPOCH) * Words.MICROS_PER_SECOND;
    }
}
