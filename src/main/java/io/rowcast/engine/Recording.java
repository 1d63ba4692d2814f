package io.rowcast.engine;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Keeps writes, so that they can be made more than once. */
final class Recording implements StateSink {

    private final List<Consumer<StateSink>> writes = new ArrayList<>();
    private final Set<String> states = new LinkedHashSet<>();

    @Override
    public void put(String state, byte[] key, byte[] value) {
        add(state, sink -> sink.put(state, key, value));
    }

    @Override
    public void remove(String state, byte[] key) {
        add(state, sink -> sink.remove(state, key));
    }

    @Override
    public void removeAll(String state, byte[] prefix) {
        add(state, sink -> sink.removeAll(state, prefix));
    }

    /** Those that have been written to. */
    Set<String> states() {
        return states;
    }

    void writeTo(StateSink sink) {
        writes.forEach(write -> write.accept(sink));
    }

    private void add(String state, Consumer<StateSink> write) {
        states.add(state);
        writes.add(write);
    }
}
