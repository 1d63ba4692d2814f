package io.rowcast.internal.totals;

import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.vm.Doubt;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The running totals of any number of groups of one grouping, each under a number. Totals are linear: those of a
 * transaction alone, which may be negative, can be added to a result's. One thread at a time.
 */
public final class Totals extends GroupSlots {

    private final TotalsLayout layout;

    /** Empty. It is cheap to make, since a transaction may need one. */
    public Totals(TotalsLayout layout) {
        super(layout.words, layout.objects);
        this.layout = layout;
    }

    /** Adds an input row, none of whose cells is in doubt, or with a sign of -1 takes it out. */
    public void add(int group, @Nullable Object[] input, int sign) {
        words[group * stride] += sign;
        for (Tally tally : layout.tallies) {
            Object cell = input[tally.input];
            if (cell != null) {
                tally.add(this, group, cell, sign);
            }
        }
    }

    /** Adds a group of other totals with the same layout. */
    public void add(int group, Totals other, int otherGroup) {
        words[group * stride] += other.rows(otherGroup);
        for (Tally tally : layout.tallies) {
            tally.merge(this, group, other, otherGroup);
        }
    }

    /**
     * Adds a row of {@code ReadRules.totals}, keys and all, and returns how many input rows it stands for.
     *
     * @throws RowcastException with {@code INVALID_VALUE} if it is malformed. Part of it may have been added by then
     */
    public long addRead(int group, @Nullable String[] texts) {
        return addRead(group, texts, new Object[0]);
    }

    /** The same, with the value that it has for each of {@code Grouping.holders}. */
    public long addRead(int group, @Nullable String[] texts, @Nullable Object[] held) {
        ReadRow row =
                new ReadRow(texts, held, layout.keys, layout.readColumns, Long.MAX_VALUE - Math.max(0, rows(group)));
        for (Tally tally : layout.tallies) {
            tally.addRead(this, group, row);
        }
        words[group * stride] += row.rows();
        return row.rows();
    }

    /** The totals of one group, numbered 0, from a {@link #copy}. They are only to be read. */
    public static Totals ofCopy(TotalsLayout layout, long[] copy) {
        Totals totals = new Totals(layout);
        totals.words = copy;
        return totals;
    }

    /** A group's totals as they are now; null if they have outgrown their words. */
    public long @Nullable [] copy(int group) {
        if (hasObjects(group)) {
            return null;
        }
        // A loop, because a call to copy so few words costs more than they do.
        long[] copy = new long[stride];
        for (int i = 0; i < copy.length; i++) {
            copy[i] = words[group * stride + i];
        }
        return copy;
    }

    /** Whether an aggregate surely prints otherwise than it did for a {@link #copy}. False says nothing. */
    public boolean differsFrom(long[] copy, int group, int aggregate) {
        Tally tally = layout.sources[aggregate];
        return tally == null
                ? rows(group) != copy[0]
                : tally.differsFrom(copy, this, group, layout.aggregates[aggregate].statistic());
    }

    /** How many rows a group has. */
    public long rows(int group) {
        return words[group * stride];
    }

    /** Reads a group's first and last words, which may lie in two cache lines. The result means nothing. */
    public long prefetch(int group) {
        return words[group * stride] + words[(group + 1) * stride - 1];
    }

    /** Whether adding this group to another would change nothing. */
    public boolean isZero(int group) {
        if (rows(group) != 0) {
            return false;
        }
        for (Tally tally : layout.tallies) {
            if (!tally.isZero(this, group)) {
                return false;
            }
        }
        return true;
    }

    /** An aggregate's value as the database gives it: null for NULL, and a {@link Doubt.Failure} where it would raise. */
    public @Nullable Object value(int group, int aggregate) {
        Tally tally = layout.sources[aggregate];
        if (tally == null) {
            return rows(group);
        }
        Aggregate call = layout.aggregates[aggregate];
        long count = tally.count(this, group);
        if (call.statistic() == Aggregate.Statistic.COUNT) {
            return call.distinct() ? tally.value(this, group, call) : Long.valueOf(count);
        }
        if (count < (call.statistic().isOfSample() ? 2 : 1)) {
            return null;
        }
        try {
            return tally.value(this, group, call);
        } catch (EvaluationException e) {
            return new Doubt.Failure(call.name() + ": " + e.getMessage());
        }
    }

    public void write(DataOutput out, int group) throws IOException {
        Varints.write(out, rows(group));
        for (Tally tally : layout.tallies) {
            tally.write(out, this, group);
        }
    }

    /** Adds what {@link #write} wrote. */
    public void read(DataInput in, int group) throws IOException {
        words[group * stride] += Varints.read(in);
        for (Tally tally : layout.tallies) {
            tally.read(in, this, group);
        }
    }
}
