package io.rowcast.internal.stage;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.vm.Doubt;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a transaction did to one row of a result, after netting. Immutable. */
public final class Effect {

    static final Effect RESET = new Effect(Change.Kind.RESET, null, null, null);

    final Change.Kind kind;
    final @Nullable Object @Nullable [] row;
    final @Nullable Object @Nullable [] previous;
    final @Nullable Doubt doubt;

    Effect(
            Change.Kind kind,
            @Nullable Object @Nullable [] row,
            @Nullable Object @Nullable [] previous,
            @Nullable Doubt doubt) {
        this.kind = kind;
        this.row = row;
        this.previous = previous;
        this.doubt = doubt;
    }

    /** The bit of a kind in a set of kinds. */
    @SuppressWarnings("EnumOrdinal") // Sets of kinds are never stored.
    public static int bit(Change.Kind kind) {
        return 1 << kind.ordinal();
    }

    /** Why the effect on this row is not known, if it is not. Then only the row's key means anything. */
    public @Nullable Doubt doubt() {
        return doubt;
    }

    public boolean isAmong(int kinds) {
        return (bit(kind) & kinds) != 0;
    }

    public Row key(ResultShape shape) {
        return shape.key(row);
    }

    boolean adds() {
        return kind == Change.Kind.INSERTED;
    }

    @Nullable
    Object[] cells() {
        return Objects.requireNonNull(row);
    }
}
