package io.rowcast.benchmarks.rules;

import io.rowcast.Row;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A row of the protected table. */
record Ticket(long id, long owner, int team, String status, int amount) {

    static final String CLOSED = "closed";

    /** Null for no row. */
    static @Nullable Ticket of(@Nullable Row row) {
        return row == null
                ? null
                : new Ticket(
                        (Long) cell(row, 0),
                        (Long) cell(row, 1),
                        (Integer) cell(row, 2),
                        (String) cell(row, 3),
                        (Integer) cell(row, 4));
    }

    Object[] cells() {
        return new Object[] {id, owner, team, status, amount};
    }

    private static Object cell(Row row, int position) {
        return Objects.requireNonNull(row.get(position));
    }
}
