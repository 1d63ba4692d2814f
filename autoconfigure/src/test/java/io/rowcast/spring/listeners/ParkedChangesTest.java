package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.DurableSubscriptions;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.capture.TestDatabase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.EventListener;

/** Parking and pausing, as an application and its operator see them. */
class ParkedChangesTest {

    private static final String[] SETTINGS = {"rowcast.delivery.retry-delay=5ms", "rowcast.delivery.max-attempts=2"};

    private final TestDatabase database = new TestDatabase();

    @BeforeEach
    void createTable() {
        database.execute("create table paint (id int primary key, colour text, litres int)");
    }

    @AfterEach
    void stop() {
        database.close();
    }

    @Test
    void changeEventIsParkedWhileBatchEventsStayWhole() {
        ConfigurableApplicationContext application = database.start(
                Applications.withoutJpa(Events.class)
                        .properties("rowcast.subscriptions.paints.sql=select id, colour from paint"),
                SETTINGS);
        Events events = application.getBean(Events.class);
        DurableSubscriptions operator = application.getBean(DurableSubscriptions.class);
        database.execute("insert into paint values (1, 'MUD'), (2, 'RED')", "update paint set colour = 'BLUE'");
        application.getBean(Rowcast.class).sync(Applications.PATIENCE);
        assertThat(events.heard).containsExactly("2 RED", "batch 1 of 2", "2 BLUE", "batch 2 of 2");
        List<DurableSubscriptions.Parked> parked = operator.parked("paints", 10);
        assertThat(parked)
                .extracting(DurableSubscriptions.Parked::failure)
                .containsExactly(IllegalStateException.class.getName(), null);
        events.heard.clear();

        assertThat(operator.retry(parked.get(0))).isFalse();
        assertThat(operator.discard(parked.get(0))).isTrue();

        assertThat(events.heard).containsExactly("1 BLUE");
        assertThat(operator.find("paints").orElseThrow().failure()).isNull();
        eventually(() ->
                assertThat(operator.find("paints").orElseThrow().backlogBytes()).isZero());
    }

    @Test
    void rowThatDoesNotFitIsParkedAndALaterReleaseTakesItUnderItsOldColumns() {
        ConfigurableApplicationContext first =
                database.start(Applications.withoutJpa(FirstRelease.class, Received.class), SETTINGS);
        database.execute("insert into paint values (1, 'MUD', 10), (2, 'RED', 20)", "update paint set colour = 'RED'");
        first.getBean(Rowcast.class).sync(Applications.PATIENCE);
        assertThat(first.getBean(Received.class).failures)
                .extracting(SubscriptionFailure::code)
                .containsExactly("ROW_NOT_MAPPED", "PARKED");
        assertThat(first.getBean(Received.class).keys("paints")).containsExactly("INSERTED 2");
        first.close();

        ConfigurableApplicationContext second =
                database.start(Applications.withoutJpa(SecondRelease.class, Received.class), SETTINGS);
        database.execute("update paint set litres = 11 where id = 1");
        second.getBean(Rowcast.class).sync(Applications.PATIENCE);
        assertThat(second.getBean(Received.class).rows("paints")).isEmpty();

        assertThat(second.getBean(DurableSubscriptions.class).retryAll("paints"))
                .isEqualTo(3);
        assertThat(second.getBean(Received.class).rows("paints"))
                .containsExactly(new AnyPaint(1, "MUD", 10), new AnyPaint(1, "RED", 10), new AnyPaint(1, "RED", 11));
    }

    @Test
    void consumerPausesUntilItsBatchIsDiscarded() {
        ConfigurableApplicationContext application =
                database.start(Applications.withoutJpa().properties("rowcast.source.tables=paint"), SETTINGS);
        Rowcast rowcast = application.getBean(Rowcast.class);
        List<Long> sequences = new CopyOnWriteArrayList<>();
        Subscription subscription =
                rowcast.subscribe(LiveQuery.sql("select * from paint").durable("paints"), batch -> {
                    sequences.add(batch.sequence());
                    refuseMud(batch.changes().get(0));
                });
        database.execute("insert into paint values (1, 'MUD')", "insert into paint values (2, 'RED')");
        eventually(() -> assertThat(String.valueOf(subscription.failure())).contains("PAUSED", "batch 1"));

        assertThat(application.getBean(DurableSubscriptions.class).discardAll("paints"))
                .isOne();

        rowcast.sync(Applications.PATIENCE);
        assertThat(sequences).containsExactly(1L, 1L, 2L);
        assertThat(subscription.failure()).isNull();
    }

    private static void refuseMud(Change<Row> change) {
        if ("MUD".equals(change.row().get("colour"))) {
            throw new IllegalStateException();
        }
    }

    enum Colour {
        RED
    }

    record Paint(int id, Colour colour) {}

    record AnyPaint(int id, String colour, int litres) {}

    static class Events {

        final List<String> heard = new CopyOnWriteArrayList<>();

        @EventListener
        void on(Change<Row> change) {
            refuseMud(change);
            heard.add(change.row().get("id") + " " + change.row().get("colour"));
        }

        @EventListener
        void on(ChangeBatch<Row> batch) {
            heard.add("batch " + batch.sequence() + " of " + batch.changes().size());
        }
    }

    record FirstRelease(Received received) {

        @Subscribe(id = "paints", sql = "select id, colour, litres from paint")
        void on(Change<Paint> change) {
            received.add(change);
        }
    }

    record SecondRelease(Received received) {

        @Subscribe(id = "paints", sql = "select litres, colour, id from paint")
        void on(Change<AnyPaint> change) {
            received.add(change);
        }
    }
}
