package io.rowcast.engine;

import io.rowcast.internal.error.ErrorCode;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * The entries of a store, on the heap, for {@link DurableEngine#prepareRestore}. Put them in any order. It keeps the
 * arrays that it is given. One thread at a time.
 */
public final class StoredEntries implements StateSink {

    private final Map<String, NavigableMap<byte[], byte[]>> states = new TreeMap<>();

    /** Empty, to be filled with {@link #put}. */
    public StoredEntries() {}

    @Override
    public void put(String state, byte[] key, byte[] value) {
        states.computeIfAbsent(state, name -> new TreeMap<>(Arrays::compareUnsigned))
                .put(key, value);
    }

    @Override
    public void remove(String state, byte[] key) {
        shrink(state, entries -> entries.remove(key));
    }

    @Override
    public void removeAll(String state, byte[] prefix) {
        shrink(state, entries -> {
            Iterator<byte[]> keys = entries.tailMap(prefix).keySet().iterator();
            while (keys.hasNext() && startsWith(keys.next(), prefix)) {
                keys.remove();
            }
        });
    }

    Set<String> states() {
        return states.keySet();
    }

    /** One that must be there. */
    byte[] get(String state, byte[] key) {
        NavigableMap<byte[], byte[]> entries = states.get(state);
        byte[] value = entries == null ? null : entries.get(key);
        if (value == null) {
            throw ErrorCode.DAMAGED_STATE.exception("state '" + state + "' lacks an entry");
        }
        return value;
    }

    /** Those that a {@link SubscriptionEngine} wrote. */
    Iterator<Map.Entry<byte[], byte[]>> checkpointOf(String state) {
        return Objects.requireNonNull(states.get(state))
                .tailMap(new byte[] {1})
                .entrySet()
                .iterator();
    }

    private void shrink(String state, Consumer<NavigableMap<byte[], byte[]>> removal) {
        states.computeIfPresent(state, (name, entries) -> {
            removal.accept(entries);
            return entries.isEmpty() ? null : entries;
        });
    }

    private static boolean startsWith(byte[] key, byte[] prefix) {
        int difference = Arrays.mismatch(key, prefix);
        return difference < 0 || difference == prefix.length;
    }
}
