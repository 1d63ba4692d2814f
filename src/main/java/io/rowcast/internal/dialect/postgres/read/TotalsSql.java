package io.rowcast.internal.dialect.postgres.read;

import io.rowcast.internal.plan.Grouping;

/** Has PostgreSQL add up the components of a grouping's aggregates. */
final class TotalsSql {

    private TotalsSql() {}

    static String of(String inputs, Grouping grouping) {
        throw new UnsupportedOperationException();
    }
}
