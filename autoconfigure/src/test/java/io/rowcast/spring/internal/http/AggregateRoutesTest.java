package io.rowcast.spring.internal.http;

import static io.rowcast.spring.internal.http.Client.SUBSCRIPTIONS;
import static io.rowcast.spring.internal.http.Client.assertProblem;
import static io.rowcast.spring.internal.http.Client.eventsOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.listeners.SettableClock;
import java.net.http.HttpResponse;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Aggregates and windows over HTTP. */
class AggregateRoutesTest {
    private static final String PER_MINUTE =
            "select window_start, count(*) from tumble(ping, seen, '1 MINUTE') group by window_start";

    private static TestDatabase database;
    private static WebApplication application;

    private final Client user = application.newUser();

    @BeforeAll
    static void start() {
        database = new TestDatabase();
        database.execute("""
                create table sale (id int primary key, total numeric);
                create table ping (id serial primary key, seen timestamptz);
                create table visit (id int primary key);
                create table shelf (id int primary key);
                create table book (id int primary key, shelf int);
                create table secret (id int primary key);
                create table guarded (id int primary key, at date);
                alter table guarded enable row level security;
                insert into sale values (1, 10.50), (2, 4.25)""");
        application = WebApplication.start(
                WebApplication.withRoutes().sources(SettableClock.class),
                database,
                "rowcast.source.tables=sale,ping,visit,guarded,shelf,book",
                "rowcast.http.queries.behind=select id from shelf where id in (select id from guarded)",
                "rowcast.views.unguarded=select * from guarded",
                "rowcast.http.queries.guarded=select count(*) from unguarded",
                "rowcast.groups.max-per-query=5",
                "rowcast.views.late_pings=select * from ping where id > 0",
                "rowcast.views.secrets=select * from secret",
                "rowcast.http.allow-sql=true",
                "rowcast.http.queries.visits=select id, count(*) from visit group by id",
                "rowcast.http.queries.minutes.sql=" + PER_MINUTE,
                "rowcast.http.queries.minutes.retention=1m");
    }

    @AfterAll
    static void stop() {
        application.close();
        database.close();
    }

    @Test
    void valueComesFirstEvenWithoutASnapshotAndHasAnEmptyKey() {
        HttpResponse<String> created = user.post(SUBSCRIPTIONS, """
                {"sql": "select sum(total) from sale", "snapshot": false}""");
        String largest = user.subscribe("""
                {"sql": "select max(total) from sale", "snapshot": false}""");
        assertThat(created.body()).contains("\"tier\":\"FOLD\",\"reason\":null,\"columns\":[\"sum\"]");
        try (Events sums = user.follow(eventsOf(Client.idOf(created)));
                Events maxima = user.follow(eventsOf(largest))) {
            assertThat(sums.rows()).containsExactly(Client.json("{\"sum\": 14.75}"));
            assertThat(maxima.rows()).containsExactly(Client.json("{\"max\": 10.50}"));

            database.execute("truncate sale");

            assertThat(sums.next().data()).endsWith("""
                    [{"kind":"UPDATED","cause":"TRUNCATE","key":{},"row":{"sum":null},"previous":{"sum":14.75}}]}""");
        }
        try (Events again = user.follow(eventsOf(Client.idOf(created)), "unknown")) {
            assertThat(again.changes()).containsExactly("RESET", "INSERTED");
        }
    }

    @Test
    void joinIsRetainedAndGuardedInEachOfItsTables() {
        String join = "{\"sql\": \"select s.id, b.id from shelf s join %s b on b.shelf = s.id\"}";
        HttpResponse<String> created = user.post(SUBSCRIPTIONS, join.formatted("book"));
        assertThat(created.body()).contains("\"tier\":\"RETAIN\",\"reason\":null,\"columns\":[\"id\",\"id_2\"]");
        try (Events events = user.follow(eventsOf(Client.idOf(created)))) {
            assertThat(events.changes()).containsExactly("RESET");
            database.execute("insert into shelf values (1); insert into book values (7, 1)");
            assertThat(events.rows()).containsExactly(Client.json("{\"id\": 1, \"id_2\": 7}"));
        }

        String byId = join.replace("b.shelf", "b.id");
        assertProblem(user.post(SUBSCRIPTIONS, byId.formatted("secret")), 400, "secret");
        assertProblem(user.post(SUBSCRIPTIONS, byId.formatted("guarded")), 403, "row security");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"query\": \"guarded\"}",
                "{\"query\": \"behind\"}",
                "{\"sql\": \"select count(*) from unguarded\"}",
                "{\"sql\": \"select id from tumble(guarded, at, '1 DAY')\"}"
            })
    void rowSecurityRefusesACallerWithoutARole(String body) {
        assertProblem(user.post(SUBSCRIPTIONS, body), 403, "row security");
    }

    @Test
    void windowsCloseAndExpireAsTheBodyAndTheNamedQuerySay() {
        String closing = user.subscribe(
                "{\"sql\": \"" + PER_MINUTE.replace("ping", "late_pings") + "\", \"closeAfter\": \"5s\"}");
        String window = "{\"window_start\":\"2023-02-01T22:00:00Z\"";
        try (Events closed = user.follow(eventsOf(closing));
                Events recent = user.follow("/rowcast/live/minutes")) {
            assertThat(closed.changes()).containsExactly("RESET");
            assertThat(recent.changes()).containsExactly("RESET");
            database.execute(
                    "insert into ping (seen) values ('2023-02-01 22:00:10Z')",
                    "insert into ping (seen) values ('2023-02-01 22:00:20Z')");
            assertThat(recent.changes()).containsExactly("INSERTED");
            assertThat(recent.changes()).containsExactly("UPDATED");

            application.bean(SettableClock.class).set("22:02:00");

            assertThat(closed.rows()).containsExactly(Client.json(window + ",\"count\":2}"));
            assertThat(recent.next().data())
                    .contains("\"kind\":\"DELETED\",\"cause\":\"EXPIRED\",\"key\":" + window + "}");
        }
    }

    @Test
    void tooManyGroupsAreAFailureEventUntilTheyFit() {
        try (Events events = user.follow("/rowcast/live/visits")) {
            assertThat(events.changes()).containsExactly("RESET");
            database.execute("insert into visit select generate_series(1, 6)");
            Events.Event event = events.next();
            assertThat(event.name()).isEqualTo("failure");
            assertThat(event.json().get("code").asString()).isEqualTo("LIMIT_EXCEEDED");

            database.execute("delete from visit where id > 1");

            while (event.name() != null) {
                event = events.next();
            }
            assertThat(event.changes()).containsExactly("INSERTED 1");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"query": "minutes", "closeAfter": "soon"}                | 'closeAfter' must be a duration
            {"query": "minutes", "closeAfter": 5}                     | 'closeAfter' must be a string
            {"query": "minutes", "closeAfter": "-5s"}                 | 'closeAfter' must be between
            {"query": "minutes", "closeAfter": "9223372036854775807d"} | 'closeAfter' must be
            {"query": "minutes", "retention": "7d"}                   | 'retention' is set by the server
            {"query": "visits", "retention": "7d"}                    | retention
            {"sql": "select count(*) from secrets"}                   | secret
            {"sql": "select count(*) from tumble(secret, id, '1 DAY')"} | secret
            """)
    void badRequestNamesItsCause(String body, String cause) {
        assertProblem(user.post(SUBSCRIPTIONS, body), 400, cause);
    }

    @ParameterizedTest
    @CsvSource({
        "a.close-after, soon, rowcast.http.queries.a.close-after must be a duration",
        "b.retention, 1h, rowcast.http.queries.b has options",
        "a.sql, select 2, rowcast.http.queries.a is set both"
    })
    void badNamedQueryNamesItsProperty(String key, String value, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NamedQuery.read(Map.of("a", "select 1", key, value)))
                .withMessageStartingWith(message);
    }
}
