package io.rowcast.internal.dialect.postgres.typing;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.AggregateRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Grouping;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's aggregates. */
final class PostgresAggregates implements AggregateRules {

    PostgresAggregates(DatabaseSchema schema) {}

    @Override
    public boolean isAggregate(String name) {
        return false;
    }

    @Override
    public Aggregate aggregate(String name, @Nullable Operand argument, int input) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Grouping.Key key(Operand value) {
        throw new UnsupportedOperationException();
    }
}
