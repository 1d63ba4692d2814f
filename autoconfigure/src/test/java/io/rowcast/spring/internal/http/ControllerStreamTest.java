package io.rowcast.spring.internal.http;

import static io.rowcast.spring.internal.http.Client.assertProblem;
import static io.rowcast.spring.internal.http.Client.json;
import static io.rowcast.spring.internal.http.WebApplication.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.zaxxer.hikari.HikariDataSource;
import io.rowcast.Row;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.internal.capture.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

/** Controllers that return a query, with open-in-view, a pool of four and Rowcast's own routes off. */
class ControllerStreamTest {

    private static TestDatabase database;
    private static WebApplication application;

    private final Client user = application.newUser();

    @BeforeAll
    static void start() {
        database = new TestDatabase();
        database.execute("create table desk (id bigint primary key, floor int, owner_name text, pin text)");
        application = WebApplication.start(
                new SpringApplicationBuilder(Office.class),
                database,
                "spring.jpa.open-in-view=true",
                "spring.datasource.hikari.maximum-pool-size=4",
                "spring.jackson.property-naming-strategy=KEBAB_CASE",
                "spring.jackson.serialization.indent-output=true",
                "spring.mvc.async.request-timeout=1ms",
                "rowcast.source.tables=desk",
                "rowcast.http.max-subscriptions-per-caller=40");
    }

    @AfterAll
    static void stop() {
        application.close();
        database.close();
    }

    @BeforeEach
    void furnish() {
        database.execute("delete from desk; insert into desk values (1, 1, 'Ada', '1234'), (2, 2, 'Bo', '5678')");
    }

    @Test
    void streamsHoldNoConnectionOfThePool() {
        List<Events> streams = Stream.generate(() -> user.tryToFollow("/desks/1/floor", null))
                .limit(40)
                .toList();
        assertThat(streams).allSatisfy(events -> assertThat(events.changes()).containsExactly("RESET", "INSERTED 1"));

        assertThat(user.send(user.request("/desks/count")).body()).isEqualTo("2");
        eventually(() -> assertThat(application
                        .bean(HikariDataSource.class)
                        .getHikariPoolMXBean()
                        .getActiveConnections())
                .isZero());
        assertProblem(user.refused("/desks/1/floor"), 429, "max-subscriptions-per-caller");

        database.execute("update desk set floor = 1 where id = 2");
        assertThat(streams).allSatisfy(events -> assertThat(events.changes()).containsExactly("INSERTED 2"));
        streams.forEach(Events::close);
    }

    @Test
    void entityIsWrittenByTheApplicationsMapper() {
        try (Events events = application.anonymous().follow("/desks/1/floor")) {
            assertThat(events.rows()).containsExactly(json("{\"id\": 1, \"floor\": 1, \"owner-name\": \"Ada\"}"));
        }
    }

    @Test
    void dtoHidesColumnsAndItsKeyStillIdentifiesTheRow() {
        try (Events events = user.follow("/badges")) {
            JsonNode snapshot = events.next().json().get("changes");
            JsonNode ada = snapshot.valueStream()
                    .filter(change -> change.get("row").equals(json("{\"label\": \"ADA\"}")))
                    .findFirst()
                    .orElseThrow();
            assertThat(ada.get("key").propertyNames()).containsExactly("rowcast_key");
            assertThat(snapshot.findValues("rowcast_key")).hasSize(2).doesNotHaveDuplicates();

            database.execute("update desk set owner_name = 'Cy' where id = 1");
            assertThat(events.next().json().at("/changes/0")).isEqualTo(json("""
                    {"kind": "UPDATED", "cause": "WRITE", "key": %s,
                     "row": {"label": "CY"}, "previous": {"label": "ADA"}}""".formatted(ada.get("key"))));
        }
    }

    @Test
    void changeToAHiddenColumnSendsNothing() {
        try (Events events = user.follow("/badges")) {
            events.changes();

            database.execute(
                    "update desk set pin = '0'",
                    "update desk set pin = '1', owner_name = replace(owner_name, 'B', 'J')");

            JsonNode batch = events.next().json();
            assertThat(batch.get("sequence").longValue()).isEqualTo(2);
            assertThat(batch.get("changes").findValues("row")).containsExactly(json("{\"label\": \"JO\"}"));
        }
    }

    @Test
    void throttledStreamCatchesUpByItself() {
        try (Events events = user.follow("/floors")) {
            assertThat(events.changes()).containsExactly("RESET", "INSERTED");

            database.execute("update desk set floor = 10 where id = 1", "update desk set floor = 20 where id = 1");

            eventually(() -> assertThat(events.rows()).containsExactly(json("{\"sum\": 22}")));
        }
    }

    @Test
    void unknownPropertyOfASortIsNamedWithoutAnyClass() {
        assertThat(user.refused("/sorted?by=colour").body()).contains("colour").doesNotContain("Exception");
    }

    @Test
    void rowThatCannotBeMappedEndsTheStreamWithAFailure() {
        Events events = user.follow("/badges");
        events.changes();
        database.execute("update desk set owner_name = null where id = 1");

        Events.Event failure = events.next();
        assertThat(failure.name()).isEqualTo("failure");
        assertThat(failure.json().get("code").stringValue()).isEqualTo("STREAM_FAILED");
        assertThat(events.rest()).isEmpty();

        database.execute("delete from desk where id = 1");
        try (Events again = user.follow("/badges", failure.id())) {
            assertThat(again.changes()).containsExactly("RESET", "INSERTED");
        }
    }

    @Test
    void streamResumesOnlyWhileTheControllerGivesTheSameQuery() {
        Events first = user.follow("/desks/1/floor");
        String lastId = first.next().id();
        first.close();
        database.execute("insert into desk values (3, 1, 'Cy', '0')");

        Events second = user.follow("/desks/1/floor", lastId);
        assertThat(second.changes()).containsExactly("INSERTED 3");
        second.close();

        database.execute("update desk set floor = 2 where id = 1");
        try (Events third = user.follow("/desks/1/floor", second.lastId())) {
            assertThat(third.changes()).containsExactlyInAnyOrder("RESET", "INSERTED 1", "INSERTED 2");
        }
        assertThat(application.subscriptionsOf(user)).hasSize(1);
    }

    @Test
    void streamWithoutASnapshotResumesFromItsStartAndNeverRevealsOldRows() {
        Events first = user.follow("/moves?floor=1");
        assertThat(first.nextLine()).startsWith("id: ");
        first.close();
        database.execute("update desk set floor = 1 where id = 2");

        try (Events second = user.follow("/moves?floor=1", first.lastId());
                Events lost = user.follow("/moves?floor=1", "nonsense")) {
            assertThat(second.rows()).containsExactly(json("{\"id\": 2, \"owner_name\": \"Bo\"}"));
            assertThat(lost.changes()).containsExactly("RESET");
        }
    }

    @Test
    void refusedQueryIsAProblem() {
        assertProblem(user.refused("/moves?floor=top"), 400, "integer");
    }

    @Test
    void durableQueryIsRefused() {
        assertProblem(user.refused("/durable"), 400, "controller", "durable");
    }

    @Test
    void routesAreOffByDefault() {
        assertThat(user.post(Client.SUBSCRIPTIONS, "{}").statusCode()).isEqualTo(404);
    }

    @Entity(name = "Desk")
    static class Desk {
        @Id
        public Long id;

        public int floor;
        public String ownerName;

        @JsonIgnore
        public String pin;
    }

    record Badge(String label) {}

    interface Desks extends JpaRepository<Desk, Long> {}

    @RestController
    @EnableJpaRepositories(considerNestedRepositories = true)
    static class Office {
        private final Desks desks;

        Office(Desks desks) {
            this.desks = desks;
        }

        @GetMapping("/desks/count")
        long count() {
            return desks.count();
        }

        @GetMapping("/desks/{id}/floor")
        LiveQuery<Desk> neighbours(@PathVariable long id) {
            int floor = desks.findById(id).orElseThrow().floor;
            return LiveQuery.of(Desk.class, (desk, query, cb) -> cb.equal(desk.get("floor"), floor))
                    .id("same-for-every-client")
                    .withSnapshot();
        }

        @GetMapping("/durable")
        LiveQuery<Row> durable() {
            return LiveQuery.sql("select id from desk").durable("desks");
        }

        @GetMapping("/floors")
        LiveQuery<Row> floors() {
            return LiveQuery.sql("select sum(floor) from desk").throttle(Duration.ofMillis(200));
        }

        @GetMapping("/sorted")
        LiveQuery<Desk> sorted(@RequestParam String by) {
            return LiveQuery.of(Desk.class, (desk, query, cb) -> cb.conjunction())
                    .sortBy(Sort.by(by));
        }

        @GetMapping("/badges")
        LiveQuery<Badge> badges() {
            return LiveQuery.of(Desk.class, (desk, query, cb) -> cb.conjunction())
                    .withSnapshot()
                    .map(desk -> new Badge(desk.ownerName.toUpperCase()));
        }

        @GetMapping(path = "/moves", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
        LiveQuery<Row> moves(@RequestParam String floor) {
            return LiveQuery.sql("select id, owner_name from desk where floor = ?", floor);
        }
    }
}
