package io.rowcast.internal.stage;

import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.result.RowKey;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;

/**
 * Nets a transaction that does not fit in memory, with two external sorts. The first brings together the steps on each
 * key of each result. The second puts their net effects back in the order in which the keys were first touched.
 */
final class SpilledStage implements AutoCloseable {

    /** Sorts before every key's hash, so that a result's resets are read before its rows. */
    private static final long RESETS = 0;

    private final Int2ObjectMap<ResultShape> shapes = new Int2ObjectOpenHashMap<>();
    private final ExternalSort byKey;
    private final ExternalSort byFirstTouch;
    private long ordinal;

    SpilledStage(StagingLimits limits) {
        this.byKey = new ExternalSort(limits);
        this.byFirstTouch = new ExternalSort(limits);
    }

    void add(int slot, ResultShape shape, Delta delta) {
        shapes.put(slot, shape);
        if (delta.isReset()) {
            byKey.add((long) slot << 32 | RESETS, ordinal++, new byte[0]);
        }
        Netting.split(shape, delta, step -> {
            long hash = Integer.toUnsignedLong(shape.keyOf(step.cells()).hashCode() | 1);
            byKey.add((long) slot << 32 | hash, ordinal++, EffectCodec.encode(step));
        });
    }

    void publish(NetSink sink) {
        ExternalSort.Cursor steps = byKey.sorted();
        while (steps.hasNext()) {
            netResult((int) (steps.peek().major() >>> 32), steps);
        }
        byKey.close();
        ExternalSort.Cursor effects = byFirstTouch.sorted();
        while (effects.hasNext()) {
            int slot = (int) effects.peek().major();
            sink.accept(slot, shapes.get(slot), new Iterator<>() {
                @Override
                public boolean hasNext() {
                    return effects.isAt(slot);
                }

                @Override
                public Effect next() {
                    return EffectCodec.decode(shapes.get(slot), effects.next().payload());
                }
            });
        }
    }

    @Override
    public void close() {
        try (byFirstTouch) {
            byKey.close();
        }
    }

    private void netResult(int slot, ExternalSort.Cursor steps) {
        ResultShape shape = shapes.get(slot);
        long lastReset = -1;
        while (steps.isAt((long) slot << 32 | RESETS)) {
            lastReset = steps.next().minor();
        }
        if (lastReset >= 0) {
            byFirstTouch.add(slot, lastReset, EffectCodec.encode(Effect.reset(shape)));
        }
        while (steps.hasNext() && steps.peek().major() >>> 32 == slot) {
            long sameHash = steps.peek().major();
            Map<RowKey, KeyLedger> ledgers = new HashMap<>();
            while (steps.isAt(sameHash)) {
                ExternalSort.Item item = steps.next();
                if (item.minor() > lastReset) {
                    Effect step = EffectCodec.decode(shape, item.payload());
                    ledgers.computeIfAbsent(shape.keyOf(step.cells()), key -> new KeyLedger(shape, item.minor()))
                            .add(step);
                }
            }
            for (KeyLedger ledger : ledgers.values()) {
                ledger.settle(effect -> byFirstTouch.add(slot, ledger.firstTouched, EffectCodec.encode(effect)));
            }
        }
    }
}
