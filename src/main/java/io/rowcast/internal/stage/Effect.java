package io.rowcast.internal.stage;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.internal.result.ResultRow;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.type.Cells;
import io.rowcast.internal.vm.Doubt;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a transaction did to one row of a result. */
public sealed class Effect extends Net permits Transition, Recount {

    final Change.Kind kind;

    /** Null for a RESET. */
    final @Nullable ResultRow row;

    final @Nullable Doubt doubt;
    private final @Nullable Object @Nullable [] previous;

    Effect(
            ResultShape shape,
            Change.Kind kind,
            @Nullable Object @Nullable [] row,
            @Nullable Object @Nullable [] previous,
            @Nullable Doubt doubt) {
        super(shape, 1, doubt == null ? bit(kind) : IN_DOUBT);
        this.kind = kind;
        this.row = row == null ? null : shape.row(row);
        this.previous = previous;
        this.doubt = doubt;
    }

    /** The effect that takes a key from one row to another, either of which may be absent. Null if there is none. */
    public static @Nullable Effect between(
            ResultShape shape, @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
        return Cells.sameRow(before, after) ? null : ofDifferent(shape, before, after);
    }

    /** As {@link #between}, for rows that are known to differ. */
    public static Effect ofDifferent(
            ResultShape shape, @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
        Change.Kind kind =
                before == null ? Change.Kind.INSERTED : after == null ? Change.Kind.DELETED : Change.Kind.UPDATED;
        return new Effect(shape, kind, after == null ? before : after, after == null ? null : before, null);
    }

    public static Effect reset(ResultShape shape) {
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

    public boolean isReset() {
        return kind == Change.Kind.RESET;
    }

    /** Of an effect in doubt: the step that took the key's old row away, if there may have been one in the result. */
    public @Nullable Effect before() {
        return kind == Change.Kind.DELETED ? this : null;
    }

    /** The step that has the key's new row, if there may be one in the result. */
    public @Nullable Effect after() {
        return kind == Change.Kind.DELETED ? null : this;
    }

    public Row key() {
        return shape.key(row == null ? null : row.cells());
    }

    @Override
    Effect get(int index) {
        return this;
    }

    /** The cells that an update replaced. */
    @Nullable
    Object @Nullable [] previous() {
        return previous;
    }

    boolean adds() {
        return kind == Change.Kind.INSERTED;
    }

    /** Of a certain effect on a row: what the result held under its key. */
    public @Nullable Object @Nullable [] cellsBefore() {
        @Nullable Object[] replaced = previous();
        return replaced != null ? replaced : adds() ? null : cells();
    }

    /** Of any effect but a RESET. Not to be changed. */
    public @Nullable Object[] cells() {
        return Objects.requireNonNull(row).cells();
    }
}
