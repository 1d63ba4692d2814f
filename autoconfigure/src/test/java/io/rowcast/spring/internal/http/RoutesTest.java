package io.rowcast.spring.internal.http;

import static io.rowcast.spring.internal.http.Client.SUBSCRIPTIONS;
import static io.rowcast.spring.internal.http.Client.assertProblem;
import static io.rowcast.spring.internal.http.Client.eventsOf;
import static io.rowcast.spring.internal.http.Client.idOf;
import static io.rowcast.spring.internal.http.Client.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.spring.internal.capture.TestDatabase;
import java.io.ByteArrayInputStream;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Each route's answers and refusals, and the form of events. */
class RoutesTest {

    private static final String OPEN_IN_EU = "{\"query\": \"open-orders\", \"params\": {\"region\": \"eu\"}}";
    private static final String LIVE = "/rowcast/live/open-orders?region=";

    private static TestDatabase database;
    private static WebApplication application;

    private final Client user = application.newUser();

    @BeforeAll
    static void start() {
        database = new TestDatabase();
        database.execute("""
                create table orders (id int primary key, region text, total numeric, note jsonb);
                insert into orders values (1, 'eu', 101.00), (2, 'us', 0.1000000000000000000001), (3, 'us', 0.1);
                update orders set note = '{"rush": true}' where id = 3;
                create table secrets (id int primary key);
                """, SampleValues.table());
        application = WebApplication.serving(
                database,
                "rowcast.source.tables=orders,samples",
                "rowcast.http.allow-sql=true",
                "rowcast.http.max-subscriptions-per-caller=3",
                "rowcast.http.queries.open-orders=select id, total from orders where region = :region",
                // The application's own taste must not reach the events.
                "spring.jackson.serialization.indent-output=true");
    }

    @AfterAll
    static void stop() {
        application.close();
        database.close();
    }

    @Test
    void namedQueryStreamsItsSnapshotAndThenItsChanges() {
        database.execute("insert into orders values (4, 'north', 101.00)");
        try (Events events = user.follow(LIVE + "north")) {
            assertThat(events.headers().firstValue("Content-Type").orElseThrow())
                    .startsWith("text/event-stream");
            assertThat(events.headers().firstValue("Cache-Control").orElseThrow())
                    .contains("no-cache");
            assertThat(events.headers().firstValue("X-Accel-Buffering")).contains("no");
            assertThat(events.changes()).containsExactly("RESET", "INSERTED 4");

            database.execute("update orders set total = 120.50 where id = 4");
            Events.Event update = events.next();
            assertThat(update.name()).isNull();
            assertThat(update.data().replaceFirst("\"[0-9A-F]+/[0-9A-F]+\"", "LSN"))
                    .isEqualTo("{\"subscription\":\"" + update.subscription() + "\",\"sequence\":2,\"position\":LSN,"
                            + "\"complete\":true,\"changes\":[{\"kind\":\"UPDATED\",\"cause\":\"WRITE\","
                            + "\"key\":{\"id\":4},\"row\":{\"id\":4,\"total\":120.50},"
                            + "\"previous\":{\"id\":4,\"total\":101.00}}]}");

            database.execute("update orders set region = 'south' where id = 4");
            assertThat(events.changes()).containsExactly("DELETED 4");
        }
    }

    @Test
    void subscriptionIsCreatedReadAcknowledgedAndDeleted() {
        HttpResponse<String> created = user.post(SUBSCRIPTIONS, OPEN_IN_EU);
        String id = idOf(created);
        assertThat(id).hasSize(24);
        assertThat(json(created.body())).isEqualTo(json("""
                {"id": "%s", "tier": "MATCH", "reason": null, "columns": ["id", "total"], "ruleFolded": false}""".formatted(id)));
        assertThat(created.headers().firstValue("Location")).contains(SUBSCRIPTIONS + "/" + id);

        Events events = user.follow(eventsOf(id));
        Events.Event snapshot = events.next();
        assertThat(snapshot.subscription()).isEqualTo(id);
        assertThat(snapshot.changes()).containsExactly("RESET", "INSERTED 1");
        assertThat(user.acknowledge(id, 1).statusCode()).isEqualTo(204);
        assertProblem(user.acknowledge(id, 2), 400, "batch 2 has not been sent");
        assertProblem(user.post(SUBSCRIPTIONS + "/" + id + "/ack", "{}"), 400, "'sequence'");

        assertThat(user.delete(id).statusCode()).isEqualTo(204);
        assertThat(events.rest()).isEmpty();
        assertProblem(user.delete(id), 404, "no subscription");
    }

    @Test
    void rereadSaysWhy() {
        JsonNode created = json(user.postSql("select id, rank() over (order by total) from orders")
                .body());

        assertThat(created.get("tier").stringValue()).isEqualTo("REREAD");
        assertThat(created.get("reason").stringValue()).isNotBlank();
        assertThat(created.get("columns")).isEqualTo(json("[\"id\", \"rank\"]"));
    }

    @Test
    void everyRouteNeedsAPrincipal() {
        String id = user.subscribe(OPEN_IN_EU);
        Client nobody = application.anonymous();

        assertThat(List.of(
                        nobody.refused(LIVE + "eu"),
                        nobody.refused("/rowcast/live/unknown"),
                        nobody.post(SUBSCRIPTIONS, OPEN_IN_EU),
                        nobody.refused(eventsOf(id)),
                        nobody.acknowledge(id, 0),
                        nobody.delete(id)))
                .allSatisfy(answer -> assertProblem(answer, 401, "no principal"));
    }

    @Test
    void anotherCallersSubscriptionIsAsOneThatNeverWas() {
        String id = user.subscribe(OPEN_IN_EU);
        Client other = application.newUser();

        for (String unknown : List.of(id, "never-was")) {
            assertThat(List.of(other.refused(eventsOf(unknown)), other.acknowledge(unknown, 0), other.delete(unknown)))
                    .allSatisfy(answer -> assertProblem(answer, 404, "you have no subscription with this id"));
        }
        assertThat(user.delete(id).statusCode()).isEqualTo(204);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /rowcast/live/closed-orders                      | 404 | no query named 'closed-orders'
            /rowcast/live/open-orders                        | 400 | region
            /rowcast/live/open-orders?region=eu&colour=red   | 400 | colour
            /rowcast/live/open-orders?region=eu&region=us    | 400 | more than once
            """)
    void badStreamRequestIsAProblem(String path, int status, String words) {
        assertProblem(user.refused(path), status, words);
        assertThat(application.subscriptionsOf(user)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                                                     | 400 | JSON object
            {"query":                                                              | 400 | not valid JSON
            {"query": "open-orders"} {}                                            | 400 | not valid JSON
            {"query": "a", "query": "b"}                                           | 400 | not valid JSON
            []                                                                     | 400 | JSON object
            {}                                                                     | 400 | either 'query' or 'sql'
            {"query": "open-orders", "sql": "select 1"}                            | 400 | either 'query' or 'sql'
            {"query": 7}                                                           | 400 | must be a string
            {"qeury": "open-orders"}                                               | 400 | qeury
            {"query": "closed-orders"}                                             | 404 | closed-orders
            {"query": "open-orders"}                                               | 400 | region
            {"query": "open-orders", "params": ["eu"]}                             | 400 | must be an object
            {"query": "open-orders", "binds": ["eu"]}                              | 400 | takes 'params'
            {"query": "open-orders", "params": {"region": "eu", "colour": 1}}      | 400 | colour
            {"query": "open-orders", "snapshot": "no"}                             | 400 | true or false
            {"query": "open-orders", "durable": true}                              | 400 | needs an
            {"query": "open-orders", "id": "mine"}                                 | 400 | only a durable
            {"sql": "select totl from orders"}                                     | 400 | totl
            {"sql": "select * from ordrs"}                                         | 400 | ordrs
            {"sql": "select * from secrets"}                                       | 400 | secrets
            {"sql": "select * from orders where id = ?"}                           | 400 | takes 1 bind,
            {"sql": "select * from orders where id = ?", "binds": ["x"]}           | 400 | integer
            {"sql": "select * from orders where total = ?", "binds": [1e999999999]}   | 400 | numeric
            {"sql": "select * from orders where total = ?", "binds": [1e99999999999]} | 400 | exponent
            {"sql": "delete from orders"}                                          | 400 | SELECT
            {"sql": "select pg_sleep(0) from orders"}                              | 400 | pg_sleep
            """)
    void badBodyIsAProblem(String body, int status, String words) {
        assertProblem(user.post(SUBSCRIPTIONS, body), status, words);
        assertThat(application.subscriptionsOf(user)).isEmpty();
    }

    @Test
    void bodyMustBeDeclaredAsJson() {
        HttpResponse<String> answer = user.send(user.request(SUBSCRIPTIONS)
                .header("Content-Type", "text/plain")
                .POST(BodyPublishers.ofString(OPEN_IN_EU)));

        assertProblem(answer, 415, "application/json");
    }

    @Test
    void bodyThatIsCutShortIsCalledSo() {
        assertProblem(user.post(SUBSCRIPTIONS, "{\"sql\": \"select 1\""), 400, "ends too early");
    }

    @Test
    void sizeLimitsAreNamed() {
        String large = "select * from orders -- " + "x".repeat(5 << 20);
        assertProblem(user.postSql(large), 413, "max-request-size");
        HttpResponse<String> chunked = user.send(user.request(SUBSCRIPTIONS)
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(new byte[5 << 20]))));
        assertProblem(chunked, 413, "max-request-size");
        assertProblem(user.postSql(large.substring(0, 2 << 20)), 413, "1 MiB");
        assertProblem(user.postSql("select " + "(".repeat(200) + "id" + ")".repeat(200) + " from orders"), 413, "128");
        String placeholders = String.join(",", Collections.nCopies(65_536, "?"));
        assertProblem(user.postSql("select * from orders where id in (" + placeholders + ")"), 413, "65,535");
        assertProblem(user.post(SUBSCRIPTIONS, "[".repeat(5000)), 413, "nesting");
    }

    @Test
    void requestsThatArriveTogetherDoNotPassTheCallersLimit() {
        List<Events> streams = Stream.generate(() -> user.tryToFollow(LIVE + "eu", null))
                .limit(12)
                .toList();

        assertThat(streams).extracting(Events::status).containsOnly(200, 429);
        assertThat(streams).filteredOn(stream -> stream.status() == 200).hasSize(3);
        assertProblem(user.post(SUBSCRIPTIONS, OPEN_IN_EU), 429, "max-subscriptions-per-caller", "3");
        assertProblem(user.refused(LIVE + "eu"), 429, "max-subscriptions-per-caller");
        application.newUser().subscribe(OPEN_IN_EU);
        streams.forEach(Events::close);
    }

    @Test
    void onlyDeletingGivesBackThePlaceOfAPostedSubscription() {
        List<String> ids =
                Stream.generate(() -> user.subscribe(OPEN_IN_EU)).limit(3).toList();
        assertProblem(user.refused(LIVE + "eu"), 429, "3");

        user.delete(ids.get(0));
        user.subscribe(OPEN_IN_EU);
    }

    @Test
    void reloadingAPageDoesNotLockItsUserOut() {
        for (int reload = 0; reload < 8; reload++) {
            try (Events events = user.follow(LIVE + "eu")) {
                assertThat(events.changes()).containsExactly("RESET", "INSERTED 1");
            }
        }
    }

    @Test
    void headRequestOpensNothing() {
        assertThat(user.send(user.request(LIVE + "eu").method("HEAD", BodyPublishers.noBody()))
                        .statusCode())
                .isEqualTo(200);
        assertThat(application.subscriptionsOf(user)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            total = ?     | "binds": [0.1000000000000000000001] | 2
            id = any(?)   | "binds": [[3, 9999999999]]          | 3
            note @> ?     | "binds": [{"rush": true}]           | 3
            region = :r   | "params": {"r": "eu"}               | 1
            """)
    void jsonValuesAreBoundExactly(String condition, String binds, int match) {
        String id = user.subscribe("{\"sql\": \"select id from orders where " + condition + "\", " + binds + "}");
        try (Events events = user.follow(eventsOf(id))) {
            assertThat(events.changes()).containsExactly("RESET", "INSERTED " + match);
        }
    }

    @Test
    void parameterStaysText() {
        try (Events events = user.follow(LIVE + "x'%20or%20'1'='1")) {
            assertThat(events.changes()).containsExactly("RESET");
        }
    }

    @Test
    void columnsOfOneNameAreAllKept() {
        HttpResponse<String> created = user.postSql("select id, total as id, region as id_2 from orders where id = 1");

        assertThat(json(created.body()).get("columns")).isEqualTo(json("[\"id\", \"id_3\", \"id_2\"]"));
        try (Events events = user.follow(eventsOf(idOf(created)))) {
            assertThat(events.next().data()).contains("\"row\":{\"id\":1,\"id_3\":101.00,\"id_2\":\"eu\"}");
        }
    }

    @Test
    void valuesHaveOneFormInChangesSnapshotsAndRereads() {
        String row = "\"row\":" + SampleValues.json() + ",";
        try (Events changes = user.follow(eventsOf(idOf(user.postSql("select * from samples"))))) {
            assertThat(changes.changes()).containsExactly("RESET");
            database.execute("insert into samples default values");
            assertThat(changes.next().data()).contains(row);
        }
        for (String sql : List.of("select * from samples", "select * from samples offset 0")) {
            try (Events snapshot = user.follow(eventsOf(idOf(user.postSql(sql))))) {
                assertThat(snapshot.next().data()).as(sql).contains(row);
            }
        }
    }

    @Test
    void failureIsANamedEventAndTheStreamRecovers() {
        String id = idOf(user.postSql("select id, 10 / total as share from orders where region = 'east'"));
        Events events = user.follow(eventsOf(id));
        events.changes();

        database.execute("insert into orders values (5, 'east', 0)");
        Events.Event failure = events.next();
        assertThat(failure.name()).isEqualTo("failure");
        assertThat(failure.json().propertyNames()).containsExactly("subscription", "code", "message", "position");
        assertThat(failure.subscription()).isEqualTo(id);
        assertThat(failure.json().get("message").stringValue()).contains("division by zero");

        Events again = user.follow(eventsOf(id), failure.id());
        database.execute("update orders set total = 5 where id = 5");
        Events.Event event = again.next();
        while (event.name() != null) {
            assertThat(event.id()).isNotEqualTo(failure.id());
            event = again.next();
        }
        assertThat(event.changes()).contains("INSERTED 5");
        again.close();
    }
}
