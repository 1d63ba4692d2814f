package io.rowcast.internal.totals;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The running totals of any number of groups of one grouping, each under a number. Totals are linear: those of a
 * transaction alone, which may be negative, can be added to a result's. One thread at a time.
 */
public final class Totals {

    /** Empty. It is cheap to make, since a transaction may need one. */
    public Totals(TotalsLayout layout) {}

    /** The number of a new group, without rows. */
    public int open() {
        throw new UnsupportedOperationException();
    }

    /** The group's number may be given out again. */
    public void release(int group) {
        throw new UnsupportedOperationException();
    }

    /** Takes all rows out of a group. */
    public void clear(int group) {
        throw new UnsupportedOperationException();
    }

    /** Adds an input row, none of whose cells is in doubt, or with a sign of -1 takes it out. */
    public void add(int group, @Nullable Object[] input, int sign) {
        throw new UnsupportedOperationException();
    }

    /** Adds a group of other totals with the same layout. */
    public void add(int group, Totals other, int otherGroup) {
        throw new UnsupportedOperationException();
    }

    /**
     * Adds a row of {@code ReadRules.totals}, keys and all, and returns how many input rows it stands for.
     *
     * @throws RowcastException with {@code INVALID_VALUE} if it is malformed
     */
    public long addRead(int group, @Nullable String[] texts) {
        throw new UnsupportedOperationException();
    }

    /** How many rows a group has. */
    public long rows(int group) {
        throw new UnsupportedOperationException();
    }

    /** Whether adding this group to another would change nothing. */
    public boolean isZero(int group) {
        throw new UnsupportedOperationException();
    }

    /** An aggregate's value as the database gives it: null for NULL, and a {@link Doubt.Failure} where it would raise. */
    public @Nullable Object value(int group, int aggregate) {
        throw new UnsupportedOperationException();
    }

    public void write(DataOutput out, int group) throws IOException {
        throw new UnsupportedOperationException();
    }

    /** Adds what {@link #write} wrote. */
    public void read(DataInput in, int group) throws IOException {
        throw new UnsupportedOperationException();
    }
}
