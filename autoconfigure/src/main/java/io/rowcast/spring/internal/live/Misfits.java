package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.delivery.Delivery;
import io.rowcast.spring.internal.delivery.Lane;
import io.rowcast.spring.internal.durable.Member;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The declared subscriptions that a schema change has left unable to compile. They fail alone, and their tables stay watched, so
 * that the next change is noticed. One thread at a time.
 */
final class Misfits {

    /** They say nothing about the query. */
    private static final Set<String> OF_THE_START = Set.of("UNAVAILABLE", "READ_TIMEOUT", "INTERRUPTED");

    /** Of each declaration, when it last compiled. */
    private final Map<String, List<Table>> lastTables = new HashMap<>();

    private final Map<String, RowcastException> refusals = new LinkedHashMap<>();
    private final Set<Table> tables = new LinkedHashSet<>();
    private final Set<Table> absent = new LinkedHashSet<>();

    void clear() {
        refusals.clear();
        tables.clear();
        absent.clear();
    }

    void compiled(List<Declared> planned) {
        planned.forEach(one -> lastTables.put(one.id(), one.plan().description().tables()));
    }

    /** Returns false if the start must fail instead. */
    boolean add(String id, RuntimeException cause, Catalog catalog) {
        List<Table> former = lastTables.get(id);
        if (former == null || !(cause instanceof RowcastException refusal) || OF_THE_START.contains(refusal.code())) {
            return false;
        }
        List<Table> gone = former.stream()
                .filter(table -> catalog.findTable(table.schema(), table.name()).isEmpty())
                .toList();
        absent.addAll(gone);
        refusals.put(id, refusal);
        former.forEach(table -> catalog.findTable(table.schema(), table.name()).ifPresent(tables::add));
        return true;
    }

    Set<String> ids() {
        return refusals.keySet();
    }

    Set<Table> absent() {
        return absent;
    }

    Set<Table> tables() {
        return tables;
    }

    /**
     * Tells the application, unless a stored query's refusal has done that.
     *
     * @param earlier the lanes of the last start. Those of misfits go on in {@code lanes}, with their failure and their sequence
     */
    void report(Durables durables, Map<String, Lane> earlier, Map<String, Lane> lanes) {
        Delivery delivery = durables.run().delivery();
        refusals.forEach((id, refusal) -> {
            SubscriptionFailure failure = new SubscriptionFailure(
                    id,
                    refusal.code(),
                    "it gets nothing until it fits the schema again: " + refusal.detail(),
                    delivery.position());
            Lane lane = earlier.get(id);
            if (lane != null) {
                lane.refuse(failure);
                lanes.put(id, lane);
            }
            Member stored = durables.find(id);
            if (stored == null || !stored.wasRefused()) {
                delivery.report(failure);
            }
        });
    }
}
