package io.rowcast.internal.retain;

import io.rowcast.internal.operator.Bound;
import io.rowcast.internal.operator.Projection;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.totals.Totals;
import io.rowcast.internal.totals.TotalsLayout;
import io.rowcast.internal.type.CellOrder;
import io.rowcast.internal.type.Cells;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.vm.Doubt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** GROUP BY and DISTINCT. It gives a row for each group: its keys, then its aggregates. */
public final class Groups extends Node {
    private static final Object[] NO_KEYS = {};

    private final Projection cells;
    private final List<@Nullable Ordering> equalities = new ArrayList<>();
    private final boolean hasSpellings;
    private final List<Aggregate> aggregates;
    private final Totals totals;
    private final List<HeldInput> heldInputs = new ArrayList<>();
    /** For each aggregate, its place among those that are folded, or else that of its held input. */
    private final int[] sources;

    private final long groupWeight;
    private final Map<Object, Group> groups = new LinkedHashMap<>();
    private List<Group> touched = new ArrayList<>(0);
    private long bytes;

    private Groups(Form form, List<Node> inputs, By by) {
        super(form, inputs);
        this.cells = new Projection(by.cells(), -1);
        by.keys().forEach(key -> equalities.add(key.equality()));
        this.hasSpellings = by.keys().stream().anyMatch(key -> key.equality() != null);
        this.aggregates = by.aggregates();
        this.sources = new int[aggregates.size()];
        List<Aggregate> folded = new ArrayList<>();
        for (int i = 0; i < sources.length; i++) {
            Aggregate aggregate = aggregates.get(i);
            sources[i] = aggregate.isFolded() ? folded.size() : heldInputOf(aggregate);
            if (aggregate.isFolded()) {
                folded.add(aggregate);
            }
        }
        TotalsLayout layout = layoutOf(folded);
        this.totals = new Totals(layout);
        this.groupWeight = (hasSpellings ? 3 : 2) * Weights.ENTRY
                + layout.bytesPerGroup()
                + heldInputs.stream().mapToLong(HeldInput::bytesPerGroup).sum();
    }

    static TotalsLayout layoutOf(List<Aggregate> folded) {
        return new TotalsLayout(new Grouping(List.of(), folded, Expr.Constant.TRUE, List.of(), List.of(), -1));
    }

    @Override
    void fill() {
        if (equalities.isEmpty()) {
            touch(NO_KEYS);
        }
        input().forEachRow(row -> take(row, 1));
        settleTouched();
        round.clear();
    }

    @Override
    void advance() {
        forEachChange(this::take);
        settleTouched();
    }

    @Override
    void forEachRow(Consumer<@Nullable Object[]> rows) {
        for (Group group : groups.values()) {
            if (group.row != null) {
                rows.accept(group.row);
            }
        }
    }

    private int heldInputOf(Aggregate aggregate) {
        for (int i = 0; i < heldInputs.size(); i++) {
            if (reads(aggregate, heldInputs.get(i).input, heldInputs.get(i).ordering)) {
                return i;
            }
        }
        heldInputs.add(new HeldInput(aggregates.stream()
                .filter(other -> reads(other, aggregate.input(), aggregate.ordering()))
                .toList()));
        return heldInputs.size() - 1;
    }

    private static boolean reads(Aggregate aggregate, int input, @Nullable Ordering ordering) {
        return aggregate.input() == input && Objects.equals(aggregate.ordering(), ordering);
    }

    private void take(@Nullable Object[] row, int sign) {
        @Nullable Object[] input = cells.of(row);
        if (fails(input, sign)) {
            return;
        }
        Group group = touch(input);
        totals.add(group.totals, input, sign);
        for (int i = 0; i < group.values.length; i++) {
            Object value = input[heldInputs.get(i).input];
            if (value != null) {
                group.values[i].add(value, sign);
                bytes += sign * (Weights.POINTER + (cells.columns() == null ? Weights.ofCell(value) : 0));
            }
        }
        if (group.spellings != null) {
            int before = group.spellings.size();
            @Nullable Object[] keys = Arrays.copyOf(input, equalities.size());
            group.spellings.merge(keys, (long) sign, (count, more) -> count + more == 0 ? null : count + more);
            bytes += (group.spellings.size() - before) * (Weights.ENTRY + Weights.ofCells(keys));
        }
        weigh();
    }

    private Group touch(@Nullable Object[] input) {
        Object identity = EqualValues.of(input, equalities);
        Group group = groups.get(identity);
        if (group == null) {
            group = new Group(identity, Arrays.copyOf(input, equalities.size()));
            groups.put(identity, group);
            bytes += groupWeight + Weights.ofCells(group.keys);
        }
        if (!group.isTouched) {
            group.isTouched = true;
            touched.add(group);
        }
        return group;
    }

    private void settleTouched() {
        for (Group group : touched) {
            settle(group);
        }
        touched = Round.cleared(touched);
        weigh();
    }

    private void settle(Group group) {
        group.isTouched = false;
        if (group.failure != null) {
            count(group.failure, -1);
        }
        @Nullable Object[] after = null;
        if (totals.rows(group.totals) == 0 && !equalities.isEmpty()) {
            groups.remove(group.identity);
            totals.release(group.totals);
            Arrays.stream(group.values).forEach(HeldInput.Values::close);
            bytes -= groupWeight + Weights.ofCells(group.keys);
        } else {
            after = rowOf(group);
            group.failure = fails(after, 1) ? failure : null;
            after = group.failure == null ? after : null;
        }
        if (!Cells.sameRow(group.row, after)) {
            emit(group.row, -1);
            emit(after, 1);
            group.row = after;
        }
    }

    private void emit(@Nullable Object @Nullable [] row, int sign) {
        if (row != null) {
            round.side(sign).add(row);
            bytes += sign * Weights.ofCells(row);
        }
    }

    private @Nullable Object[] rowOf(Group group) {
        @Nullable
        Object[] row = Arrays.copyOf(group.spellings == null ? group.keys : group.spellings.firstKey(), form.width);
        for (int i = 0; i < sources.length; i++) {
            Aggregate aggregate = aggregates.get(i);
            row[equalities.size() + i] = aggregate.isFolded()
                    ? totals.value(group.totals, sources[i])
                    : group.values[sources[i]].of(aggregate);
        }
        return row;
    }

    private void weigh() {
        held = bytes + totals.extraBytes();
        for (int i = 0; i < heldInputs.size(); i++) {
            held += heldInputs.get(i).extraBytes();
        }
        requireRoom();
    }

    private final class Group {
        final Object identity;
        final @Nullable Object[] keys;
        final int totals = Groups.this.totals.open();
        final HeldInput.Values[] values =
                heldInputs.stream().map(HeldInput::open).toArray(HeldInput.Values[]::new);
        /** How many rows print its keys in each way, where there can be several. The first is shown. */
        final @Nullable NavigableMap<@Nullable Object[], Long> spellings =
                hasSpellings ? new TreeMap<>(CellOrder::compareAll) : null;

        /** Null while it fails. */
        @Nullable
        Object @Nullable [] row;

        @Nullable
        Doubt failure;

        boolean isTouched;

        Group(Object identity, @Nullable Object[] keys) {
            this.identity = identity;
            this.keys = keys;
        }
    }

    /** The cells are the keys, then the aggregates' inputs. */
    public record By(Bound cells, List<Grouping.Key> keys, List<Aggregate> aggregates) implements Operation {
        @Override
        public Node create(Form form, List<Node> inputs) {
            return new Groups(form, inputs, this);
        }
    }
}
