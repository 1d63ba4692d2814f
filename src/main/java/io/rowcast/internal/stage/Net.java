package io.rowcast.internal.stage;

import io.rowcast.internal.result.ResultShape;
import java.util.Arrays;
import java.util.Iterator;

/** Effects on one result, in order. Immutable, and shared by the results on which a row had the same effect. */
public final class Net {

    /** A bit that no set of kinds has. */
    private static final int IN_DOUBT = 1 << 30;

    final ResultShape shape;
    final Effect[] effects;
    private final int kinds;

    public Net(ResultShape shape, Effect... effects) {
        this.shape = shape;
        this.effects = effects;
        int present = 0;
        for (Effect effect : effects) {
            present |= effect.doubt == null ? Effect.bit(effect.kind) : IN_DOUBT;
        }
        this.kinds = present;
    }

    public ResultShape shape() {
        return shape;
    }

    public int size() {
        return effects.length;
    }

    public boolean hasDoubts() {
        return (kinds & IN_DOUBT) != 0;
    }

    public Iterator<Effect> iterator() {
        return Arrays.asList(effects).iterator();
    }

    /** The effects of these kinds. */
    public Net only(int wanted) {
        return (kinds & ~wanted) == 0 ? this : filter(wanted);
    }

    private Net filter(int wanted) {
        return new Net(
                shape,
                Arrays.stream(effects).filter(effect -> effect.isAmong(wanted)).toArray(Effect[]::new));
    }
}
