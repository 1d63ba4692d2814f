package io.rowcast.spring.internal.http;

import static io.rowcast.spring.internal.http.Client.SUBSCRIPTIONS;
import static io.rowcast.spring.internal.http.Client.assertProblem;
import static io.rowcast.spring.internal.http.Client.eventsOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.spring.internal.capture.TestDatabase;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** Clients' durable subscriptions, through restarts of the application. */
@ExtendWith(OutputCaptureExtension.class)
class DurableRoutesTest {

    private static final String EVENTS = eventsOf("mine");

    private static TestDatabase database;
    private static WebApplication application;

    private Client user = application.newUser();

    @BeforeAll
    static void createTables() {
        database = new TestDatabase();
        database.execute(
                "create table alarm (id bigint primary key, active bool, level numeric(38,10))",
                "create table diary (id int primary key)");
        start();
    }

    private static void start() {
        application = WebApplication.serving(
                database,
                "rowcast.source.tables=alarm,diary",
                "rowcast.subscriptions.mine.sql=select id from alarm",
                "rowcast.http.allow-anonymous=true",
                "rowcast.http.allow-sql=true",
                "rowcast.http.idle-timeout=2s",
                "rowcast.http.max-subscriptions-per-caller=3",
                "rowcast.http.durable.max-anonymous=1",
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
    }

    @Test
    void sameRequestIsAnsweredAgainAndAnotherIsAConflict() {
        HttpResponse<String> made = post(user, "mine");
        HttpResponse<String> again = post(user, "mine");

        assertThat(Client.idOf(made)).isEqualTo("mine");
        assertThat(made.headers().firstValue("Location")).contains(SUBSCRIPTIONS + "/mine");
        assertThat(again.statusCode()).isEqualTo(200);
        assertThat(again.body()).isEqualTo(made.body()).contains("\"tier\":\"MATCH\"", "\"columns\":[\"id\"]");
        assertProblem(
                user.post(SUBSCRIPTIONS, body("mine").replace("\"active\": true", "\"active\": false")), 409, "mine");
        assertProblem(
                user.post(SUBSCRIPTIONS, body("mine").replace("{\"id\"", "{\"snapshot\": false, \"id\"")),
                409,
                "options");
    }

    @Test
    void restartGoesOnAfterTheLastEventOrAcknowledgementWithoutASnapshot() {
        post(user, "mine");
        String lastId;
        try (Events events = user.follow(EVENTS)) {
            assertThat(events.changes()).containsExactly("RESET", "INSERTED 1");
            database.execute("insert into alarm values (2, true)");
            Events.Event second = events.next();
            assertThat(second.subscription()).isEqualTo("mine");
            assertThat(user.acknowledge("mine", second.sequence() - 1).statusCode())
                    .isEqualTo(204);
            lastId = second.id();
        }
        restartAround("insert into alarm values (3, true)");

        try (Events events = user.follow(EVENTS, lastId)) {
            assertThat(events.changes()).containsExactly("INSERTED 3");
        }
        try (Events events = user.follow(EVENTS)) {
            assertThat(events.changes()).containsExactly("INSERTED 2");
            assertThat(events.lastId()).isEqualTo(lastId);
            assertThat(events.changes()).containsExactly("INSERTED 3");
        }
        assertThat(post(user, "mine").statusCode()).isEqualTo(200);
    }

    @Test
    void everyDigitSurvivesARestart() {
        database.execute("insert into alarm values (9007199254740993, true, 98765432109876543210.0000000001)");
        user.subscribe("{\"id\": \"mine\", \"durable\": true, \"sql\": \"select sum(level) from alarm\"}");
        try (Events events = user.follow(EVENTS)) {
            Events.Event first = events.next();
            assertThat(first.data()).contains("{\"sum\":98765432109876543210.0000000001}");
            user.acknowledge("mine", first.sequence());
        }
        restartAround("insert into alarm values (2, true, 0.0000000001)");

        try (Events events = user.follow(EVENTS)) {
            assertThat(events.next().data()).contains("UPDATED", "\"row\":{\"sum\":98765432109876543210.0000000002}");
        }
    }

    @Test
    void eventThatIsUnknownTrimmedOrOfAnEarlierIncarnationGivesASnapshot() {
        post(user, "mine");
        String earlier = readFirstId();
        assertThat(user.delete("mine").statusCode()).isEqualTo(204);
        assertThat(post(user, "mine").statusCode()).isEqualTo(201);
        String trimmed = readFirstId();
        database.execute("insert into alarm values (2, true)");
        long last;
        try (Events events = user.follow(EVENTS, trimmed)) {
            last = events.next().sequence();
        }
        user.acknowledge("mine", last);

        for (String id : List.of(earlier, trimmed, "nonsense", trimmed + "000")) {
            try (Events events = user.follow(EVENTS, id)) {
                Events.Event event = events.next();
                assertThat(event.changes()).as(id).containsExactlyInAnyOrder("RESET", "INSERTED 1", "INSERTED 2");
                assertThat(event.sequence()).isEqualTo(++last);
            }
        }
    }

    @Test
    void idIsItsCallersAlone() {
        post(user, "mine");
        for (Client other : List.of(application.newUser(), application.anonymous(), application.user("anonymous"))) {
            assertProblem(other.refused(EVENTS), 404, "no subscription");
            assertProblem(other.acknowledge("mine", 1), 404, "no subscription");
            assertProblem(other.delete("mine"), 404, "no subscription");
        }
        Client other = application.newUser();
        assertThat(post(other, "mine").statusCode()).isEqualTo(201);
        assertThat(other.delete("mine").statusCode()).isEqualTo(204);
        assertThat(readFirstId()).isNotEmpty();
    }

    @Test
    void secondReaderAndDeletionEachEndTheStream() {
        post(user, "mine");
        Events first = user.follow(EVENTS);
        Events second = user.follow(EVENTS, first.next().id());
        assertThat(first.rest()).isEmpty();
        database.execute("delete from alarm");
        assertThat(second.changes()).containsExactly("DELETED 1");
        assertProblem(user.acknowledge("mine", 99), 400, "no batch 99");

        assertThat(user.delete("mine").statusCode()).isEqualTo(204);
        assertThat(second.rest()).isEmpty();
        assertProblem(user.refused(EVENTS), 404, "no subscription");
        assertProblem(user.delete("mine"), 404, "no subscription");
    }

    @Test
    void storedOnesCountTowardsTheLimitAndDoNotTimeOut() {
        post(user, "mine");
        user.subscribe("{\"sql\": \"select id from diary\"}");
        WebApplication.eventually(
                () -> assertThat(application.subscriptionsOf(user)).isEmpty());
        List.of("b", "c").forEach(id -> Client.idOf(post(user, id)));
        restartAround("select 1");

        assertProblem(post(user, "d"), 429, "max-subscriptions-per-caller");
        assertProblem(user.postSql("select id from diary"), 429, "max-subscriptions-per-caller");
        assertThat(post(user, "mine").statusCode()).isEqualTo(200);
        assertThat(readFirstId()).isNotEmpty();
        user.delete("b");
        assertThat(post(user, "d").statusCode()).isEqualTo(201);
    }

    @Test
    void anonymousOnesAreFewAndLogged(CapturedOutput log) {
        Client anonymous = application.anonymous();
        assertThat(post(anonymous, "first").statusCode()).isEqualTo(201);

        assertProblem(post(anonymous, "second"), 429, "rowcast.http.durable.max-anonymous");
        assertThat(log).contains("An anonymous client has made the durable subscription 'anonymous/first'");
        assertThat(anonymous.delete("first").statusCode()).isEqualTo(204);
    }

    @Test
    void rowSecurityThatComesLaterRefusesTheNextReader() {
        user.subscribe("{\"id\": \"mine\", \"durable\": true, \"sql\": \"select id from diary\"}");
        database.execute("alter table diary enable row level security");
        try {
            assertProblem(user.refused(EVENTS), 403, "row");
            restartAround("select 1");
            assertProblem(user.refused(EVENTS), 403, "row");
            assertThat(user.delete("mine").statusCode()).isEqualTo(204);
        } finally {
            database.execute("alter table diary disable row level security");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "..", "a/b", "a b", "é"})
    void idThatNoPathCouldNameIsRefused(String id) {
        assertProblem(post(user, id), 400, "'id'");
    }

    @Test
    void largeRequestIsRefused() {
        assertProblem(user.post(SUBSCRIPTIONS, body("mine") + " ".repeat(70_000)), 413, "durable.max-request-size");
    }

    private String readFirstId() {
        try (Events events = user.follow(EVENTS)) {
            return events.next().id();
        }
    }

    private void restartAround(String write) {
        application.close();
        database.execute(write);
        start();
        user = application.user(user.name());
    }

    private static HttpResponse<String> post(Client caller, String id) {
        return caller.post(SUBSCRIPTIONS, body(id));
    }

    private static String body(String id) {
        return "{\"id\": \"" + id + "\", \"durable\": true, \"query\": \"alarms\", \"params\": {\"active\": true}}";
    }
}
