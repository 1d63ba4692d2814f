package io.rowcast.spring.oracle;

import io.rowcast.Row;
import io.rowcast.spring.LiveQuery;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What retention and closeAfter leave of the database's answer to a window query, whose first column is {@code
 * window_end}. It must be asked each time that the clock has moved, before anything more is written.
 */
final class EvictionModel {

    private final OracleQuery<Row> whole;
    private final Framing framing;
    private final @Nullable Duration retention;
    private final @Nullable Duration grace;
    private final List<List<@Nullable Object>> emitted = new ArrayList<>();
    private Instant closedUpTo = Instant.MIN;

    EvictionModel(OracleQuery<Row> whole, Framing framing, @Nullable Duration retention, @Nullable Duration grace) {
        this.whole = whole;
        this.framing = framing;
        this.retention = retention;
        this.grace = grace;
    }

    OracleQuery<Row> query() {
        LiveQuery<Row> live = retention == null ? whole.live() : whole.live().retention(retention);
        return new OracleQuery<>(
                grace == null ? live : live.closeAfter(grace), whole.cells(), this::answer, whole.invariant());
    }

    @Override
    public String toString() {
        return "retention " + retention + ", closeAfter " + grace;
    }

    private List<List<@Nullable Object>> answer(Database database) {
        Instant now = database.clock().instant();
        List<List<@Nullable Object>> rows = whole.answer().apply(database);
        if (grace != null) {
            rows.stream()
                    .filter(row -> end(row).isAfter(closedUpTo) && !end(row).isAfter(now.minus(grace)))
                    .forEach(emitted::add);
            closedUpTo = now.minus(grace);
            rows = emitted;
        }
        return rows.stream()
                .filter(row -> retention == null || end(row).plus(retention).isAfter(now))
                .toList();
    }

    /** A window on the wall clock is over when its last moment has passed for the last time. */
    private Instant end(List<@Nullable Object> row) {
        return row.get(0) instanceof LocalDateTime wall
                ? wall.minusNanos(1)
                        .atZone(ZoneId.of(framing.zone()))
                        .withLaterOffsetAtOverlap()
                        .toInstant()
                        .plusNanos(1)
                : (Instant) row.get(0);
    }
}
