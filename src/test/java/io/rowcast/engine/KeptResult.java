package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One query's result in an engine of its own, printed as the database prints it. */
final class KeptResult implements BatchListener {

    private final SampleDatabase database;
    private final SubscriptionEngine engine;
    private final List<Column> columns;
    private final List<String> rows = new ArrayList<>();

    KeptResult(SampleDatabase database, Catalog catalog, Query query) {
        this.database = database;
        this.engine = new SubscriptionEngine(catalog);
        this.columns = engine.describe(query).columns();
        engine.register(Request.of("test", query).withReads().withSnapshot());
    }

    /** The database's own rows, in the same form. */
    static List<String> expected(SampleDatabase database, String sql) throws SQLException {
        return database.table(sql).stream().map(List::toString).sorted().toList();
    }

    KeptResult read(JdbcReader reader) throws SQLException {
        try (Read read = Objects.requireNonNull(engine.nextRead())) {
            assertThat(reader.run(read, read::begin)).isTrue();
            assertThat(read.install(this)).isTrue();
        }
        return this;
    }

    void dispatch(Transaction transaction) {
        engine.dispatch(transaction, this);
    }

    List<Column> columns() {
        return columns;
    }

    List<String> rows() {
        return rows.stream().sorted().toList();
    }

    @Override
    public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
        for (Change<Row> change : batch.changes()) {
            switch (change.kind()) {
                case RESET -> rows.clear();
                case INSERTED -> rows.add(print(change.row()));
                case DELETED -> assertThat(rows.remove(print(change.row()))).isTrue();
                default -> rows.set(rows.indexOf(print(change.previous())), print(change.row()));
            }
        }
    }

    private String print(@Nullable Row row) {
        return database.print(Objects.requireNonNull(row), columns).toString();
    }
}
