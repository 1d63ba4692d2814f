package io.rowcast.internal.retain;

import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.type.CellOrder;
import it.unimi.dsi.fastutil.objects.Object2IntLinkedOpenHashMap;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * ORDER BY with OFFSET and LIMIT. It holds only the first rows of its input: those that it gives, and some to spare. A change
 * behind them costs one comparison. When the spare rows run out it goes through its input for more, and takes a share of them
 * all, so that the cost for each vacancy does not grow with the input.
 */
public final class Top extends Node {
    private static final int LEAST_SPARE = 64;
    private static final int ROWS_FOR_A_SPARE = 32;

    private final Relation.Top.Sort[] order;
    private final int offset;
    private final int end;
    private final SortedList<@Nullable Object[]> first = new SortedList<>(this::compare);
    private final long weight;

    /** By identity. A row can enter and leave in one round. */
    private Object2IntLinkedOpenHashMap<@Nullable Object[]> moves = new Object2IntLinkedOpenHashMap<>(0);

    private long inputRows;

    private Top(Form form, List<Node> inputs, Of of) {
        super(form, inputs);
        this.order = of.order().toArray(Relation.Top.Sort[]::new);
        this.offset = bounded(of.offset());
        this.end = bounded((long) offset + bounded(of.limit()));
        this.weight = Weights.POINTER + (input() instanceof Scan ? 0 : Weights.ofPointers(form.width));
    }

    @Override
    void fill() {
        refill();
        moves = new Object2IntLinkedOpenHashMap<>(0);
    }

    @Override
    void advance() {
        forEachChange((row, sign) -> {
            boolean hasAll = first.size() == inputRows;
            inputRows += sign;
            if (hasAll || (first.size() > 0 && compare(row, first.last()) <= 0)) {
                if (sign > 0) {
                    insert(row);
                } else {
                    remove(row);
                }
            }
        });
        if (first.size() < Math.min(end, inputRows)) {
            refill();
        }
        held = weight * first.size();
        if (!moves.isEmpty()) {
            moves.object2IntEntrySet()
                    .fastForEach(move -> round.side(move.getIntValue()).add(move.getKey()));
            moves = new Object2IntLinkedOpenHashMap<>(0);
        }
    }

    /** In order. */
    @Override
    void forEachRow(Consumer<@Nullable Object[]> rows) {
        int rank = 0;
        for (Iterator<@Nullable Object[]> all = first.iterator(); rank < end && all.hasNext(); rank++) {
            @Nullable Object[] row = all.next();
            if (rank >= offset) {
                rows.accept(row);
            }
        }
    }

    private void insert(@Nullable Object[] row) {
        first.add(row);
        shift(row, row, 1);
        if (first.size() > capacity()) {
            first.removeLast();
        }
    }

    private void remove(@Nullable Object[] row) {
        shift(row, Objects.requireNonNull(first.ceiling(row, this::compare)), -1);
        first.remove(row);
    }

    /** What a row that is in the list does to the output by coming or going. */
    private void shift(@Nullable Object[] row, @Nullable Object[] own, int sign) {
        @Nullable Object[] next = first.size() > end ? first.get(end) : null;
        if (first.size() > offset && (next == null || compare(row, next) < 0)) {
            @Nullable Object[] leading = first.get(offset);
            move(compare(row, leading) < 0 ? leading : own, sign);
            if (next != null) {
                move(next, -sign);
            }
        }
    }

    private void move(@Nullable Object[] row, int sign) {
        if (moves.addTo(row, sign) == -sign) {
            moves.removeInt(row);
        }
    }

    /** Appends the rows that follow those it has. */
    private void refill() {
        Following following = new Following(capacity() - first.size());
        inputRows = 0;
        input().forEachRow(following);
        for (@Nullable Object[] row : following.sorted()) {
            first.add(row);
            if (first.size() > offset && first.size() <= end) {
                move(row, 1);
            }
        }
        held = weight * first.size();
    }

    private int capacity() {
        return bounded(end + Math.max(LEAST_SPARE, inputRows / ROWS_FOR_A_SPARE));
    }

    private int compare(@Nullable Object[] left, @Nullable Object[] right) {
        int sorted = Relation.Top.Sort.compare(order, left, right);
        if (sorted != 0) {
            return sorted;
        }
        for (int cell : form.key) {
            int result = CellOrder.compare(left[cell], right[cell]);
            if (result != 0) {
                return result;
            }
        }
        return 0;
    }

    /** No list has more rows. */
    private static int bounded(long rows) {
        return (int) Math.min(rows, Integer.MAX_VALUE);
    }

    /** Picks the first rows past the list's last, while it holds at most twice as many. */
    private final class Following implements Consumer<@Nullable Object[]> {
        private final int wanted;
        private final @Nullable Object @Nullable [] after = first.size() == 0 ? null : first.last();
        private final List<@Nullable Object[]> candidates = new ArrayList<>();
        private @Nullable Object @Nullable [] cutOff;

        Following(int wanted) {
            this.wanted = wanted;
        }

        @Override
        public void accept(@Nullable Object[] row) {
            inputRows++;
            if ((cutOff == null || compare(row, cutOff) < 0) && (after == null || compare(row, after) > 0)) {
                candidates.add(row);
                if (candidates.size() / 2 >= wanted) {
                    cutOff = sorted().get(wanted - 1);
                }
            }
        }

        List<@Nullable Object[]> sorted() {
            candidates.sort(Top.this::compare);
            candidates
                    .subList(Math.min(wanted, candidates.size()), candidates.size())
                    .clear();
            return candidates;
        }
    }

    /** Neither number is negative. */
    public record Of(List<Relation.Top.Sort> order, long offset, long limit) implements Operation {
        @Override
        public Node create(Form form, List<Node> inputs) {
            return new Top(form, inputs, this);
        }
    }
}
