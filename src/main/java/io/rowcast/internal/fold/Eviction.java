package io.rowcast.internal.fold;

import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.Words;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;

/** When the windows of one grid close and expire. */
public record Eviction(Windows windows, SqlType type, Lifetime lifetime) {

    /** The first instant after this one at which a window may close or expire. */
    public Instant nextDeadline(Instant after) {
        return Stream.of(lifetime.closeAfter(), lifetime.retention())
                .filter(Objects::nonNull)
                .map(delay ->
                        windows.nextEnd(after.minus(delay), isOnInstants()).plus(delay))
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** When the window with this {@code window_end} ends. */
    Instant endOf(Object cell) {
        return cell instanceof Instant instant ? instant : windows.instantOf(Words.of(type, cell), false);
    }

    private boolean isOnInstants() {
        return type.kind() == TypeKind.TIMESTAMPTZ;
    }
}
