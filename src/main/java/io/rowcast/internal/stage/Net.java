package io.rowcast.internal.stage;

import io.rowcast.internal.result.ResultShape;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Effects on one result, in order. Immutable, and shared by the results on which a row had the same effect. Most have
 * one effect, so an {@link Effect} is its own net.
 */
public abstract sealed class Net permits Effect, Net.Several {

    /** A bit that no set of kinds has. */
    static final int IN_DOUBT = 1 << 30;

    final ResultShape shape;
    private final int size;
    private final int kinds;

    Net(ResultShape shape, int size, int kinds) {
        this.shape = shape;
        this.size = size;
        this.kinds = kinds;
    }

    public static Net of(ResultShape shape, List<Effect> effects) {
        int kinds = 0;
        for (Net effect : effects) {
            kinds |= effect.kinds;
        }
        return effects.size() == 1 ? effects.get(0) : new Several(shape, effects.toArray(new Effect[0]), kinds);
    }

    public final ResultShape shape() {
        return shape;
    }

    public final int size() {
        return size;
    }

    public final boolean hasDoubts() {
        return (kinds & IN_DOUBT) != 0;
    }

    /** Whether all its effects are certain, and of these kinds. */
    public final boolean isAmong(int wanted) {
        return (kinds & ~wanted) == 0;
    }

    public final Stream<Effect> stream() {
        return IntStream.range(0, size).mapToObj(this::get);
    }

    /** The effects of these kinds. */
    public final Net only(int wanted) {
        return isAmong(wanted)
                ? this
                : of(shape, stream().filter(effect -> effect.isAmong(wanted)).toList());
    }

    abstract Effect get(int index);

    static final class Several extends Net {
        private final Effect[] effects;

        private Several(ResultShape shape, Effect[] effects, int kinds) {
            super(shape, effects.length, kinds);
            this.effects = effects;
        }

        @Override
        Effect get(int index) {
            return effects[index];
        }
    }
}
