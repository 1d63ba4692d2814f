package io.rowcast.spring.internal.setup.postgres;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What one process knows of the watched tables between two starts. A store's notes come first. Thread-safe. */
public final class SchemaMemory {

    private final Set<Long> unaccounted = ConcurrentHashMap.newKeySet();
    private volatile Map<Long, TableNotes> tables = Map.of();
    private volatile boolean published;

    /** Takes what a store has, which another instance may have written. */
    @SuppressWarnings("ByteBufferBackingArray") // Notes wrap a whole array.
    public void recall(@Nullable ByteBuffer stored) {
        if (stored != null) {
            tables = TableNotes.parse(stored.array());
        }
    }

    /** Whether it has seen the publication, so that a slot without one is known to be Rowcast's own. */
    boolean wasPublished() {
        return published;
    }

    void notePublished() {
        published = true;
    }

    Map<Long, TableNotes> tables() {
        return tables;
    }

    void keep(Map<Long, TableNotes> byOid) {
        tables = byOid;
    }

    /** The tables of which the stream has shown rows that have gone without a trace in the catalog. */
    Set<Long> unaccounted() {
        return unaccounted;
    }
}
