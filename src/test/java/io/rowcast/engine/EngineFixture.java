package io.rowcast.engine;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import java.util.ArrayList;
import java.util.List;

/** An engine over some DDL, whose outcomes read as short lines of text. */
final class EngineFixture {

    static final Object MISSING = RowChange.MISSING;

    final Catalog catalog;
    final SubscriptionEngine engine;
    private int position;

    EngineFixture(String ddl) {
        this(ddl, EngineSettings.defaults());
    }

    EngineFixture(String ddl, EngineSettings settings) {
        catalog = Catalog.fromDdl(ddl);
        engine = new SubscriptionEngine(catalog, settings);
    }

    static Object[] row(Object... cells) {
        return cells;
    }

    /** A line for each change, unanswered cell and failure: {@code a UPDATED {id=1, n=2} was {id=1, n=1}}. */
    static List<String> lines(Outcome outcome) {
        List<String> lines = new ArrayList<>();
        for (ChangeBatch<Row> batch : outcome.batches()) {
            for (Change<Row> change : batch.changes()) {
                lines.add(change.subscription() + " " + change.kind()
                        + (change.row() == null ? "" : " " + change.row())
                        + (change.previous() == null ? "" : " was " + change.previous()));
            }
        }
        outcome.unanswered().forEach(cell -> lines.add(cell.subscription() + " unanswered " + cell.column()));
        outcome.failures().forEach(failure -> lines.add(failure.subscription() + " failed"));
        return lines;
    }

    Table table(String name) {
        return catalog.table(name);
    }

    /** The id is also the consumer. */
    Registration subscribe(String id, String sql, Object... binds) {
        return engine.register(Request.of(id, Query.of(sql, binds)).withId(id));
    }

    Transaction transaction(RowChange... changes) {
        return Transaction.of("0/" + ++position, changes);
    }

    Outcome outcome(RowChange... changes) {
        return engine.dispatch(transaction(changes));
    }

    List<String> commit(RowChange... changes) {
        return lines(outcome(changes));
    }
}
