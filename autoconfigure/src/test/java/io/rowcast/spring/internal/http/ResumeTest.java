package io.rowcast.spring.internal.http;

import static io.rowcast.spring.internal.http.Client.SUBSCRIPTIONS;
import static io.rowcast.spring.internal.http.Client.assertProblem;
import static io.rowcast.spring.internal.http.Client.eventsOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.spring.internal.capture.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Clients that come back. */
class ResumeTest {

    private static final String LIVE = "/rowcast/live/alarms?active=true";
    private static final String ACTIVE = "{\"query\": \"alarms\", \"params\": {\"active\": true}}";

    private static TestDatabase database;
    private static WebApplication application;

    private Client user;

    @BeforeAll
    static void createTable() {
        database = new TestDatabase();
        database.execute("create table alarm (id int primary key, active bool)");
        start();
    }

    private static void start() {
        application = WebApplication.serving(
                database,
                "rowcast.source.tables=alarm",
                "rowcast.http.allow-anonymous=true",
                "rowcast.http.idle-timeout=10m",
                "rowcast.http.resume-buffer-per-subscription=8KB",
                "rowcast.http.queries.alarms=select id from alarm where active = :active");
    }

    @AfterAll
    static void stop() {
        application.close();
        database.close();
    }

    @BeforeEach
    void holdRowOne() {
        database.execute("delete from alarm; insert into alarm values (1, true)");
        user = application.newUser();
    }

    @Test
    void reconnectGetsWhatWasMissedInOrder() {
        String lastId = readSnapshot(user, LIVE);
        replaceAlarm();

        try (Events events = user.follow(LIVE, lastId)) {
            Events.Event first = events.next();
            assertThat(first.sequence()).isEqualTo(2);
            assertThat(first.changes()).containsExactly("DELETED 1");
            assertThat(events.changes()).containsExactly("INSERTED 2");
        }
        assertThat(application.subscriptionsOf(user)).hasSize(1);
    }

    @Test
    void eventsThatWereSentButLostAreSentAgain() {
        Events first = user.follow(LIVE);
        String lastId = first.next().id();
        replaceAlarm();
        List<Events.Event> lost = List.of(first.next(), first.next());

        try (Events second = user.follow(LIVE, lastId)) {
            assertThat(List.of(second.next(), second.next())).isEqualTo(lost);
            database.execute("insert into alarm values (3, true)");
            assertThat(second.changes()).containsExactly("INSERTED 3");
            assertThat(first.rest()).as("the reader that was replaced").isEmpty();
        }
    }

    @Test
    void reconnectAfterARestartGetsAResetAndASnapshot() {
        String lastId = readSnapshot(user, LIVE);
        application.close();
        replaceAlarm();
        start();

        try (Events events = application.user(user.name()).follow(LIVE, lastId)) {
            assertThat(events.changes()).containsExactly("RESET", "INSERTED 2");
        }
    }

    @Test
    void expiredIdGetsAResetAndASnapshotUnderTheSameSubscription() {
        Events first = user.follow(LIVE);
        Events.Event snapshot = first.next();
        database.execute(
                "insert into alarm select i, true from generate_series(10, 500) i", "delete from alarm where id > 1");
        replaceAlarm();
        List<Events.Event> sent = List.of(first.next(), first.next(), first.next(), first.next());

        try (Events events = user.follow(LIVE, snapshot.id())) {
            Events.Event reset = events.next();
            assertThat(reset.changes()).containsExactly("RESET", "INSERTED 2");
            assertThat(reset.subscription()).isEqualTo(snapshot.subscription());
            assertThat(reset.sequence()).isEqualTo(6);
        }
        try (Events events = user.follow(LIVE, sent.get(3).id())) {
            assertThat(events.changes()).as("an id of the incarnation before").containsExactly("RESET", "INSERTED 2");
        }
    }

    @Test
    void idOfAnotherCallerOrQueryResumesNothing() {
        String lastId = readSnapshot(user, LIVE);
        replaceAlarm();

        try (Events other = application.newUser().follow(LIVE, lastId);
                Events nobody = application.anonymous().follow(LIVE, lastId);
                Events inactive = user.follow("/rowcast/live/alarms?active=false", lastId);
                Events own = user.follow(LIVE, lastId)) {
            assertThat(other.changes()).containsExactly("RESET", "INSERTED 2");
            assertThat(nobody.changes()).containsExactly("RESET", "INSERTED 2");
            assertThat(inactive.changes()).containsExactly("RESET", "INSERTED 1");
            assertThat(own.changes()).containsExactly("DELETED 1");
        }
    }

    @Test
    void withoutAnIdReadingStartsAtTheFirstBatchNotAcknowledged() {
        String id = user.subscribe(ACTIVE);
        Events first = user.follow(eventsOf(id));
        first.next();
        replaceAlarm();
        first.next();
        first.next();

        assertThat(user.follow(eventsOf(id)).next().sequence()).isEqualTo(1);
        user.acknowledge(id, 2);
        user.acknowledge(id, 1);
        Events.Event third = user.follow(eventsOf(id)).next();
        assertThat(third.sequence()).isEqualTo(3);
        assertThat(third.changes()).containsExactly("INSERTED 2");
        user.delete(id);
    }

    @Test
    void unknownIdGetsASnapshotWhichALateAcknowledgementDoesNotSkip() {
        String id = user.subscribe(ACTIVE);
        String lastId = readSnapshot(user, eventsOf(id));
        replaceAlarm();

        for (String unknown : List.of("nonsense", lastId + "9")) {
            assertThat(user.follow(eventsOf(id), unknown).changes()).containsExactly("RESET", "INSERTED 2");
        }
        user.acknowledge(id, 1);
        assertThat(user.follow(eventsOf(id)).changes()).containsExactly("RESET", "INSERTED 2");
        user.delete(id);
    }

    @Test
    void withoutASnapshotChangesWaitForTheReaderAndAGapIsAResetAlone() {
        String id = user.subscribe("{\"query\": \"alarms\", \"params\": {\"active\": true}, \"snapshot\": false}");
        database.execute("insert into alarm values (2, true)");
        assertThat(user.follow(eventsOf(id)).changes()).containsExactly("INSERTED 2");

        try (Events events = user.follow(eventsOf(id), "nonsense")) {
            Events.Event reset = events.next();
            assertThat(reset.json().get("changes")).isEqualTo(Client.json("""
                    [{"kind": "RESET", "cause": "GAP", "key": {}, "row": null, "previous": null}]"""));
            database.execute("insert into alarm values (3, true)");
            assertThat(events.changes()).containsExactly("INSERTED 3");
        }
    }

    @Test
    void anonymousSubscriptionIsNotAPrincipals() {
        Client nobody = application.anonymous();
        String anonymous = nobody.subscribe(ACTIVE);

        assertProblem(user.delete(anonymous), 404, "no subscription");
        assertProblem(nobody.delete(user.subscribe(ACTIVE)), 404, "no subscription");
        assertThat(readSnapshot(nobody, eventsOf(anonymous))).startsWith(anonymous);
    }

    @Test
    void sqlIsRefusedUnlessAllowed() {
        assertProblem(user.post(SUBSCRIPTIONS, "{\"sql\": \"select * from alarm\"}"), 403, "allow-sql");
    }

    /** Disconnects after it, and returns the last event's id. */
    private static String readSnapshot(Client client, String path) {
        try (Events events = client.follow(path)) {
            assertThat(events.changes()).containsExactly("RESET", "INSERTED 1");
            return events.lastId();
        }
    }

    private static void replaceAlarm() {
        database.execute("update alarm set active = false where id = 1", "insert into alarm values (2, true)");
    }
}
