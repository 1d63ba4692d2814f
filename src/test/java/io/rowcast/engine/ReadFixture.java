package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** An engine whose reads a test answers by hand, and whose listener calls read as short lines of text. */
final class ReadFixture implements ResultListener {
    static final String DDL = """
            create table t (id int primary key, n int, body text);
            create table bag (n int, m int);
            create table ping (id int primary key, seen timestamptz, n int)""";

    final Catalog catalog;
    final SubscriptionEngine engine;
    final Table t;
    final Table bag;
    final Table ping;
    final List<ChangeBatch<Row>> batches = new ArrayList<>();

    private final List<String> heard = new ArrayList<>();

    ReadFixture() {
        this(catalog -> EngineSettings.defaults());
    }

    ReadFixture(Function<Catalog, EngineSettings> settings) {
        this(DDL, settings);
    }

    ReadFixture(String ddl, Function<Catalog, EngineSettings> settings) {
        Catalog catalog = Catalog.fromDdl(ddl);
        this.catalog = catalog;
        engine = new SubscriptionEngine(catalog, settings.apply(catalog));
        t = catalog.table("t");
        bag = catalog.table("bag");
        ping = catalog.table("ping");
    }

    /** Under these settings a query on {@code bag}, which has no key, is REREAD. */
    static EngineSettings withoutOldRows(Catalog catalog) {
        return EngineSettings.defaults().withPartialOldRows(catalog.tables());
    }

    static Request request(String id, String sql) {
        return Request.of(id, Query.of(sql)).withId(id).withReads();
    }

    static Fence fence(String snapshot, int position) {
        return Fence.postgres(snapshot, "0/" + position);
    }

    /** Each row is its cells with commas between them. */
    static void addRows(Read read, String... rows) {
        for (String row : rows) {
            read.add(row.split(",", -1));
        }
    }

    List<String> commit(int position, long id, RowChange... changes) {
        engine.dispatch(Transaction.of("0/" + position, changes).withId(id), this);
        return heard();
    }

    /** Answers the next read. */
    List<String> answer(Fence fence, String... rows) {
        try (Read read = engine.nextRead()) {
            return answer(read, fence, rows);
        }
    }

    List<String> answer(Read read, Fence fence, String... rows) {
        assertThat(read).as("a wanted read").isNotNull();
        assertThat(read.begin(fence)).as("the fence is accepted").isTrue();
        addRows(read, rows);
        assertThat(read.install(this)).as("the read is installed").isTrue();
        return heard();
    }

    /** The lines since the last call. */
    List<String> heard() {
        List<String> lines = List.copyOf(heard);
        heard.clear();
        return lines;
    }

    @Override
    public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
        batches.add(batch);
        for (Change<Row> change : batch.changes()) {
            heard.add(subscription.id() + " " + change.kind()
                    + (change.row() == null ? " " + change.cause() : " " + change.row())
                    + (change.previous() == null ? "" : " was " + change.previous()));
        }
    }

    @Override
    public void onUnanswered(Registration subscription, UnansweredCell cell) {
        heard.add(subscription.id() + " unanswered " + cell.column());
    }

    @Override
    public void onFailure(Registration subscription, SubscriptionFailure failure) {
        heard.add(subscription.id() + " " + failure.code());
    }

    @Override
    public void onRecovered(Registration subscription) {
        heard.add(subscription.id() + " recovered");
    }
}
