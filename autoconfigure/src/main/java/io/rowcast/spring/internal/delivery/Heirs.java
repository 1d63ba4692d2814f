package io.rowcast.spring.internal.delivery;

import io.rowcast.Tier;
import io.rowcast.engine.QueryDescription;
import io.rowcast.internal.bridge.Inheritance;
import io.rowcast.spring.internal.source.TableVersions;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The subscriptions that go on from a {@link Legacy}, while one start registers them. Thread-safe. */
public final class Heirs {

    private final Legacy legacy;
    private final TableVersions versions;
    private final Inheritance inheritance;
    private final Map<String, Heir> expected = new ConcurrentHashMap<>();

    Heirs(Legacy legacy, TableVersions versions, Inheritance inheritance) {
        this.legacy = legacy;
        this.versions = versions;
        this.inheritance = inheritance;
    }

    /** Says whether the lane that is opened next under this id goes on where its last one stopped. It needs no fence then. */
    public boolean expect(String id, QueryDescription query, boolean inspected, long rules) {
        Long before = legacy.rules().get(id);
        if (before == null
                || before != rules
                || !query.tables().stream().allMatch(table -> versions.continues(table, legacy.tables()))) {
            return false;
        }
        // What only the database can answer is read again, and gets the differences.
        String change = inspected ? null : versions.changeSince(legacy.tables(), query);
        expected.put(id, new Heir(inheritance, change, query.tier() == Tier.MATCH && !query.hasSnapshot()));
        return true;
    }

    @Nullable
    Heir take(String id) {
        return expected.remove(id);
    }

    /** For the engine's turn. */
    void close() {
        inheritance.close();
    }

    /**
     * One that is expected.
     *
     * @param change what DDL has done to the rows or columns that it reads; null if nothing
     * @param stateless whether the engine has no reason of its own to reset it then
     */
    record Heir(Inheritance inheritance, @Nullable String change, boolean stateless) {}
}
