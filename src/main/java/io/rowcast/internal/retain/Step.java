package io.rowcast.internal.retain;

import io.rowcast.internal.operator.Bound;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.operator.Projection;
import io.rowcast.internal.operator.Selection;
import io.rowcast.internal.operator.Windowing;
import io.rowcast.internal.vm.Doubt;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An operator without state, which makes any number of rows from each row. */
public abstract class Step extends Node {

    private Step(Form form, List<Node> inputs) {
        super(form, inputs);
    }

    /** @param sign see {@link #count} */
    abstract void expand(@Nullable Object[] row, int sign, Consumer<@Nullable Object[]> output);

    @Override
    final void fill() {
        input().forEachRow(row -> expand(row, 1, output -> {}));
    }

    @Override
    final void advance() {
        forEachChange((row, sign) -> expand(row, sign, round.side(sign)::add));
    }

    @Override
    final void forEachRow(Consumer<@Nullable Object[]> rows) {
        input().forEachRow(row -> expand(row, 0, rows));
    }

    /** Whether a condition is true for a row. One that fails is counted in the node. */
    static boolean holds(Selection condition, @Nullable Object[] row, Node node, int sign) {
        boolean may = condition.mayPass(row);
        Doubt doubt = condition.doubt();
        if (doubt != null) {
            node.count(doubt, sign);
        }
        return may && doubt == null;
    }

    static @Nullable Object[] joined(@Nullable Object[] left, @Nullable Object[] right) {
        @Nullable Object[] both = new Object[left.length + right.length];
        System.arraycopy(left, 0, both, 0, left.length);
        System.arraycopy(right, 0, both, left.length, right.length);
        return both;
    }

    /** Keeps the rows for which a condition is true. */
    public record Where(Bound condition) implements Operation {
        @Override
        public Node create(Form form, List<Node> inputs) {
            Selection selection = new Selection(condition);
            return new Step(form, inputs) {
                @Override
                void expand(@Nullable Object[] row, int sign, Consumer<@Nullable Object[]> output) {
                    if (holds(selection, row, this, sign)) {
                        output.accept(row);
                    }
                }
            };
        }
    }

    /** Appends computed cells. Whoever holds such a row holds those too, so they are charged here. */
    public record Append(Bound cells) implements Operation {
        @Override
        public Node create(Form form, List<Node> inputs) {
            Projection projection = new Projection(cells, -1);
            return new Step(form, inputs) {
                @Override
                void expand(@Nullable Object[] row, int sign, Consumer<@Nullable Object[]> output) {
                    @Nullable Object[] more = projection.of(row);
                    if (!fails(more, sign)) {
                        charged += sign * (Weights.ofCells(more) + Weights.ofPointers(row.length));
                        requireRoom();
                        output.accept(joined(row, more));
                    }
                }
            };
        }
    }

    /** Repeats a row for each of its windows. */
    public record InWindows(Windowing.Key windows) implements Operation {
        @Override
        public Node create(Form form, List<Node> inputs) {
            Windowing windowing = new Windowing(windows);
            long weight = Weights.ofPointers(form.width);
            return new Step(form, inputs) {
                @Override
                void expand(@Nullable Object[] row, int sign, Consumer<@Nullable Object[]> output) {
                    windowing.apply(Delta.certain(null, row), delta -> {
                        Doubt doubt = delta.addedDoubt();
                        if (doubt != null) {
                            count(doubt, sign);
                        } else {
                            charged += sign * weight;
                            requireRoom();
                            output.accept(Objects.requireNonNull(delta.added()));
                        }
                    });
                }
            };
        }
    }
}
