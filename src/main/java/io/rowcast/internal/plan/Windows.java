package io.rowcast.internal.plan;

import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * The windows of a HOP, or of a TUMBLE, whose hop is its size. Times are {@link Words}; {@code instants} says whether
 * they are a timestamptz's or zoneless.
 *
 * @param inMonths whether the hop and the size count calendar months, and not seconds
 * @param zone null if the query names none
 */
public record Windows(
        boolean inMonths, long hop, long size, @Nullable ZoneId zone) {

    /**
     * The start and the end of each window that holds a time, earliest first. An infinite time is in none.
     *
     * @throws EvaluationException if a bound is out of the type's range
     */
    public long[] holding(long time, boolean instants) {
        throw new UnsupportedOperationException();
    }

    /** When a window's bound is reached. A zoneless one needs a zone. */
    public Instant instantOf(long bound, boolean instants) {
        throw new UnsupportedOperationException();
    }

    /** The first instant after this one at which a window ends. Never later than that, though it may be earlier. */
    public Instant nextEnd(Instant after, boolean instants) {
        throw new UnsupportedOperationException();
    }

    /** No time before the one returned is in a window that ends after this instant. It may be minus infinity. */
    public long earliestTime(Instant endingAfter, boolean instants) {
        throw new UnsupportedOperationException();
    }
}
