package io.rowcast.spring.internal.live;

import io.rowcast.spring.internal.durable.Definitions;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The entries of one stored state: first the definitions, then the engine's. */
final class StateEntries implements Iterator<Map.Entry<byte[], byte[]>> {

    private final Iterator<Map.Entry<byte[], byte[]>> entries;
    private Map.@Nullable Entry<byte[], byte[]> putBack;

    StateEntries(Iterator<Map.Entry<byte[], byte[]>> entries) {
        this.entries = entries;
    }

    List<Map.Entry<byte[], byte[]>> takeDefinitions() {
        List<Map.Entry<byte[], byte[]>> definitions = new ArrayList<>();
        while (putBack == null && entries.hasNext()) {
            Map.Entry<byte[], byte[]> entry = entries.next();
            if (Definitions.isDefinition(entry)) {
                definitions.add(entry);
            } else {
                putBack = entry;
            }
        }
        return definitions;
    }

    @Override
    public boolean hasNext() {
        return putBack != null || entries.hasNext();
    }

    @Override
    public Map.Entry<byte[], byte[]> next() {
        Map.Entry<byte[], byte[]> first = putBack;
        putBack = null;
        return first == null ? entries.next() : first;
    }
}
