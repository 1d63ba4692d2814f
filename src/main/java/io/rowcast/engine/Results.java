package io.rowcast.engine;

import io.rowcast.internal.index.FilterIndex;
import io.rowcast.internal.index.Slots;
import io.rowcast.internal.match.Routes;
import it.unimi.dsi.fastutil.objects.ObjectOpenHashSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The distinct results of an engine, and the index of each table. */
final class Results {

    private final Slots<SharedResult> slots = new Slots<>();
    private final SoleSubscribers soleSubscribers = new SoleSubscribers();
    private final Routes routes = new Routes();
    private final ObjectOpenHashSet<SharedResult> distinct = new ObjectOpenHashSet<>();
    private final @Nullable FilterIndex[] indexes;

    /** Removed while a transaction was open, whose stage may still name their slots. */
    private final List<SharedResult> retired = new ArrayList<>();

    Results(int tableCount) {
        this.indexes = new FilterIndex[tableCount];
    }

    SharedResult at(int slot) {
        return slots.get(slot);
    }

    Routes routes() {
        return routes;
    }

    SoleSubscribers soleSubscribers() {
        return soleSubscribers;
    }

    @Nullable
    FilterIndex index(Table table) {
        return indexes[table.number()];
    }

    /** The registered result that equals this one, if any. */
    @Nullable
    SharedResult find(SharedResult wanted) {
        return distinct.get(wanted);
    }

    List<SharedResult> on(Table table) {
        return index(table) == null
                ? List.of()
                : slots.stream().filter(result -> result.table == table).toList();
    }

    void add(SharedResult result) {
        FilterIndex index = index(result.table);
        if (index == null) {
            index = new FilterIndex(slots);
            indexes[result.table.number()] = index;
        }
        slots.add(result);
        routes.add(result);
        distinct.add(result);
        index.add(result);
    }

    /** Its slot stays taken until {@link #freeRetired}. */
    void retire(SharedResult result) {
        distinct.remove(result);
        Objects.requireNonNull(index(result.table)).remove(result);
        retired.add(result);
    }

    void freeRetired() {
        if (!retired.isEmpty()) {
            retired.forEach(routes::remove);
            retired.forEach(slots::remove);
            retired.clear();
        }
    }
}
