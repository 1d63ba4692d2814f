package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.assertRefused;
import static io.rowcast.spring.listeners.Applications.eventually;
import static io.rowcast.spring.listeners.Deployment.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.StoredBatch;
import io.rowcast.engine.Table;
import io.rowcast.spring.DurableSubscriptions;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.ledger.Outlet;
import io.rowcast.spring.internal.ledger.Outlets;
import io.rowcast.spring.listeners.Deployment.Place;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.ConfigurableApplicationContext;

/** Durable subscriptions that are made while the application runs, and what an operator does to them. */
class DurableRunTimeTest {

    private static final String NOTES = "select id from note";

    @AutoClose
    private final Deployment app = new Deployment();

    @TempDir
    private Path folder;

    @BeforeEach
    void createTable() {
        app.database.execute("create table note (id int primary key, body text)", "insert into note values (1, 'a')");
        app.set("rowcast.source.tables=note");
    }

    @ParameterizedTest
    @EnumSource
    void closedSubscriptionCollectsAndSubscribingAgainClaimsItsBacklog(Place place) {
        app.keepStoreIn(place, folder);
        app.start();
        assertThat(app.operator().list()).isEmpty();
        assertThat(app.health().getDetails()).as("no store is open").doesNotContainKeys("store", "durable");
        LiveQuery<Row> bodies = LiveQuery.sql("select body from note where id > :least")
                .bind("least", 0)
                .withSnapshot()
                .durable("bodies");
        Mirror<Row> mirror = new Mirror<>();
        Subscription first = app.rowcast().subscribe(bodies, mirror);
        assertRefused(() -> app.rowcast().subscribe(bodies, mirror), "DUPLICATE_ID", "'bodies'");
        app.write();

        first.close();
        app.write("insert into note values (2, 'b')");
        assertThat(app.status("bodies").claimed()).isFalse();
        assertRefused(
                () -> app.rowcast().subscribe(LiveQuery.sql(NOTES).id("bodies"), mirror), "DUPLICATE_ID", "'bodies'");
        app.start();
        app.write("update note set body = 'c' where id = 1");
        assertThat(mirror.history()).containsExactly("RESET", "INSERTED a");

        Subscription second = app.rowcast().subscribe(bodies, mirror);
        app.application().stop();
        assertThat(second.failure().code()).isEqualTo("STOPPED");
        app.database.execute("delete from note where id = 2");
        app.application().start();
        app.write();
        assertThat(mirror.history()).containsExactly("RESET", "INSERTED a", "INSERTED b", "UPDATED c", "DELETED b");
        assertThat(mirror.texts())
                .as("its opaque keys have outlived the making of the store")
                .containsExactly("c");
        assertThat(second.failure()).isNull();

        second.delete();
        Mirror<Row> anew = new Mirror<>();
        app.rowcast().subscribe(bodies, anew);
        second.delete();
        app.write();
        assertThat(anew.texts()).containsExactly("c");
        assertThat(app.status("bodies").claimed()).isTrue();
    }

    @Test
    void editAmidWritesNeitherSkipsNorRepeats() throws Exception {
        app.start();
        Mirror<Row> mirror = new Mirror<>();
        Subscription subscription = app.rowcast()
                .subscribe(LiveQuery.sql(NOTES + " where id > ?", 0).durable("ids"), mirror);
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> IntStream.range(0, 40)
                .forEach(i -> app.database.execute(
                        "insert into note select generate_series(" + (2 + 500 * i) + ", " + (501 + 500 * i) + ")")));
        subscription.close();
        for (int bind = -1; !writer.isDone(); bind--) {
            app.rowcast()
                    .subscribe(LiveQuery.sql(NOTES + " where id > ?", bind).durable("ids"), batch -> {
                        throw new IllegalStateException();
                    })
                    .close();
        }
        writer.get();

        app.rowcast().subscribe(LiveQuery.sql(NOTES).durable("ids"), mirror);
        app.write();

        assertThat(mirror.rows()).hasSize(20_000);
    }

    @ParameterizedTest
    @EnumSource
    void subscriptionPastItsQuotaKeepsWholeTransactionsAndGoesOnOnceDrained(Place place) {
        app.keepStoreIn(place, folder);
        app.set("rowcast.delivery.quota=100KB", "rowcast.delivery.batch-size=2", sql("others", NOTES));
        LiveQuery<Row> bodies = LiveQuery.sql("select id, body from note").durable("bodies");
        app.start();
        app.rowcast().subscribe(bodies, batch -> {}).close();

        app.write(notes(2, 9), notes(10, 17));
        String afterLastKept = app.logPosition();
        app.write(notes(18, 25));

        app.awaitFailures("bodies QUOTA_EXCEEDED");
        SubscriptionFailure failure = app.status("bodies").failure();
        assertThat(app.database.query("select '" + failure.position() + "'::pg_lsn <= pg_current_wal_lsn()" + " and '"
                        + failure.position() + "'::pg_lsn < '" + afterLastKept + "'::pg_lsn + 1000"))
                .containsExactly("t");
        assertRefused(() -> app.operator().resume("bodies"), "QUOTA_EXCEEDED", "still past");
        app.start();
        app.write(notes(26, 26));
        assertThat(app.detail("failing")).isEqualTo("{bodies=QUOTA_EXCEEDED}");
        assertThat(app.result("others")).hasSize(25);

        Mirror<Row> mirror = new Mirror<>();
        app.rowcast().subscribe(bodies, mirror);
        app.awaitFailures("bodies QUOTA_EXCEEDED", "bodies GAP");
        app.write(notes(27, 27));
        assertThat(mirror.changes().stream()
                        .map(change -> change.kind() == Change.Kind.RESET
                                ? 0
                                : change.row().get("id")))
                .containsExactly(2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 0, 27);
        assertThat(mirror.rows()).hasSize(1);
        eventually(() -> assertThat(app.status("bodies").backlogBytes()).isZero());
    }

    @Test
    void operatorResumesASubscriptionWhoseQuotaHasBeenRaised() {
        LiveQuery<Row> bodies =
                LiveQuery.sql("select id, body from note").withSnapshot().durable("bodies");
        app.start("rowcast.delivery.quota=50KB");
        app.rowcast().subscribe(bodies, new Mirror<>()).close();
        app.write();
        app.write(notes(2, 9), notes(10, 10));
        app.start("rowcast.delivery.quota=500KB");
        assertThat(app.status("bodies").failure().code()).isEqualTo("QUOTA_EXCEEDED");

        app.operator().resume("bodies");

        List<Change<Row>> changes = new CopyOnWriteArrayList<>();
        Subscription subscription = app.rowcast().subscribe(bodies, batch -> changes.addAll(batch.changes()));
        app.write();
        assertThat(changes.get(changes.size() - 11).kind()).isEqualTo(Change.Kind.RESET);
        assertThat(subscription.failure().code()).isEqualTo("GAP");
    }

    @Test
    void operatorListsRetriesAndDiscardsParkedChanges() {
        ConfigurableApplicationContext application =
                app.database.start(Applications.withoutJpa(Picky.class), "rowcast.delivery.max-attempts=1");
        DurableSubscriptions operator = application.getBean(DurableSubscriptions.class);
        Picky picky = application.getBean(Picky.class);
        app.database.execute("insert into note select generate_series(2, 6)");
        application.getBean(Rowcast.class).sync(Applications.PATIENCE);

        List<DurableSubscriptions.Parked> parked = operator.parked("picky", 10);
        assertThat(parked).extracting(one -> one.change().row().get("id")).containsExactly(2, 3, 4, 5, 6);
        assertThat(parked.get(0).failure()).isEqualTo(IllegalStateException.class.getName());
        assertThat(operator.list()).singleElement().satisfies(status -> {
            assertThat(status.parked()).isEqualTo(5);
            assertThat(status.claimed()).isTrue();
            assertThat(status.failure().code()).isEqualTo("PARKED");
        });
        assertThat(operator.retry(parked.get(0))).isFalse();
        assertThat(operator.discard(parked.get(0))).isTrue();
        assertThat(operator.discard(parked.get(0))).isFalse();

        picky.highest = 5;
        assertThat(operator.retry(parked.get(2))).isTrue();
        assertThat(operator.retryAll("picky")).isEqualTo(2);
        assertThat(operator.discardAll("picky")).isEqualTo(1);
        assertThat(picky.ids).containsExactly(4, 3, 5);
        assertThat(operator.find("picky").orElseThrow().failure()).isNull();
        assertRefused(() -> operator.parked("absent", 1), "UNKNOWN_SUBSCRIPTION", "'absent'");
    }

    @Test
    void topicIsClaimedAtEachStartUnasked() {
        app.start();
        LiveQuery<Row> toTopic = LiveQuery.sql(NOTES).durable("notes").topic("notes");
        assertRefused(() -> app.rowcast().subscribe(toTopic), "KAFKA_MISSING", "spring-boot-starter-kafka");
        assertThatIllegalArgumentException().isThrownBy(() -> app.rowcast().subscribe(toTopic, batch -> {}));
        assertThatIllegalArgumentException().isThrownBy(() -> app.rowcast().subscribe(LiveQuery.sql(NOTES)));
        assertThatIllegalStateException().isThrownBy(() -> LiveQuery.sql(NOTES).topic("notes"));
        app.stop();

        try (ConfigurableApplicationContext first =
                app.database.start(Applications.withoutJpa(Broker.class), "rowcast.source.tables=note")) {
            first.getBean(Rowcast.class).subscribe(toTopic);
        }
        app.start();
        app.write("insert into note values (2)");
        app.awaitFailures("notes KAFKA_MISSING");
        assertThat(app.detail("unclaimed")).isEqualTo("[notes]");
        app.stop();

        ConfigurableApplicationContext second =
                app.database.start(Applications.withoutJpa(Broker.class), "rowcast.source.tables=note");
        Rowcast rowcast = second.getBean(Rowcast.class);
        rowcast.sync(Applications.PATIENCE);
        assertThat(second.getBean(Broker.class).sent).containsExactly("notes 2");

        rowcast.subscribe(toTopic).close();
        app.database.execute("insert into note values (3)");
        rowcast.subscribe(toTopic.topic("other"));
        rowcast.sync(Applications.PATIENCE);
        assertThat(second.getBean(Broker.class).sent).containsExactly("notes 2", "other 3");
    }

    private static String notes(int first, int last) {
        return "insert into note select generate_series(" + first + ", " + last + "), repeat('x', 10000)";
    }

    static class Picky {
        final List<Integer> ids = new CopyOnWriteArrayList<>();
        volatile int highest;

        @Subscribe(id = "picky", sql = NOTES)
        void on(Change<Integer> change) {
            if (change.row() > highest) {
                throw new IllegalStateException();
            }
            ids.add(change.row());
        }
    }

    /** Stands in for Kafka, which has tests of its own. */
    static class Broker implements Outlets {
        final List<String> sent = new CopyOnWriteArrayList<>();

        @Override
        public Set<String> configured() {
            return Set.of();
        }

        @Override
        public Outlet open(String subscription, String incarnation, String topic, List<Table> tables) {
            return new Outlet() {
                @Override
                public CompletableFuture<?> send(StoredBatch batch, int fromIndex, Runnable requireClaim) {
                    batch.changes()
                            .forEach(change ->
                                    sent.add(topic + " " + change.row().get("id")));
                    return CompletableFuture.completedFuture(true);
                }

                @Override
                public void close() {}
            };
        }
    }
}
