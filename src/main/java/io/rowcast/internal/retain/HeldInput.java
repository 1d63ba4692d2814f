package io.rowcast.internal.retain;

import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.totals.Totals;
import io.rowcast.internal.totals.TotalsLayout;
import io.rowcast.internal.type.CellOrder;
import io.rowcast.internal.type.Cells;
import io.rowcast.internal.type.Ordering;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An input of aggregates that need its values themselves: MIN, MAX and those with DISTINCT. It serves all groups. */
final class HeldInput {
    final int input;
    final Ordering ordering;

    private final Comparator<Object> strictOrder;
    private final List<Aggregate> distinct;
    private final TotalsLayout layout;
    private final Totals totals;

    /** @param aggregates all that read it, under one ordering */
    HeldInput(List<Aggregate> aggregates) {
        this.input = aggregates.get(0).input();
        this.ordering = Objects.requireNonNull(aggregates.get(0).ordering());
        this.strictOrder = ordering.thenComparing(CellOrder::compare);
        this.distinct = aggregates.stream().filter(one -> !one.isExtreme()).toList();
        this.layout = Groups.layoutOf(distinct.stream()
                .map(one -> new Aggregate(one.name(), 0, one.type(), one.statistic(), one.form(), one.digits()))
                .toList());
        this.totals = new Totals(layout);
    }

    Values open() {
        return new Values();
    }

    long bytesPerGroup() {
        return Weights.ENTRY + Weights.ENTRY / 2 + layout.bytesPerGroup();
    }

    long extraBytes() {
        return totals.extraBytes();
    }

    /** Those of one group. Of values that are equal but print differently, the first stands for all. */
    final class Values {
        private final SortedList<Object> sorted = new SortedList<>(strictOrder);
        private final int ofDistinct = totals.open();

        void add(Object value, int sign) {
            Object before = standingFor(value);
            if (sign > 0) {
                sorted.add(value);
            } else {
                sorted.remove(value);
            }
            Object after = standingFor(value);
            if (!Cells.same(before, after)) {
                total(before, -1);
                total(after, 1);
            }
        }

        /** As {@link Totals#value}. */
        @Nullable
        Object of(Aggregate aggregate) {
            if (!aggregate.isExtreme()) {
                return totals.value(ofDistinct, distinct.indexOf(aggregate));
            }
            if (sorted.size() == 0) {
                return null;
            }
            return aggregate.statistic() == Aggregate.Statistic.MIN ? sorted.get(0) : sorted.last();
        }

        void close() {
            totals.release(ofDistinct);
        }

        private @Nullable Object standingFor(Object value) {
            Object found = distinct.isEmpty() ? null : sorted.ceiling(value, ordering);
            return found != null && ordering.compare(found, value) == 0 ? found : null;
        }

        private void total(@Nullable Object value, int sign) {
            if (value != null) {
                totals.add(ofDistinct, new Object[] {value}, sign);
            }
        }
    }
}
