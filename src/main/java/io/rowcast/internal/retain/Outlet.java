package io.rowcast.internal.retain;

import io.rowcast.internal.operator.Bound;
import io.rowcast.internal.operator.DeltaSink;
import io.rowcast.internal.operator.Projection;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.vm.Doubt;
import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The end of one result's operators. It makes the result's rows, and sums up the state of all the nodes before it. */
public final class Outlet extends Node {
    private final Projection cells;
    private final Watcher watcher;
    private final Node[] upstream;
    /** How many rows have the same cells, if nothing else tells them apart. */
    private final @Nullable Map<Object, Integer> copies;

    private final List<@Nullable Ordering> asPrinted;

    Outlet(Node input, Selected selected, Watcher watcher) {
        super(input.form, List.of(input));
        this.cells = new Projection(selected.cells(), -1);
        this.watcher = watcher;
        this.copies = selected.numbersCopies() ? new HashMap<>() : null;
        this.asPrinted = Collections.nCopies(selected.width(), null);
        Set<Node> all = new ObjectLinkedOpenHashSet<>();
        collect(this, all);
        this.upstream = all.toArray(Node[]::new);
    }

    /** What counts against its quota. */
    public long bytes() {
        long bytes = 0;
        for (Node node : upstream) {
            bytes += node.held + node.charged;
        }
        return bytes;
    }

    /** Whether it has been given up, far past its quota. */
    public boolean isBroken() {
        return broken;
    }

    /** Why the database would raise an error for the query now, if it would. */
    public Doubt.@Nullable Failure failure() {
        for (Node node : upstream) {
            if (node.failingRows > 0) {
                return (Doubt.Failure) node.failure;
            }
        }
        return null;
    }

    /** Whether a row that may matter lacks a cell. */
    public boolean isIncomplete() {
        for (Node node : upstream) {
            if (node.incompleteRows > 0) {
                return true;
            }
        }
        return false;
    }

    /** The result, in the query's order if it has one. */
    @Override
    public void forEachRow(Consumer<@Nullable Object[]> rows) {
        Map<Object, Integer> seen = copies == null ? null : new HashMap<>();
        input().forEachRow(row -> {
            @Nullable Object[] result = resultOf(row, 0, seen);
            if (result != null) {
                rows.accept(result);
            }
        });
    }

    @Override
    void fill() {
        if (copies != null || cells.columns() == null) {
            input().forEachRow(row -> resultOf(row, 1, copies));
        }
    }

    /** It adds nothing to its round. */
    @Override
    void endRound() {}

    void touch() {
        watcher.touched();
    }

    @Override
    void advance() {
        touch();
        Round changes = input().round;
        if (changes.removed.size() == 1 && changes.added.size() == 1) {
            watcher.replace(resultOf(changes.removed.get(0), -1, copies), resultOf(changes.added.get(0), 1, copies));
        } else {
            forEachChange((row, sign) -> {
                @Nullable Object[] result = resultOf(row, sign, copies);
                watcher.replace(sign < 0 ? result : null, sign < 0 ? null : result);
            });
        }
        if (bytes() > limit) {
            throw new Overflow();
        }
    }

    /** Null if it fails. Of equal rows, the last is the one that comes or goes. */
    private @Nullable Object @Nullable [] resultOf(
            @Nullable Object[] row, int sign, @Nullable Map<Object, Integer> counts) {
        @Nullable Object[] result = cells.of(row);
        if (fails(result, sign)) {
            return null;
        }
        if (counts == null) {
            return result;
        }
        Integer count = counts.merge(
                EqualValues.of(result, asPrinted),
                sign < 0 ? -1 : 1,
                (had, more) -> had + more == 0 ? null : had + more);
        int number = (count == null ? 0 : count) + (sign < 0 ? 1 : 0);
        if (number == 1) {
            held += sign * (Weights.ENTRY + Weights.ofCells(result));
            requireRoom();
        }
        return Step.joined(result, new Object[] {number});
    }

    private static void collect(Node node, Set<Node> all) {
        if (all.add(node)) {
            node.inputs.forEach(input -> collect(input, all));
        }
    }

    /** Takes the result's changes. It is called in the middle of a round, and must not call back. */
    public interface Watcher extends DeltaSink {
        /** Some node before the outlet has taken a round, whether or not changes follow. */
        void touched();
    }

    /**
     * What a result has of a row.
     *
     * @param width of the cells
     * @param numbersCopies whether one more cell numbers the rows that are equal in those
     */
    public record Selected(Bound cells, int width, boolean numbersCopies) {}
}
