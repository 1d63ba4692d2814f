package io.rowcast.engine;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a store would hold of an engine's checkpoints. */
final class StateInMemory implements StateSink {

    private final Map<String, TreeMap<byte[], byte[]>> states = new TreeMap<>();

    int writes;

    Iterator<Map.Entry<byte[], byte[]>> entriesOf(String state) {
        return of(state).entrySet().iterator();
    }

    List<String> names() {
        return List.copyOf(states.keySet());
    }

    int size() {
        return states.values().stream().mapToInt(Map::size).sum();
    }

    @Override
    public void put(String state, byte[] key, byte[] value) {
        writes++;
        of(state).put(key, value);
    }

    @Override
    public void remove(String state, byte[] key) {
        writes++;
        of(state).remove(key);
    }

    @Override
    public void removeAll(String state, byte[] prefix) {
        writes++;
        of(state)
                .keySet()
                .removeIf(key ->
                        key.length >= prefix.length && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length));
    }

    private TreeMap<byte[], byte[]> of(String state) {
        return states.computeIfAbsent(state, name -> new TreeMap<>(Arrays::compareUnsigned));
    }
}
