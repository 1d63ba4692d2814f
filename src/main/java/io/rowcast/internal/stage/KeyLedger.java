package io.rowcast.internal.stage;

import io.rowcast.Change;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.type.Cells;
import io.rowcast.internal.vm.Doubt;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction has so far removed from and added to a result under one key.
 *
 * <p>A removal cancels the addition of the same row, not simply the last addition: with a deferred key, or none, several
 * rows hold one key at once. A state that the transaction both made and undid leaves nothing, not even its failure.
 */
final class KeyLedger {

    final long firstTouched;
    private final ResultShape shape;
    private final List<Copies> removed = new ArrayList<>(1);
    private final List<Copies> added = new ArrayList<>(1);

    KeyLedger(ResultShape shape, long firstTouched) {
        this.shape = shape;
        this.firstTouched = firstTouched;
    }

    /** The effect of one row taking another's place; null if nothing that is selected changed. */
    static @Nullable Effect replace(ResultShape shape, Effect removal, Effect addition) {
        Doubt either = addition.doubt != null ? addition.doubt : removal.doubt;
        if (either != null) {
            return new Transition(removal, addition, either);
        }
        @Nullable Object[] before = removal.cells();
        Doubt unknown = null;
        for (int i = 0; i < before.length; i++) {
            Doubt doubt = ResultShape.doubtAt(before, i);
            if (doubt == null ? !Cells.same(before[i], addition.cells()[i]) : shape.isWildcard()) {
                return new Effect(shape, Change.Kind.UPDATED, addition.cells(), before, null);
            }
            unknown = unknown == null ? doubt : unknown;
        }
        return unknown == null ? null : new Transition(removal, addition, unknown);
    }

    /** Takes an INSERTED or DELETED step. */
    void add(Effect step) {
        if (!step.adds()) {
            for (int i = added.size() - 1; i >= 0; i--) {
                if (undoes(step, added.get(i).step)) {
                    take(added, i);
                    return;
                }
            }
        }
        List<Copies> side = step.adds() ? added : removed;
        for (Copies copies : side) {
            if (Objects.equals(copies.step.doubt, step.doubt) && Cells.sameAll(copies.step.cells(), step.cells())) {
                copies.count++;
                return;
            }
            // One doubt stands for the whole key, and rows whose key is unknown may be many.
            if (copies.step.doubt != null && shape.keyDoubt(step.cells()) instanceof Doubt.Missing) {
                return;
            }
        }
        side.add(new Copies(step));
    }

    void settle(Consumer<Effect> effects) {
        Effect doubtful = firstInDoubt(added);
        doubtful = doubtful == null ? firstInDoubt(removed) : doubtful;
        long additionsInDoubt = 0;
        long removalsInDoubt = 0;
        if (doubtful != null) {
            if (shape.hasUniqueKey()) {
                effects.accept(withOtherSide(doubtful));
                return;
            }
            effects.accept(doubtful);
            // Other rows share the key, and their changes are certain.
            additionsInDoubt = takeDoubts(added);
            removalsInDoubt = takeDoubts(removed);
        }
        while (!removed.isEmpty() && !added.isEmpty()) {
            Effect effect = replace(shape, take(removed, 0), take(added, 0));
            if (effect != null) {
                effects.accept(effect);
            }
        }
        List<Copies> rest = removed.isEmpty() ? added : removed;
        // A doubt replaces its row's whole transition, so also one step on the other side.
        long replaced = removed.isEmpty() ? removalsInDoubt : additionsInDoubt;
        while (!rest.isEmpty()) {
            Effect step = take(rest, 0);
            if (replaced-- <= 0) {
                effects.accept(step);
            }
        }
    }

    private Effect withOtherSide(Effect doubtful) {
        List<Copies> other = doubtful.adds() ? removed : added;
        if (other.isEmpty()) {
            return doubtful;
        }
        Effect step = other.get(0).step;
        Doubt doubt = Objects.requireNonNull(doubtful.doubt);
        return doubtful.adds() ? new Transition(step, doubtful, doubt) : new Transition(doubtful, step, doubt);
    }

    private static @Nullable Effect firstInDoubt(List<Copies> side) {
        for (Copies copies : side) {
            if (copies.step.doubt != null) {
                return copies.step;
            }
        }
        return null;
    }

    /** Removes the steps that are in doubt, and returns their number. */
    private static long takeDoubts(List<Copies> side) {
        long count = side.stream()
                .filter(copies -> copies.step.doubt != null)
                .mapToLong(copies -> copies.count)
                .sum();
        side.removeIf(copies -> copies.step.doubt != null);
        return count;
    }

    private boolean undoes(Effect removal, Effect addition) {
        boolean unanswered = removal.doubt instanceof Doubt.Missing || addition.doubt instanceof Doubt.Missing;
        boolean identified = shape.hasUniqueKey() && shape.keyDoubt(removal.cells()) == null;
        if (unanswered ? !identified : !Objects.equals(removal.doubt, addition.doubt)) {
            return false;
        }
        for (int i = 0; i < removal.cells().length; i++) {
            if (ResultShape.doubtAt(removal.cells(), i) == null
                    && ResultShape.doubtAt(addition.cells(), i) == null
                    && !Cells.same(removal.cells()[i], addition.cells()[i])) {
                return false;
            }
        }
        return true;
    }

    private static Effect take(List<Copies> side, int index) {
        Copies copies = side.get(index);
        if (--copies.count == 0) {
            side.remove(index);
        }
        return copies.step;
    }

    private static final class Copies {
        final Effect step;
        long count = 1;

        Copies(Effect step) {
            this.step = step;
        }
    }
}
