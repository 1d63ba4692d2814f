package io.rowcast.spring.internal.durable;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.StateSink;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Bytes;
import io.rowcast.spring.internal.store.Store;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What all durable subscriptions of a source have in common: the last number given out, and the tables that they read. That is
 * one entry, and the source's notes are another. They are read before the database is prepared. One thread at a time.
 */
public final class SourceState {

    /** No subscription's state has so short a name. */
    public static final String NAME = "source";

    private static final byte[] KEY = {Entries.OWN};

    private static final byte[] NOTES_KEY = {Entries.OWN, 1};

    private final Map<Table, Reading> read = new HashMap<>();

    // A shard with an owner of its own gives out only the numbers that leave its own as their remainder.
    private final int step;
    private final int remainder;

    private Map<Name, String> storedIdentities = Map.of();
    private @Nullable ByteBuffer notes;
    private long lastNumber;
    private boolean changed;
    private boolean keepsStored;

    private SourceState(Store store) {
        List<Integer> owned = store.owned();
        this.step = owned.size() == 1 ? store.shards() : 1;
        this.remainder = owned.get(0);
    }

    public static SourceState load(Store store) {
        SourceState state = new SourceState(store);
        store.load(NAME, entries -> entries.forEachRemaining(state::take));
        // So each start commits: a table may have lost its last reader, and the position may be new.
        state.changed = true;
        return state;
    }

    private void take(Map.Entry<byte[], byte[]> entry) {
        if (Arrays.equals(entry.getKey(), NOTES_KEY)) {
            notes = ByteBuffer.wrap(Entries.read(entry.getValue(), Bytes::readBytes));
            return;
        }
        storedIdentities = Entries.read(entry.getValue(), in -> {
            lastNumber = in.readLong();
            Map<Name, String> identities = new HashMap<>();
            for (int left = in.readInt(); left > 0; left--) {
                identities.put(new Name(Bytes.readText(in), Bytes.readText(in)), Bytes.readText(in));
            }
            return identities;
        });
    }

    /** The source's own, as they were last stored. */
    public @Nullable ByteBuffer notes() {
        return notes;
    }

    /** Those that were read when it was stored, and still exist. */
    public List<Table> tablesIn(Catalog catalog) {
        return storedIdentities.keySet().stream()
                .flatMap(name -> catalog.findTable(name.schema(), name.table()).stream())
                .sorted(Comparator.comparing(Table::sqlName))
                .toList();
    }

    /** As it was when the store was loaded. Null if no subscription read the table. */
    public @Nullable String storedIdentity(Table table) {
        return storedIdentities.get(new Name(table.schema(), table.name()));
    }

    /** Also those that nobody reads now, since a refused query does not tell which are its own. */
    public void keepStoredTables() {
        keepsStored = true;
    }

    long nextNumber() {
        changed = true;
        lastNumber += 1 + Math.floorMod(remainder - lastNumber - 1, step);
        return lastNumber;
    }

    void addReader(Table table, Function<Table, String> identities) {
        Reading reading = read.computeIfAbsent(table, first -> new Reading(identities.apply(table)));
        changed |= reading.readers++ == 0;
    }

    void removeReader(Table table) {
        if (--Objects.requireNonNull(read.get(table)).readers == 0) {
            read.remove(table);
            changed = true;
        }
    }

    boolean hasChanged() {
        return changed;
    }

    // Comparing the bytes would cost each commit more, and notes wrap a whole array.
    @SuppressWarnings({"ReferenceEquality", "ByteBufferBackingArray"})
    void writeChanges(StateSink sink, @Nullable ByteBuffer currentNotes) {
        if (currentNotes != null && currentNotes != notes) {
            notes = currentNotes;
            sink.put(NAME, NOTES_KEY, Entries.value(out -> Bytes.writeBytes(out, currentNotes.array())));
        }
        if (changed) {
            changed = false;
            Map<Name, String> identities = new HashMap<>(keepsStored ? storedIdentities : Map.of());
            read.forEach((table, reading) -> identities.put(new Name(table.schema(), table.name()), reading.identity));
            sink.put(NAME, KEY, Entries.value(out -> {
                out.writeLong(lastNumber);
                out.writeInt(identities.size());
                for (Map.Entry<Name, String> table : identities.entrySet()) {
                    Bytes.writeText(out, table.getKey().schema());
                    Bytes.writeText(out, table.getKey().table());
                    Bytes.writeText(out, table.getValue());
                }
            }));
        }
    }

    private record Name(String schema, String table) {}

    private static final class Reading {

        final String identity;
        int readers;

        Reading(String identity) {
            this.identity = identity;
        }
    }
}
