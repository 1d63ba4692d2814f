package io.rowcast.internal.stage;

import io.rowcast.Change;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.vm.Doubt;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Nets one result's deltas in memory. */
public final class Netting {

    private Netting() {}

    public static Net of(ResultShape shape, Delta delta) {
        @Nullable Object[] removed = delta.removed();
        @Nullable Object[] added = delta.added();
        if (removed == null) {
            return added == null ? Effect.reset(shape) : addition(shape, added, delta, delta.addedDoubt());
        }
        if (added == null) {
            return removal(shape, removed, delta);
        }
        if (!shape.hasUniqueKey() || !shape.sameKey(removed, added)) {
            return of(shape, List.of(delta));
        }
        Effect effect = KeyLedger.replace(
                shape, removal(shape, removed, delta), addition(shape, added, delta, delta.addedDoubt()));
        return effect == null ? Net.of(shape, List.of()) : effect;
    }

    public static Net of(ResultShape shape, List<Delta> deltas) {
        List<Effect> effects = new ArrayList<>();
        Map<RowKey, KeyLedger> ledgers = new LinkedHashMap<>();
        for (Delta delta : deltas) {
            if (delta.isReset()) {
                ledgers.clear();
                effects.clear();
                effects.add(Effect.reset(shape));
            }
            split(
                    shape,
                    delta,
                    step -> ledgers.computeIfAbsent(shape.keyOf(step.cells()), key -> new KeyLedger(shape, 0))
                            .add(step));
        }
        ledgers.values().forEach(ledger -> ledger.settle(effects::add));
        return Net.of(shape, effects);
    }

    /** A delta as a DELETED step, then an INSERTED one. They have different keys if the row's key changed. */
    static void split(ResultShape shape, Delta delta, Consumer<Effect> steps) {
        @Nullable Object[] removed = delta.removed();
        @Nullable Object[] added = delta.added();
        Doubt addedDoubt = delta.addedDoubt();
        if (removed != null) {
            steps.accept(removal(shape, removed, delta));
            // If nobody knows which row was replaced, the new one may or may not be new to the result.
            if (addedDoubt == null && shape.keyDoubt(removed) instanceof Doubt.Missing missing) {
                addedDoubt = missing;
            }
        }
        if (added != null) {
            steps.accept(addition(shape, added, delta, addedDoubt));
        }
    }

    private static Effect addition(
            ResultShape shape, @Nullable Object[] row, Delta delta, @Nullable Doubt filterDoubt) {
        Doubt doubt = filterDoubt;
        for (int i = 0; !delta.isCertain() && doubt == null && i < row.length; i++) {
            doubt = ResultShape.doubtAt(row, i);
        }
        return new Effect(shape, Change.Kind.INSERTED, row, null, doubt);
    }

    /** A row can be known to leave although only its key is known. */
    private static Effect removal(ResultShape shape, @Nullable Object[] row, Delta delta) {
        Doubt doubt = delta.removedDoubt();
        if (doubt == null && !delta.isCertain()) {
            doubt = shape.keyDoubt(row);
            for (int i = 0; doubt == null && i < row.length; i++) {
                doubt = row[i] instanceof Doubt.Failure failure ? failure : null;
            }
        }
        return new Effect(shape, Change.Kind.DELETED, row, null, doubt);
    }
}
