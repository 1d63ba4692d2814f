package io.rowcast.internal.fold;

import io.rowcast.internal.operator.Projection;
import io.rowcast.internal.operator.Selection;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.result.RowLayout;
import io.rowcast.internal.stage.Effect;
import io.rowcast.internal.stage.HeapEstimate;
import io.rowcast.internal.stage.Recount;
import io.rowcast.internal.totals.Totals;
import io.rowcast.internal.totals.TotalsLayout;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.vm.Doubt;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How input rows become groups, and a group a result's row. Equal queries share one, whatever their filters. */
public final class FoldProgram implements Recount.Rows {

    final Grouping grouping;
    final TotalsLayout layout;
    final int keyCount;

    /** Used for one call at a time, as is the next. */
    final Group probe = new Group(Fold.NO_KEYS, Fold.NO_KEYS);

    final Touches touches = new Touches();

    private final boolean hasLooseKeys;
    private final Totals sharedTotals;

    /** The cells of a group's row that make the result's row, if they are not computed with and no HAVING reads others. */
    private final int @Nullable [] picked;

    private final boolean holdsRows;
    private final int aggregateCount;
    private final @Nullable Selection having;
    private final Projection results;
    private final ResultShape shape;
    private final @Nullable Eviction eviction;
    private final RowLayout keyLayout;
    private final RowLayout heldLayout;
    private final boolean sharesResultKeys;

    /** With {@code holdsRows}, each group is one plain row, and so is each row of a read. */
    public FoldProgram(
            Grouping grouping,
            List<SqlType> heldTypes,
            boolean holdsRows,
            @Nullable Selection having,
            Projection results,
            ResultShape shape,
            @Nullable Eviction eviction) {
        this.grouping = grouping;
        this.layout = new TotalsLayout(grouping, heldTypes);
        this.keyCount = grouping.keys().size();
        this.hasLooseKeys = grouping.keys().stream().anyMatch(key -> key.equality() != null);
        this.sharedTotals = new Totals(layout);
        this.picked = having == null ? results.columns() : null;
        this.holdsRows = holdsRows;
        this.aggregateCount = grouping.aggregates().size();
        this.having = having;
        this.results = results;
        this.shape = shape;
        this.eviction = eviction;
        this.keyLayout = new RowLayout(
                List.of(),
                grouping.keys().stream().map(Grouping.Key::type).toList(),
                shape.layout().values());
        this.heldLayout = new RowLayout(List.of(), heldTypes, shape.layout().values());
        this.sharesResultKeys = IntStream.range(0, keyCount)
                .anyMatch(key ->
                        key != grouping.windowEnd() && !grouping.resultKey().contains(key));
    }

    public ResultShape shape() {
        return shape;
    }

    public boolean holdsRows() {
        return holdsRows;
    }

    public @Nullable Eviction eviction() {
        return eviction;
    }

    /** Whether one group can take another's place in the result, so that their deltas must be netted. */
    public boolean sharesResultKeys() {
        return sharesResultKeys;
    }

    public boolean isUngrouped() {
        return keyCount == 0;
    }

    /** Whether keys that print differently can be equal. */
    public boolean hasLooseKeys() {
        return hasLooseKeys;
    }

    /** Of all its folds if it is ungrouped, so that they lie close together. */
    public Totals sharedTotals() {
        return sharedTotals;
    }

    Totals newTotals() {
        return new Totals(layout);
    }

    /** A group's row in the result: its cells, null if HAVING leaves it out, or the {@link Doubt} that it fails with. */
    public @Nullable Object rowOf(@Nullable Object[] keys, Totals totals, int group) {
        int[] cells = picked;
        @Nullable Object[] row = new Object[cells == null ? keyCount + aggregateCount : cells.length];
        for (int i = 0; i < row.length; i++) {
            int cell = cells == null ? i : cells[i];
            Object value = cell < keyCount ? keys[cell] : totals.value(group, cell - keyCount);
            if (value instanceof Doubt) {
                return value;
            }
            row[i] = value;
        }
        return cells == null ? selected(row) : row;
    }

    /** For an ungrouped fold that computes no cells. Nothing that it reads ever changes. */
    @Override
    public @Nullable Object[] rowOf(long[] totals) {
        return (Object[]) Objects.requireNonNull(rowOf(Fold.NO_KEYS, Totals.ofCopy(layout, totals), 0));
    }

    /** A copy of an ungrouped fold's totals that {@link #rowOf(long[])} can take; null if there can be none. */
    public long @Nullable [] copyOf(int group) {
        return picked == null ? null : sharedTotals.copy(group);
    }

    /** What has happened to an ungrouped fold since a {@link #copyOf copy}, given its row now. Null if nothing has. */
    public @Nullable Effect effectSince(long[] copy, int group, @Nullable Object[] row) {
        for (int aggregate : Objects.requireNonNull(picked)) {
            if (sharedTotals.differsFrom(copy, group, aggregate)) {
                return new Recount(shape, row, this, copy);
            }
        }
        return Effect.between(shape, rowOf(copy), row);
    }

    /** The group of an input row, not yet in any table of groups. */
    Group groupOf(@Nullable Object[] input) {
        @Nullable Object[] keys = input.length == keyCount ? input : Arrays.copyOf(input, keyCount);
        @Nullable Object[] identity = keys;
        if (hasLooseKeys) {
            identity = keys.clone();
            for (int i = 0; i < keyCount; i++) {
                Ordering equality = grouping.keys().get(i).equality();
                Object key = keys[i];
                identity[i] = equality == null || key == null ? key : equality.equalityKey(key);
            }
        }
        return new Group(keys, identity);
    }

    /** The keys of a row that was read. */
    @Nullable
    Object[] parseKeys(@Nullable String[] texts) {
        return keyLayout.parse(holdsRows || texts.length < keyCount ? texts : Arrays.copyOf(texts, keyCount));
    }

    /** The values after its keys. A row that is too short has NULLs, and is refused with its totals. */
    @Nullable
    Object[] parseHeld(@Nullable String[] texts) {
        int count = heldLayout.types().size();
        return count == 0 ? Fold.NO_KEYS : heldLayout.parse(Arrays.copyOfRange(texts, keyCount, keyCount + count));
    }

    /** When the window of an input row or a group ends; null if time does not matter, or the window is not known. */
    @Nullable
    Instant endOf(@Nullable Object[] cells) {
        Object end = eviction == null ? null : cells[grouping.windowEnd()];
        return eviction == null || end == null || end instanceof Doubt ? null : eviction.endOf(end);
    }

    /** Whether a result's row has values that are neither keys nor totals, and so may be of any size. */
    public boolean computesCells() {
        return results.columns() == null;
    }

    /** About how much heap a group takes at least. */
    long weigh(Group group) {
        long keys = HeapEstimate.ofRow(group.keys);
        return keyCount == 0 ? 0 : (hasLooseKeys ? 3 * keys : keys) + layout.bytesPerGroup();
    }

    private @Nullable Object selected(@Nullable Object[] row) {
        if (having != null && !having.mayPass(row)) {
            return null;
        }
        if (having != null && having.doubt() != null) {
            return having.doubt();
        }
        @Nullable Object[] cells = results.of(row);
        for (Object cell : cells) {
            if (cell instanceof Doubt) {
                return cell;
            }
        }
        return cells;
    }
}
