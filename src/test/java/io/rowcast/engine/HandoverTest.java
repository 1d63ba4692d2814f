package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;

class HandoverTest {

    private static final Catalog BEFORE =
            Catalog.fromDdl("create table t (id int primary key, gone int, a int, b int)");
    private static final Catalog AFTER = Catalog.fromDdl("create table t (id int primary key, a int, b int, c int)");

    private static final List<Request> REQUESTS = List.of(
            request("rows", "select id from t where a > 0"),
            request("count", "select count(*) from t where a > 0"),
            request("least", "select min(a) from t"),
            request("most", "select max(b) from t"));

    private final SubscriptionEngine old = new SubscriptionEngine(BEFORE);
    private OutcomeCollector heard = new OutcomeCollector();

    @Test
    void everyTierGoesOnWithoutAReadThoughItsColumnsHaveMoved() {
        SubscriptionEngine next = succeed(EngineSettings.defaults(), "0/20");

        next.dispatch(Transaction.of("0/30", AFTER.table("t").delete(1, 1, 20, null)), heard);

        assertThat(next.nextRead()).isNull();
        assertThat(changes())
                .containsExactlyInAnyOrder("rows DELETED 1", "count UPDATED 1", "least UPDATED 2", "most UPDATED 10");
    }

    @Test
    void onlyTheReadersOfAColumnWithAnotherVersionAreReadAgain() {
        SubscriptionEngine next = succeed(
                EngineSettings.defaults()
                        .withVersions((table, columns) ->
                                columns.contains(table.columns().get(2)) ? "rewritten" : ""),
                "0/20");

        assertThat(REQUESTS.stream().map(Request::id).filter(next::awaitsRead)).containsExactly("most");
    }

    @Test
    void transactionsThatComeAgainAreLeftOutAndKeptResultsAreReadAgain() {
        SubscriptionEngine next = succeed(EngineSettings.defaults(), "0/10");

        next.dispatch(Transaction.of("0/20", AFTER.table("t").insert(1, 1, 20, null)), heard);
        next.dispatch(Transaction.of("0/30", AFTER.table("t").insert(3, 3, 30, null)), heard);

        assertThat(changes()).containsExactly("rows INSERTED 3");
        assertThat(REQUESTS.stream().map(Request::id).filter(next::awaitsRead))
                .containsExactly("count", "least", "most");
    }

    @Test
    void startPastTheHandoverIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> succeed(EngineSettings.defaults(), "0/21"))
                .withMessageContaining("would be missed");
    }

    /** The old engine has started from an empty table, and has been given two rows at 0/20. */
    private SubscriptionEngine succeed(EngineSettings settings, String position) {
        old.register(REQUESTS);
        for (Read read; (read = old.nextRead()) != null; read.close()) {
            read.begin(Fence.exactlyAt("0/10"));
            read.install(heard);
        }
        old.dispatch(Transaction.of("0/10"), heard);
        Table t = BEFORE.table("t");
        old.dispatch(Transaction.of("0/20", t.insert(1, 0, 1, 20), t.insert(2, 0, 2, 10)), heard);

        heard = new OutcomeCollector();
        SubscriptionEngine next = new SubscriptionEngine(AFTER, settings);
        try (Succession inheritance = next.inherit(old.handOver(REQUESTS, "0/20"), position)) {
            REQUESTS.forEach(request -> inheritance.register(request, registration -> {}, heard));
        }
        return next;
    }

    private List<String> changes() {
        return heard.outcome("0/30").batches().stream()
                .flatMap(batch -> batch.changes().stream())
                .map(change -> change.subscription() + " " + change.kind() + " "
                        + change.row().get(0))
                .toList();
    }

    private static Request request(String id, String sql) {
        return Request.of(id, Query.of(sql)).withId(id).withReads();
    }
}
