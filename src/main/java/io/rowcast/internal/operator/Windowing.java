package io.rowcast.internal.operator;

import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.type.Cells;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.Words;
import io.rowcast.internal.vm.Binds;
import io.rowcast.internal.vm.Doubt;
import io.rowcast.internal.vm.Frame;
import io.rowcast.internal.vm.Node;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Repeats a row for each window that it is in, with the window's start and end. An update is one delta for each window that
 * the row leaves, stays in or enters. It does so once for all the queries that share it.
 */
public final class Windowing implements Operator {

    private static final Bounds NO_WINDOWS = new Bounds(new long[0], new Object[0], 0, 0);

    private static final int MAX_KEPT_WINDOWS = 64;

    private final Node time;
    /** Negative if the time is computed. */
    private final int timeColumn;

    private final Binds binds;
    private final Windows windows;
    private final SqlType type;
    private final Frame frame = new Frame();
    private final List<Delta> lastOutput = new ArrayList<>(List.of(Delta.RESET));
    private final Key key;

    private Delta lastInput = Delta.RESET;

    /** Rows mostly come in the order of their times, and so in the windows of the one before. */
    private Bounds lastBounds = NO_WINDOWS;

    /** Does the work if a row has many windows. They take megabytes, which nothing counts, so they must not outlast it. */
    private @Nullable WeakReference<Windowing> worker;

    public Windowing(Key key) {
        this(key, key.windows.overlap() > MAX_KEPT_WINDOWS);
    }

    private Windowing(Key key, boolean delegates) {
        this.worker = delegates ? new WeakReference<>(null) : null;
        this.key = key;
        this.time = key.time.programs().only();
        int[] columns = key.time.programs().columns();
        this.timeColumn = columns == null ? -1 : columns[0];
        this.binds = key.time.binds();
        this.windows = key.windows;
        this.type = key.type;
    }

    @Override
    public void apply(Delta input, DeltaSink output) {
        if (worker != null) {
            Windowing current = worker.get();
            if (current == null) {
                current = new Windowing(key, false);
                worker = new WeakReference<>(current);
            }
            current.apply(input, output);
            return;
        }
        if (input != lastInput) {
            lastOutput.clear();
            lastInput = input;
            if (input.isReset()) {
                lastOutput.add(input);
            } else {
                expand(input);
            }
        }
        for (int i = 0; i < lastOutput.size(); i++) {
            output.accept(lastOutput.get(i));
        }
    }

    /**
     * As {@link #apply}, keeping only some cells of each row, and so without making the rows. Returns false, and has done
     * nothing, unless the input adds a row to the windows of the row before, as most do.
     */
    public boolean applyAndPick(Delta input, int[] positions, DeltaSink output) {
        @Nullable Object[] row = input.added();
        Object cell = row == null || timeColumn < 0 ? null : row[timeColumn];
        if (row == null || cell == null || input.removed() != null || !input.isCertain()) {
            return false;
        }
        Bounds bounds = lastBounds;
        if (!bounds.serves(Words.of(type, cell))) {
            return false;
        }
        for (int start = 0; start < bounds.cells.length; start += 2) {
            @Nullable Object[] cells = new Object[positions.length];
            for (int i = 0; i < cells.length; i++) {
                int position = positions[i];
                cells[i] = position < row.length ? row[position] : bounds.cells[start + position - row.length];
            }
            output.accept(Delta.certain(null, cells));
        }
        return true;
    }

    private void expand(Delta input) {
        Bounds before = boundsOf(input.removed(), input.removedDoubt(), false);
        Bounds after = boundsOf(input.added(), input.addedDoubt(), true);
        long[] left = before.words;
        long[] entered = after.words;
        for (int i = 0, j = 0; i < left.length || j < entered.length; ) {
            boolean leaves = j == entered.length || (i < left.length && left[i] <= entered[j]);
            boolean enters = i == left.length || (j < entered.length && entered[j] <= left[i]);
            @Nullable Object[] removed = leaves ? within(input.removed(), before, i) : null;
            @Nullable Object[] added = enters ? within(input.added(), after, j) : null;
            lastOutput.add(
                    input.isCertain()
                            ? Delta.certain(removed, added)
                            : new Delta(removed, added)
                                    .inDoubt(leaves ? input.removedDoubt() : null, enters ? input.addedDoubt() : null));
            i += leaves ? 2 : 0;
            j += enters ? 2 : 0;
        }
    }

    /** A row whose windows are not known has none here, and is passed on once, in doubt. */
    private Bounds boundsOf(@Nullable Object @Nullable [] row, @Nullable Doubt ofFilter, boolean added) {
        Object cell = row == null ? null : time.cell(frame.on(row, binds));
        if (row == null || cell == null) {
            return NO_WINDOWS;
        }
        Doubt doubt;
        if (cell instanceof Doubt unknown) {
            doubt = unknown;
        } else {
            try {
                return boundsAt(Words.of(type, cell));
            } catch (EvaluationException e) {
                doubt = new Doubt.Failure(String.valueOf(e.getMessage()));
            }
        }
        @Nullable Object[] unplaced = with(row, Cells.MISSING, Cells.MISSING);
        Doubt cause = ofFilter == null ? doubt : ofFilter;
        lastOutput.add(
                added
                        ? new Delta(null, unplaced).inDoubt(null, cause)
                        : new Delta(unplaced, null).inDoubt(cause, null));
        return NO_WINDOWS;
    }

    private Bounds boundsAt(long moment) {
        if (lastBounds.serves(moment)) {
            return lastBounds;
        }
        long[] words = windows.holding(moment, type.kind() == TypeKind.TIMESTAMPTZ);
        Object[] cells = lastBounds.cells;
        if (!Arrays.equals(words, lastBounds.words)) {
            cells = Arrays.stream(words)
                    .mapToObj(word -> Words.toValue(type, word))
                    .toArray();
        }
        boolean regular = words.length > 0 && !windows.inMonths() && windows.zone() == null;
        if (regular) {
            // Until the next window starts or the first one ends, and since the like last happened.
            long hop = windows.hop() * Words.MICROS_PER_SECOND;
            long lastStart = words[words.length - 2];
            lastBounds =
                    new Bounds(words, cells, Math.max(lastStart, words[1] - hop), Math.min(lastStart + hop, words[1]));
        } else {
            lastBounds = new Bounds(words, cells, 0, 0);
        }
        return lastBounds;
    }

    private static @Nullable Object[] within(@Nullable Object @Nullable [] row, Bounds bounds, int at) {
        return with(Objects.requireNonNull(row), bounds.cells[at], bounds.cells[at + 1]);
    }

    private static @Nullable Object[] with(@Nullable Object[] row, Object start, Object end) {
        @Nullable Object[] wider = new Object[row.length + 2];
        System.arraycopy(row, 0, wider, 0, row.length);
        wider[row.length] = start;
        wider[row.length + 1] = end;
        return wider;
    }

    /** The start and the end of each window, which are the same for all times from one until the other. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Bounds(long[] words, Object[] cells, long from, long until) {
        boolean serves(long moment) {
            return moment >= from && moment < until;
        }
    }

    /** What queries must agree on to share their windows. */
    public record Key(QualifiedName table, Bound time, SqlType type, Windows windows) {}
}
