package io.rowcast.engine;

import io.rowcast.Tier;
import java.util.List;
import java.util.Objects;

/** One subscription of a {@link DurableEngine}, with the tier and the tables that its query was planned with. */
record Account(Definition definition, Tier tier, List<Table> tables, Marks marks) {

    Account with(Marks newMarks) {
        return new Account(definition, tier, tables, newMarks);
    }

    String consumer() {
        return definition.request().consumer();
    }

    LedgerEntry entry(String boundary) {
        Marks.Lag lag = Objects.requireNonNullElseGet(marks.lag(), () -> new Marks.Lag(boundary, null, null));
        return new LedgerEntry(
                definition.id(),
                consumer(),
                marks.rereadReason() == null ? tier : Tier.REREAD,
                marks.rereadReason(),
                lag.lastValid(),
                marks.unread(),
                lag.failure(),
                lag.failedAt());
    }
}
