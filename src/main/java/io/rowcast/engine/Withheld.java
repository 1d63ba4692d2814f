package io.rowcast.engine;

import io.rowcast.internal.result.Bytes;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.result.ChangedKeys;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.retain.Weights;
import io.rowcast.internal.stage.Effect;
import io.rowcast.internal.stage.EffectSink;
import io.rowcast.internal.type.Cells;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The changes of a result that its subscribers have not been given, because it has not been exact since. */
final class Withheld {
    private final ResultShape shape;
    /** For each key, the row that subscribers hold and the one that has taken its place. */
    private final Map<RowKey, @Nullable Object[]> rows = new LinkedHashMap<>();

    private @Nullable ChangedKeys changedKeys;
    private long bytes;

    Withheld(ResultShape shape) {
        this.shape = shape;
    }

    boolean isEmpty() {
        return bytes == 0;
    }

    long bytes() {
        return bytes;
    }

    void add(Effect effect) {
        RowKey key = shape.keyOf(effect.cells());
        @Nullable Object[] earlier = rows.get(key);
        @Nullable Object[] held = earlier == null ? effect.cellsBefore() : (Object[]) earlier[0];
        @Nullable Object[] now = effect.after() == null ? null : effect.cells();
        put(key, Cells.sameRow(held, now) ? null : new Object[] {held, now});
    }

    /** As {@link #add(Effect)}, for a row that enters the result, or with a sign of -1 leaves it. */
    void add(@Nullable Object[] row, int sign) {
        add(Effect.ofDifferent(shape, sign < 0 ? row : null, sign < 0 ? null : row));
    }

    /** Hands over their net effect, and forgets them. */
    void release(EffectSink sink) {
        List<@Nullable Object[]> all = List.copyOf(rows.values());
        clear();
        all.forEach(pair -> sink.take(Effect.ofDifferent(shape, (Object[]) pair[0], (Object[]) pair[1])));
        sink.end();
    }

    void clear() {
        List.copyOf(rows.keySet()).forEach(key -> put(key, null));
    }

    void track(@Nullable ChangedKeys keys) {
        changedKeys = keys;
    }

    void forEachKey(Consumer<RowKey> keys) {
        rows.keySet().forEach(keys);
    }

    byte @Nullable [] stored(RowKey key) {
        @Nullable Object[] pair = rows.get(key);
        return pair == null ? null : Bytes.of(out -> CellCodec.writeCells(out, pair));
    }

    void restore(RowKey key, byte[] stored) {
        put(key, Bytes.read(stored, CellCodec::readCells));
    }

    private void put(RowKey key, @Nullable Object @Nullable [] pair) {
        bytes += weigh(pair) - weigh(pair == null ? rows.remove(key) : rows.put(key, pair));
        if (changedKeys != null) {
            changedKeys.add(key, rows.size());
        }
    }

    /** The newer row is counted among those of the result. */
    private static long weigh(@Nullable Object @Nullable [] pair) {
        return pair == null ? 0 : Weights.ofRow(pair[0] == null ? pair : (Object[]) pair[0]);
    }
}
