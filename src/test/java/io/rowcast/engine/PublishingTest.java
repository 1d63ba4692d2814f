package io.rowcast.engine;

import static io.rowcast.engine.EngineFixture.MISSING;
import static io.rowcast.engine.EngineFixture.lines;
import static io.rowcast.engine.EngineFixture.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Batches, their numbers, and what is visible when. */
class PublishingTest {

    private static final String DDL = "create table t (id int primary key, n int)";

    private final EngineFixture db =
            new EngineFixture(DDL, EngineSettings.defaults().withBatchSize(2));
    private final SubscriptionEngine engine = db.engine;
    private final Table table = db.table("t");

    @Test
    void largeTransactionSpansBatchesOfWhichOnlyTheLastIsComplete() {
        db.subscribe("all", "select * from t");
        engine.register(
                Request.of("c", Query.of("select * from t")).withId("new").on(Change.Kind.INSERTED));

        Outcome first = db.outcome(
                table.insert(1, 0), table.insert(2, 0), table.delete(7, 0), table.delete(8, 0), table.delete(9, 0));

        assertThat(summaries(first))
                .containsExactlyInAnyOrder("all #1 x2", "all #2 x2", "all #3 x1 complete", "new #1 x2 complete");
        assertThat(first.batches().stream()
                        .flatMap(batch -> batch.changes().stream())
                        .map(Change::id))
                .doesNotHaveDuplicates();
        assertThat(summaries(db.outcome(table.delete(1, 0)))).containsExactly("all #4 x1 complete");
        assertThat(summaries(db.outcome(table.insert(1, 0))))
                .containsExactlyInAnyOrder("all #5 x1 complete", "new #2 x1 complete");
    }

    @Test
    void redeliveredChangeHasTheSameId() {
        db.subscribe("a", "select * from t");
        Transaction transaction = db.transaction(table.insert(1, 0));

        assertThat(firstId(engine.dispatch(transaction)))
                .isEqualTo(firstId(engine.dispatch(transaction)))
                .isNotEqualTo(firstId(db.outcome(table.insert(1, 0))));
    }

    @Test
    void uncommittedTransactionLeavesNoTrace() {
        db.subscribe("a", "select * from t");
        try (OpenTransaction open = engine.begin()) {
            open.add(table.insert(1, 0));
            assertThatThrownBy(engine::begin).isInstanceOf(IllegalStateException.class);
            assertThatThrownBy(() -> db.subscribe("late", "select n from t")).hasMessageContaining("Cannot register");
        }

        Outcome next = db.outcome(table.insert(2, 0));

        assertThat(lines(next)).containsExactly("a INSERTED {id=2, n=0}");
        assertThat(next.batches().get(0).sequence()).isOne();
    }

    @Test
    void transactionThatLostAChangeCannotCommit() {
        db.subscribe("a", "select * from t");
        OpenTransaction open = engine.begin();
        open.add(table.insert(1, 0));

        assertThatThrownBy(() -> open.add(Catalog.fromDdl(DDL).table("t").insert(2, 0)))
                .isInstanceOf(IllegalArgumentException.class);

        assertThatThrownBy(() -> open.commit("0/1", new OutcomeCollector())).hasMessageContaining("closed");
        assertThat(db.commit(table.insert(3, 0))).hasSize(1);
    }

    @Test
    void subscriptionEndedBeforeTheCommitGetsNothing() {
        db.subscribe("gone", "select * from t where n = 0");
        db.subscribe("kept", "select * from t");
        OutcomeCollector collector = new OutcomeCollector();
        OpenTransaction open = engine.begin();
        open.add(table.insert(1, 0));

        engine.unregister("gone");
        open.commit("0/1", collector);

        assertThat(lines(collector.outcome("0/1"))).containsExactly("kept INSERTED {id=1, n=0}");
    }

    @Test
    void listenerMayUnregister() {
        Stream.of("a", "b", "c").forEach(id -> db.subscribe(id, "select * from t"));
        List<String> called = new ArrayList<>();

        dispatch(subscription -> {
            called.add(subscription.id());
            engine.unregister(subscription.id());
            engine.unregister("b");
        });

        assertThat(called).containsExactlyInAnyOrder("a", "c");
        assertThat(engine.size()).isZero();
    }

    @Test
    void throwingListenerCostsOtherSubscriptionsNothing() {
        db.subscribe("a", "select * from t");
        db.subscribe("b", "select id from t");
        List<String> called = new ArrayList<>();

        assertThatThrownBy(() -> dispatch(subscription -> {
                    called.add(subscription.id());
                    throw new IllegalStateException("broken");
                }))
                .hasMessage("broken");

        assertThat(called).containsExactlyInAnyOrder("a", "b");
        assertThat(db.commit(table.insert(2, 0))).hasSize(2);
    }

    @Test
    void catchUpMatchingReportsEverythingAndChangesNothing() {
        db.subscribe("hit", "select id from t where id = 1");
        db.subscribe("twin", "select id from t where id = 1");
        db.subscribe("miss", "select id from t where id = 9");
        db.subscribe("doubt", "select id from t where 1 / n > 0");
        Transaction old = db.transaction(table.insert(1, MISSING), table.update(row(2, 5), row(2, 0)));

        Outcome all = engine.matchRows(old);

        assertThat(all.position()).isEqualTo(old.position());
        assertThat(lines(all))
                .containsExactlyInAnyOrder(
                        "hit INSERTED {id=1}", "twin INSERTED {id=1}", "doubt unanswered n", "doubt failed");
        assertThat(lines(engine.matchesConsumer("hit", old))).containsExactly("hit INSERTED {id=1}");
        assertThat(lines(engine.matchesConsumer("doubt", old))).containsExactly("doubt unanswered n", "doubt failed");
        assertThat(engine.matchesConsumer("hit", old).matched()).isTrue();
        assertThat(engine.matchesConsumer("miss", old).matched()).isFalse();
        assertThat(lines(engine.matchesConsumer("miss", db.transaction(table.truncate()))))
                .containsExactly("miss RESET");
        assertThat(engine.dispatch(old).batches())
                .extracting(ChangeBatch::sequence)
                .containsExactly(1L, 1L);
    }

    private void dispatch(Consumer<Registration> onBatch) {
        BatchListener listener = (subscription, batch) -> onBatch.accept(subscription);
        engine.dispatch(db.transaction(table.insert(1, 0)), listener);
    }

    private static String firstId(Outcome outcome) {
        return outcome.batches().get(0).changes().get(0).id();
    }

    private static List<String> summaries(Outcome outcome) {
        return outcome.batches().stream()
                .map(batch -> batch.subscription() + " #" + batch.sequence() + " x"
                        + batch.changes().size() + (batch.complete() ? " complete" : ""))
                .toList();
    }
}
