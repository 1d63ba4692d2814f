package io.rowcast.internal.stage;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.internal.result.ResultRow;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.vm.Doubt;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a transaction did to one row of a result. */
public final class Effect extends Net {

    final Change.Kind kind;

    /** Null for a RESET. */
    final @Nullable ResultRow row;

    final @Nullable ResultRow previous;
    final @Nullable Doubt doubt;

    Effect(
            ResultShape shape,
            Change.Kind kind,
            @Nullable Object @Nullable [] row,
            @Nullable Object @Nullable [] previous,
            @Nullable Doubt doubt) {
        super(shape, 1, doubt == null ? bit(kind) : IN_DOUBT);
        this.kind = kind;
        this.row = row == null ? null : shape.row(row);
        this.previous = previous == null ? null : shape.row(previous);
        this.doubt = doubt;
    }

    static Effect reset(ResultShape shape) {
        return new Effect(shape, Change.Kind.RESET, null, null, null);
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

    public Row key() {
        return shape.key(row == null ? null : row.cells());
    }

    @Override
    Effect get(int index) {
        return this;
    }

    boolean adds() {
        return kind == Change.Kind.INSERTED;
    }

    @Nullable
    Object[] cells() {
        return Objects.requireNonNull(row).cells();
    }
}
