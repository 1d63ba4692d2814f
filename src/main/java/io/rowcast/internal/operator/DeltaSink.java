package io.rowcast.internal.operator;

import io.rowcast.internal.type.Cells;
import org.jspecify.annotations.Nullable;

/** Takes an operator's output: the next operator, or the stage. */
@FunctionalInterface
public interface DeltaSink {
    void accept(Delta delta);

    /** Takes one certain row in place of another, unless they are the same. Either may be absent. */
    default void replace(@Nullable Object @Nullable [] removed, @Nullable Object @Nullable [] added) {
        if (!Cells.sameRow(removed, added)) {
            accept(Delta.certain(removed, added));
        }
    }
}
