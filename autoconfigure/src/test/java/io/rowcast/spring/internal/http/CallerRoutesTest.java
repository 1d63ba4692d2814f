package io.rowcast.spring.internal.http;

import static io.rowcast.spring.internal.http.Client.SUBSCRIPTIONS;
import static io.rowcast.spring.internal.http.Client.assertProblem;
import static io.rowcast.spring.internal.http.Client.eventsOf;
import static io.rowcast.spring.internal.http.Client.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Caller;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.internal.capture.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Bearers of signed tokens, on a table whose policy shows each its own tickets and its teams'. */
class CallerRoutesTest {

    private static final String TICKETS = "/rowcast/live/tickets";
    private static final String DURABLE = "{\"query\": \"tickets\", \"durable\": true, \"id\": \"mine\"}";

    private static TestDatabase database;
    private static WebApplication application;
    private static Issuer issuer;
    private static String role;

    /** Each test has its own, and so no subscription of another. */
    private final String ann = "ann-" + UUID.randomUUID();

    private final String bob = "bob-" + UUID.randomUUID();

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        issuer = new Issuer();
        database = new TestDatabase();
        role = database.name() + "_agent";
        database.execute("""
                create role %1$s;
                create table ticket (id bigint primary key, owner text, team text, urgency int);
                alter table ticket enable row level security;
                create policy own on ticket using (owner = current_setting('app.user_id', true));
                create policy team on ticket
                    using (team = any (string_to_array(current_setting('app.teams', true), ',')));
                create view ticket_ids as select id from ticket;
                create function ticket_count() returns bigint stable language sql as 'select count(*) from ticket';
                create table notice (id int primary key);
                insert into notice values (1);
                create view notices as select id from notice;
                create table payroll (id int primary key);
                grant select on ticket, notice to %1$s""".formatted(role));
        application = WebApplication.start(
                new SpringApplicationBuilder(HelpDesk.class),
                database,
                issuer.trustIn(folder),
                "spring.data.jpa.repositories.enabled=false",
                "rowcast.source.tables=ticket,notice,payroll",
                "rowcast.security.role=" + role,
                "rowcast.security.settings[app.user_id]=sub",
                "rowcast.security.settings[app.teams]=teams",
                "rowcast.views.virtual=select id from ticket",
                "rowcast.http.enabled=true",
                "rowcast.http.allow-anonymous=true",
                "rowcast.http.allow-sql=true",
                "rowcast.http.queries.tickets=select id, owner from ticket",
                "rowcast.http.queries.virtual=select id from virtual",
                "rowcast.http.queries.viewed=select id from ticket_ids",
                "rowcast.http.queries.called=select ticket_count() from notice",
                "rowcast.http.queries.notice=select id from notice",
                "rowcast.http.queries.notices=select id from notices",
                "rowcast.http.queries.payroll=select id from payroll");
    }

    @AfterAll
    static void stop() {
        application.close();
        database.close();
    }

    @BeforeEach
    void fill() {
        database.execute("""
                delete from ticket;
                insert into ticket values (1, '%s', 'none', 1), (2, '%s', 'none', 2), (3, 'cy', 'red', 3),
                    (4, 'cy', 'blue', 4)""".formatted(ann, bob));
    }

    @Test
    void eachCallerGetsItsOwnRowsAndATransferTellsBoth() {
        try (Events ofAnn = bearer(ann, "red", "blue").follow(TICKETS);
                Events ofBob = bearer(bob).follow(TICKETS)) {
            assertThat(ofAnn.changes()).containsExactlyInAnyOrder("RESET", "INSERTED 1", "INSERTED 3", "INSERTED 4");
            assertThat(ofBob.changes()).containsExactly("RESET", "INSERTED 2");

            database.execute("update ticket set owner = '" + bob + "' where id = 1");

            Events.Event left = ofAnn.next();
            Events.Event entered = ofBob.next();
            assertThat(left.changes()).containsExactly("DELETED 1");
            assertThat(left.data()).doesNotContain(bob);
            assertThat(entered.changes()).containsExactly("INSERTED 1");
            assertThat(entered.data()).doesNotContain(ann);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            select count(*) as n from ticket                          | FOLD   | true  | 2
            select count(*) as n from virtual                         | FOLD   | true  | 2
            select count(*) as n from ticket where now() is not null  | REREAD | false | 2
            select count(*) as n from notice                          | FOLD   | false | 1
            """)
    void clientSqlRunsAsItsCallerAndTellsWhetherTheRuleIsFolded(String sql, String tier, boolean folded, int count) {
        Client client = bearer(ann, "red");

        HttpResponse<String> created = client.postSql(sql);

        assertThat(created.body()).contains("\"tier\":\"" + tier + "\"", "\"ruleFolded\":" + folded);
        try (Events events = client.follow(eventsOf(Client.idOf(created)))) {
            assertThat(events.rows()).containsExactly(json("{\"n\": " + count + "}"));
        }
    }

    @Test
    void whoeverHasNoCallerIsRefusedRowSecurityHoweverItIsReached() {
        Client nameless = new Client(application.port(), null, issuer.sign(null, Map.of("teams", "red"), inAnHour()));
        for (Client nobody : List.of(application.anonymous(), application.user(ann), nameless)) {
            for (String query : List.of("tickets", "virtual", "viewed", "called")) {
                assertProblem(nobody.refused("/rowcast/live/" + query), 403, "row security");
            }
            assertProblem(nobody.refused("/queue?most=5"), 403, "row security");
            assertProblem(nobody.postSql("select count(*) from ticket_ids"), 403, "row security");
            assertProblem(nobody.post(SUBSCRIPTIONS, DURABLE), 403, "row security");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/rowcast/live/notice", "/rowcast/live/notices", "/notices"})
    void rowSecurityThatComesLaterStopsAnAnonymousStreamAndItsReplay(String path) {
        try (Events events = application.anonymous().follow(path)) {
            String snapshot = events.transaction().get(0).id();
            database.execute("alter table notice enable row level security");

            assertProblem(refusedAfter(application.anonymous(), path, snapshot), 403, "row security");
            assertThat(events.next().data()).contains("\"code\"", "row security");
        } finally {
            database.execute("alter table notice disable row level security");
        }
    }

    @Test
    void missingGrantAndUnusableClaimAreForbidden() {
        assertProblem(bearer(ann).refused("/rowcast/live/payroll"), 403, "payroll");
        assertProblem(bearer(ann).postSql("select id from ticket_ids"), 403, "ticket_ids");
        for (String path : List.of(TICKETS, "/rowcast/live/notice", "/queue?most=5", "/notices")) {
            assertProblem(bearer(ann, "green,red").refused(path), 403, "'teams'", "comma");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {TICKETS, "/queue?most=5"})
    void onlyAnEqualCallerIsReplayedWhatItMissed(String path) {
        String seen = followAndMissARedTicket(path);

        for (Client other : List.of(bearer(ann), bearer(bob))) {
            try (Events events = other.follow(path, seen)) {
                assertThat(events.changes())
                        .containsExactly("RESET", ann.equals(other.name()) ? "INSERTED 1" : "INSERTED 2");
            }
        }
        try (Events events = bearer(ann, "red").follow(path, seen)) {
            assertThat(events.changes()).containsExactly("INSERTED 5");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {TICKETS, "/queue?most=5"})
    void whatAPolicyHasHiddenSinceIsNotReplayed(String path) {
        String seen = followAndMissARedTicket(path);
        database.execute("create policy narrow on ticket as restrictive using (team <> 'red')");

        try (Events events = bearer(ann, "red").follow(path, seen)) {
            assertThat(events.changes()).containsExactly("RESET", "INSERTED 1");
        } finally {
            database.execute("drop policy narrow on ticket");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {TICKETS, "/queue?most=5"})
    void whatAPolicyHasShownForAWhileIsNotReplayed(String path) {
        String seen;
        try (Events events = bearer(ann).follow(path)) {
            assertThat(events.changes()).containsExactly("RESET", "INSERTED 1");
            seen = events.lastId();
            database.execute("create policy mistake on ticket using (true)");
            application.bean(Rowcast.class).sync(WebApplication.PATIENCE);
            assertThat(events.changes()).contains("INSERTED 2");
        } finally {
            database.execute("drop policy mistake on ticket");
        }

        try (Events events = bearer(ann).follow(path, seen)) {
            assertThat(events.changes()).containsExactly("RESET", "INSERTED 1");
        }
    }

    @Test
    void controllerThatPicksAnotherCallerStartsAgain() {
        Client client = bearer(bob);
        String seen;
        try (Events events = new Events(client.request("/team").header("Team", "red"))) {
            assertThat(events.changes()).containsExactly("RESET", "INSERTED 3");
            seen = events.lastId();
        }
        try (Events events =
                new Events(client.request("/team").header("Team", "blue").header("Last-Event-ID", seen))) {
            assertThat(events.changes()).containsExactly("RESET", "INSERTED 4");
        }
    }

    @Test
    void subscriptionIsUnknownToItsPrincipalWithOtherClaims() {
        String id = bearer(ann, "red").subscribe("{\"query\": \"tickets\"}");

        for (Client other : List.of(bearer(ann), bearer(bob, "red"), application.user(ann))) {
            assertProblem(other.refused(eventsOf(id)), 404, "no subscription");
            assertProblem(other.acknowledge(id, 0), 404, "no subscription");
            assertProblem(other.delete(id), 404, "no subscription");
        }
        assertThat(bearer(ann, "red").delete(id).statusCode()).isEqualTo(204);
    }

    @Test
    void durableBacklogStaysWithTheCallerThatMadeIt() {
        Client before = bearer(ann, "red");
        Client after = bearer(ann);
        before.subscribe(DURABLE);

        assertProblem(bearer(bob, "red").refused(eventsOf("mine")), 404, "no subscription");
        assertProblem(after.refused(eventsOf("mine")), 403, "other settings");
        assertProblem(after.acknowledge("mine", 1), 403, "other settings");
        assertProblem(after.post(SUBSCRIPTIONS, DURABLE), 409, "other settings");
        assertThat(before.post(SUBSCRIPTIONS, DURABLE).body()).contains("\"ruleFolded\":true");
        String seen;
        try (Events events = before.follow(eventsOf("mine"))) {
            assertThat(events.changes()).containsExactlyInAnyOrder("RESET", "INSERTED 1", "INSERTED 3");
            seen = events.lastId();
        }

        assertThat(after.delete("mine").statusCode()).isEqualTo(204);
        after.subscribe(DURABLE);
        try (Events events = after.follow(eventsOf("mine"), seen)) {
            assertThat(events.changes()).containsExactly("RESET", "INSERTED 1");
        }
    }

    @Test
    void controllerStreamsTheTopOfItsCallersQueue() {
        try (Events events = bearer(ann, "red").follow("/queue?most=1")) {
            assertThat(events.changes()).containsExactly("RESET", "INSERTED 3");

            database.execute("update ticket set team = 'blue' where id = 3");

            assertThat(events.changes()).containsExactlyInAnyOrder("DELETED 3", "INSERTED 1");
        }
    }

    @Test
    void controllerMustSayAsWhomItReads() {
        assertProblem(bearer(ann).refused("/unstated"), 403, "as(caller)");
    }

    @Test
    void callerArgumentNeverComesFromParameters() {
        String path = "/whoami?role=postgres";
        Client anonymous = application.anonymous();

        assertThat(anonymous.send(anonymous.request(path)).body()).isEqualTo("null none");
        assertThat(anonymous.send(bearer(ann).request(path)).body()).isEqualTo(role + " " + role);
    }

    @Test
    void streamsEndWithTheirTokenAndGoOnWithTheNext() {
        Client lasting = bearer(ann);
        List<String> paths = List.of(
                TICKETS,
                "/queue?most=5",
                eventsOf(lasting.subscribe("{\"query\": \"tickets\"}")),
                eventsOf(lasting.subscribe(DURABLE)));
        Client brief;
        Optional<List<String>> seen;
        Duration life = Duration.ofSeconds(1);
        // However busy the machine is, some token lives to get every snapshot.
        do {
            life = life.multipliedBy(2);
            assertThat(life).isLessThan(WebApplication.PATIENCE);
            brief = new Client(
                    application.port(),
                    ann,
                    issuer.sign(ann, Map.of(), Instant.now().plus(life)));
            seen = lastIdsAtExpiry(brief, paths);
        } while (seen.isEmpty());

        database.execute("update ticket set urgency = 9, id = 9 where id = 1");

        for (int i = 0; i < paths.size(); i++) {
            assertProblem(brief.refused(paths.get(i)), 401, "expired");
            try (Events events = lasting.follow(paths.get(i), seen.get().get(i))) {
                assertThat(events.changes()).containsExactlyInAnyOrder("DELETED 1", "INSERTED 9");
            }
        }
    }

    /** Reads each stream to its end. Empty if the token has expired before all had their snapshots. */
    private static Optional<List<String>> lastIdsAtExpiry(Client client, List<String> paths) {
        List<Events> streams =
                paths.stream().map(path -> client.tryToFollow(path, null)).toList();
        List<String> ids = new ArrayList<>();
        for (Events events : streams) {
            String all = events.rest();
            assertThat(all).contains("\"code\":\"UNAUTHENTICATED\"", "expired");
            if (all.contains("\"complete\":true")) {
                assertThat(all).contains("event: failure");
                ids.add(events.lastId());
            }
        }
        return ids.size() == paths.size() ? Optional.of(ids) : Optional.empty();
    }

    /** Returns the id of the event before that ticket's, which was sent and so is kept for a replay. */
    private String followAndMissARedTicket(String path) {
        try (Events events = bearer(ann, "red").follow(path)) {
            assertThat(events.changes()).containsExactlyInAnyOrder("RESET", "INSERTED 1", "INSERTED 3");
            String seen = events.lastId();
            database.execute("insert into ticket values (5, 'cy', 'red', 5)");
            assertThat(events.changes()).containsExactly("INSERTED 5");
            return seen;
        }
    }

    private static HttpResponse<String> refusedAfter(Client client, String path, String lastEventId) {
        return client.send(client.request(path).header("Last-Event-ID", lastEventId));
    }

    private static Client bearer(String subject, String... teams) {
        return new Client(
                application.port(), subject, issuer.sign(subject, Map.of("teams", List.of(teams)), inAnHour()));
    }

    private static Instant inAnHour() {
        return Instant.now().plus(Duration.ofHours(1));
    }

    @Entity(name = "QueuedTicket")
    @Table(name = "ticket")
    static class Ticket {
        @Id
        long id;

        int urgency;
    }

    record TicketView(long id, int urgency) {}

    @RestController
    static class HelpDesk {

        @Bean
        PersistenceManagedTypes entities() {
            return PersistenceManagedTypes.of(Ticket.class.getName());
        }

        @GetMapping("/queue")
        LiveQuery<TicketView> queue(Caller caller, @RequestParam("most") int most) {
            Specification<Ticket> urgent = (ticket, query, cb) -> cb.gt(ticket.get("urgency"), 0);
            return LiveQuery.of(Ticket.class, urgent)
                    .sortBy(Sort.by("urgency").descending())
                    .limit(Limit.of(most))
                    .as(caller)
                    .withSnapshot()
                    .map(ticket -> new TicketView(ticket.id, ticket.urgency));
        }

        @GetMapping("/team")
        LiveQuery<?> team(@RequestHeader("Team") String team) {
            return LiveQuery.sql("select id from ticket")
                    .as(Caller.of(role).with("app.teams", team))
                    .withSnapshot();
        }

        @GetMapping("/unstated")
        LiveQuery<?> unstated() {
            return LiveQuery.sql("select id from ticket");
        }

        @GetMapping("/notices")
        LiveQuery<?> notices() {
            return LiveQuery.sql("select id from notice").withSnapshot();
        }

        @GetMapping("/whoami")
        String whoAmI(Caller caller, Optional<Caller> known) {
            return caller.role() + " " + known.map(Caller::role).orElse("none");
        }
    }
}
