package io.rowcast.engine;

import io.rowcast.internal.result.Bytes;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.result.RowKey;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The entries of one state, which come in the order of their keys. */
final class StateEntries {
    private final Iterator<Map.Entry<byte[], byte[]>> entries;
    private Map.@Nullable Entry<byte[], byte[]> next;

    StateEntries(Iterator<Map.Entry<byte[], byte[]>> entries) {
        this.entries = entries;
        advance();
    }

    /** Whether the next key starts with this byte. */
    boolean isAt(byte kind) {
        return next != null && next.getKey()[0] == kind;
    }

    Map.Entry<byte[], byte[]> take() {
        Map.Entry<byte[], byte[]> entry = Objects.requireNonNull(next);
        advance();
        return entry;
    }

    /** The next entries of this kind, which {@link Checkpoints#writeRow} wrote. */
    Iterator<Map.Entry<RowKey, byte[]>> rows(byte kind) {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return isAt(kind);
            }

            @Override
            public Map.Entry<RowKey, byte[]> next() {
                Map.Entry<byte[], byte[]> entry = take();
                RowKey key = Bytes.read(entry.getKey(), in -> {
                    in.readByte();
                    return new RowKey(CellCodec.readCells(in));
                });
                return Map.entry(key, entry.getValue());
            }
        };
    }

    private void advance() {
        Map.Entry<byte[], byte[]> last = next;
        next = entries.hasNext() ? entries.next() : null;
        if (next != null && (next.getKey().length == 0 || next.getKey()[0] < (last == null ? 1 : last.getKey()[0]))) {
            throw new IllegalArgumentException("Entries must be the engine's own, in the order of their keys");
        }
    }
}
