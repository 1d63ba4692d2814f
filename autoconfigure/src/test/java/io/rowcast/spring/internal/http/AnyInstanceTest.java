package io.rowcast.spring.internal.http;

import static io.rowcast.spring.internal.http.Client.SUBSCRIPTIONS;
import static io.rowcast.spring.internal.http.Client.assertProblem;
import static io.rowcast.spring.internal.http.Client.eventsOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Caller;
import io.rowcast.spring.CallerResolver;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.internal.capture.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;

/** Two instances behind a balancer, of which the first owns every shard, and a table that shows each caller its own rows. */
class AnyInstanceTest {

    private static final String DURABLE = "{\"query\": \"tickets\", \"durable\": true, \"id\": \"mine\"}";
    private static final String EVENTS = eventsOf("mine");
    private static final AtomicInteger TICKETS = new AtomicInteger();

    private static TestDatabase database;
    private static String role;
    private static WebApplication holder;
    private static WebApplication follower;

    private final Client onHolder = holder.newUser();
    private final Client onFollower = follower.user(onHolder.name());

    @BeforeAll
    static void start() {
        database = new TestDatabase();
        role = database.name() + "_agent";
        database.execute("""
                create role %1$s;
                create table ticket (id int primary key, owner text);
                alter table ticket enable row level security;
                create policy own on ticket using (owner = current_setting('app.user_id', true));
                grant select on ticket to %1$s""".formatted(role));
        // The owner looks at the rules only when it is asked to, so what holds a stream before then is the follower.
        holder = instance("rowcast.reads.rules-interval=1h", "rowcast.reads.rules-max-age=2h");
        follower = instance("rowcast.reads.rules-interval=100ms");
    }

    private static WebApplication instance(String... properties) {
        return WebApplication.start(
                WebApplication.withRoutes()
                        .sources(Callers.class)
                        .properties(
                                "rowcast.source.tables=ticket",
                                "rowcast.http.max-subscriptions-per-caller=2",
                                "rowcast.http.queries.tickets=select id from ticket"),
                database,
                properties);
    }

    @AfterAll
    static void stop() {
        follower.close();
        holder.close();
        database.close();
    }

    @Test
    void durableStreamIsResumedAcknowledgedAndDeletedOnEither() {
        assertThat(onFollower.post(SUBSCRIPTIONS, DURABLE).statusCode()).isEqualTo(201);
        assertThat(onHolder.post(SUBSCRIPTIONS, DURABLE).statusCode()).isEqualTo(200);
        assertProblem(onFollower.post(SUBSCRIPTIONS, DURABLE.replace("{", "{\"snapshot\": false,")), 409, "mine");
        assertProblem(follower.newUser().refused(EVENTS), 404, "no subscription");

        String third;
        try (Events first = onFollower.follow(EVENTS)) {
            assertThat(first.changes()).containsExactly("RESET");
            add("somebody else");
            String ticket = add();
            assertThat(first.changes()).containsExactly(ticket);
            try (Events second = onHolder.follow(EVENTS, first.lastId())) {
                assertThat(first.rest()).isEmpty();
                third = add();
                assertThat(second.changes()).containsExactly(third);
            }
        }
        assertThat(onHolder.acknowledge("mine", 1).statusCode()).isEqualTo(204);
        assertThat(onFollower.acknowledge("mine", 2).statusCode()).isEqualTo(204);
        assertProblem(onFollower.acknowledge("mine", 4), 400, "no batch 4");

        try (Events unknown = onFollower.follow(EVENTS, "unknown")) {
            assertThat(unknown.changes()).hasSize(3).startsWith("RESET");
        }
        try (Events events = onFollower.follow(EVENTS)) {
            assertThat(events.changes()).containsExactly(third);
            assertThat(events.changes()).startsWith("RESET");
            assertThat(onHolder.delete("mine").statusCode()).isEqualTo(204);
            assertThat(events.rest()).isEmpty();
        }
        assertProblem(onFollower.delete("mine"), 404, "no subscription");
    }

    @Test
    void storedSubscriptionsCountTowardsTheLimitOnEither() {
        onHolder.subscribe(DURABLE);
        onFollower.subscribe(DURABLE.replace("mine", "second"));

        assertProblem(onFollower.post(SUBSCRIPTIONS, DURABLE.replace("mine", "third")), 429, "limit of 2");
    }

    @Test
    void followerHoldsAStreamWhoseRulesHaveChangedBeforeTheOwnerKnows() {
        onFollower.subscribe(DURABLE);
        try (Events events = onFollower.follow(EVENTS)) {
            assertThat(events.changes()).containsExactly("RESET");

            database.execute("create policy hide on ticket as restrictive using (id < 0)");
            // A request reads the rules of the instance that it comes to.
            assertThat(onFollower.acknowledge("mine", 1).statusCode()).isEqualTo(204);
            add();
            WebApplication.eventually(() -> assertThat(database.query(
                            "select count(*) from rowcast_store.rowcast_segment s join rowcast_store.rowcast_cursor c"
                                    + " using (subscription) where next_sequence = 2 and last_sequence = 2"))
                    .containsExactly("1"));
            follower.bean(Rowcast.class).sync(WebApplication.PATIENCE);

            Events.Event next = events.next();
            assertThat(next.changes()).containsExactly("RESET");
            assertThat(next.sequence())
                    .as("the hidden row's batch is discarded")
                    .isEqualTo(3);

            database.execute("revoke select on ticket from " + role);
            assertProblem(onFollower.refused(EVENTS), 403, "ticket");
            follower.bean(Rowcast.class).sync(WebApplication.PATIENCE);
            assertThat(events.rest()).doesNotContain("INSERTED");
        } finally {
            database.execute("drop policy hide on ticket; grant select on ticket to " + role);
            follower.bean(Rowcast.class).sync(WebApplication.PATIENCE);
        }
    }

    @Test
    void postedSubscriptionMovesToItsReaderWithASnapshot() {
        String first = add();
        String id = onHolder.subscribe("{\"query\": \"tickets\"}");
        assertProblem(follower.newUser().refused(eventsOf(id)), 404, "no subscription");

        try (Events events = onFollower.follow(eventsOf(id))) {
            assertThat(events.changes()).containsExactly("RESET", first);
            assertThat(holder.subscriptionsOf(onHolder)).isEmpty();
            assertThat(onHolder.acknowledge(id, 1).statusCode()).isEqualTo(204);
            assertProblem(onHolder.acknowledge(id, 2), 400, "has not been sent");
            assertProblem(holder.newUser().delete(id), 404, "no subscription");
            assertThat(onHolder.delete(id).statusCode()).isEqualTo(204);
            assertThat(events.rest()).isEmpty();
        }
        assertProblem(onHolder.refused(eventsOf(id)), 404, "no subscription");
    }

    @Test
    void postedSubscriptionWithoutASnapshotMissesAndRepeatsNothingAsItMoves() throws Exception {
        String id = onFollower.subscribe("{\"query\": \"tickets\", \"snapshot\": false}");
        List<String> written = new CopyOnWriteArrayList<>(List.of(add()));
        AtomicBoolean moving = new AtomicBoolean(true);
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            while (moving.get() && written.size() < 200) {
                written.add(add());
            }
        });

        List<String> read = new ArrayList<>();
        String lastId = null;
        for (Client client : List.of(onHolder, onFollower, onHolder)) {
            try (Events events = client.follow(eventsOf(id), lastId)) {
                if (client == onFollower) {
                    moving.set(false);
                    writer.get();
                    written.addAll(List.of(add(), add()));
                }
                do {
                    read.addAll(events.changes());
                } while (lastId != null && client == onHolder && read.size() < written.size());
                lastId = events.lastId();
            }
        }
        try (Events events = onFollower.follow(eventsOf(id), lastId)) {
            written.add(add());
            read.addAll(events.changes());
        }

        assertThat(read).isEqualTo(written);
    }

    private String add() {
        return add(onHolder.name());
    }

    private static String add(String owner) {
        int id = TICKETS.incrementAndGet();
        database.execute("insert into ticket values (" + id + ", '" + owner + "')");
        return "INSERTED " + id;
    }

    static class Callers {
        @Bean
        CallerResolver byName() {
            return request -> Caller.of(role)
                    .with("app.user_id", request.getUserPrincipal().getName());
        }
    }
}
