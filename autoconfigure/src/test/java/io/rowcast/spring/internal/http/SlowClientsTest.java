package io.rowcast.spring.internal.http;

import static io.rowcast.spring.internal.http.Client.assertProblem;
import static io.rowcast.spring.internal.http.Client.eventsOf;
import static io.rowcast.spring.internal.http.WebApplication.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.spring.internal.capture.TestDatabase;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.Socket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import tools.jackson.databind.JsonNode;

/** Clients that read slowly, stop reading or vanish. */
@ExtendWith(OutputCaptureExtension.class)
class SlowClientsTest {

    private static final String QUOTES = "/rowcast/live/quotes";
    private static final String PAGES = "/rowcast/live/pages";

    private static TestDatabase database;

    @BeforeAll
    static void createTables() {
        database = new TestDatabase();
        // The pages are far more than the sockets' buffers hold.
        database.execute("""
                create table quote (id int primary key, price int);
                insert into quote select i, 0 from generate_series(1, 100) i;
                create table page (id int primary key, body text);
                insert into page select i, repeat(md5(i::text), 128) from generate_series(1, 2500) i;
                """);
    }

    @AfterAll
    static void dropTables() {
        database.close();
    }

    @Test
    void readerKeepsPaceWhileStalledAndVanishedClientsAreReleased(CapturedOutput output) throws IOException {
        try (WebApplication application = start("5s", "rowcast.http.idle-timeout=2s")) {
            Client stalling = application.newUser();
            Client vanishing = application.newUser();
            vanishing.stall(QUOTES).close();
            eventually(() -> assertThat(application.subscriptionsOf(vanishing)).hasSize(1));
            HttpSubscription vanished = application.subscriptionsOf(vanishing).get(0);
            Socket socket = stalling.stall(QUOTES);
            eventually(() -> assertThat(application.subscriptionsOf(stalling)).hasSize(1));
            HttpSubscription stalled = application.subscriptionsOf(stalling).get(0);
            Events reader = application.newUser().follow(QUOTES);
            reader.changes();

            database.execute("""
                    do $$ begin for round in 1..1000 loop update quote set price = round; commit; end loop; end $$""");

            for (int round = 1; round <= 1000; round++) {
                assertThat(reader.rows())
                        .hasSize(100)
                        .extracting(row -> row.get("price").intValue())
                        .containsOnly(round);
            }
            eventually(() -> assertThat(List.of(vanished, stalled))
                    .allMatch(subscription -> subscription.feed().hasEnded()));
            assertThat(application.subscriptionsOf(stalling)).isEmpty();
            assertThat(application.subscriptionsOf(vanishing)).isEmpty();
            assertThat(socket.getInputStream().transferTo(OutputStream.nullOutputStream()))
                    .as("what the stalled client gets before its connection ends")
                    .isPositive();
            socket.close();

            assertThat(reader.nextLine()).as("a heartbeat").isEqualTo(":");
            idleSubscriptionsEnd(application);
        }
        assertThat(output.getAll()).doesNotContain(" ERROR ", "Exception");
    }

    @Test
    void pausedClientMissesNothingAndNoStreamHoldsUpAShutdown(CapturedOutput output) throws Exception {
        WebApplication application = start(
                "1h",
                "rowcast.http.max-subscriptions=40",
                "spring.lifecycle.timeout-per-shutdown-phase=1h",
                "server.tomcat.connection-timeout=1h",
                // Fewer than the stalled clients.
                "server.tomcat.threads.max=2",
                "server.tomcat.threads.min-spare=1");
        Client user = application.newUser();
        List<Socket> stalled = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            stalled.add(user.stall(PAGES));
        }
        eventually(() -> assertThat(application.subscriptionsOf(user))
                .hasSize(4)
                .allMatch(subscription -> subscription.reader().isSocketFull()));
        Events reader = application.newUser().follow(QUOTES);
        assertThat(reader.rows()).hasSize(100);
        for (int i = 0; i < 200; i++) {
            application.newUser().stall(QUOTES).close();
        }

        assertThat(bodiesOf(stalled.get(0)))
                .hasSize(2500)
                .allSatisfy((id, body) ->
                        assertThat(body).isEqualTo(body.substring(0, 32).repeat(128)));

        // The vanished clients' subscriptions give way, until the places are all taken by those that are wanted.
        for (int i = 0; i < 35; i++) {
            eventually(() -> user.subscribe("{\"query\": \"quotes\"}"));
        }
        assertProblem(application.newUser().refused(QUOTES), 429, "rowcast.http.max-subscriptions", "40");

        CompletableFuture.runAsync(application::close).get(WebApplication.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        assertThat(reader.rest()).isEmpty();
        for (Socket socket : stalled) {
            socket.close();
        }
        assertThat(output.getAll()).doesNotContain(" ERROR ", "Exception");
    }

    @Test
    void streamsThatAreBehindDoNotHoldUpTheOthers() throws Exception {
        CompletableFuture<Void> release = new CompletableFuture<>();
        try (WebApplication application = start("1h")) {
            ThreadPoolExecutor ofBehind =
                    application.bean(EventStreams.class).writers().ofBehind();
            for (int i = 0; i < ofBehind.getMaximumPoolSize(); i++) {
                ofBehind.execute(release::join);
            }
            try (Socket behind = application.newUser().stall(PAGES)) {
                FutureTask<Map<Integer, String>> bodies = new FutureTask<>(() -> bodiesOf(behind));
                new Thread(bodies).start();
                eventually(() -> assertThat(ofBehind.getQueue()).hasSize(1));
                Events reader = application.newUser().follow(QUOTES);
                assertThat(reader.rows()).hasSize(100);

                database.execute("update quote set price = -1 where id = 1");

                assertThat(reader.rows()).hasSize(1);
                assertThat(bodies).isNotDone();
                release.complete(null);
                assertThat(bodies).succeedsWithin(WebApplication.PATIENCE).matches(all -> all.size() == 2500);
            }
        } finally {
            release.complete(null);
        }
    }

    private static void idleSubscriptionsEnd(WebApplication application) {
        Client user = application.newUser();
        String neverRead = user.subscribe("{\"query\": \"quotes\"}");
        user.follow(QUOTES).close();

        eventually(() -> assertThat(application.subscriptionsOf(user)).isEmpty());
        assertProblem(user.refused(eventsOf(neverRead)), 404, "may have ended");
    }

    /** Reads a snapshot from a socket that has been waiting. */
    private static Map<Integer, String> bodiesOf(Socket socket) throws IOException {
        socket.setReceiveBufferSize(1 << 20);
        BufferedReader lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        Map<Integer, String> bodies = new HashMap<>();
        while (true) {
            String line = lines.readLine();
            if (line.startsWith("data: ")) {
                JsonNode batch = Client.json(line.substring(6));
                batch.get("changes")
                        .valueStream()
                        .filter(change -> change.hasNonNull("row"))
                        .forEach(change -> bodies.put(
                                change.at("/row/id").intValue(),
                                change.at("/row/body").stringValue()));
                if (batch.get("complete").booleanValue()) {
                    return bodies;
                }
            }
        }
    }

    private static WebApplication start(String stallTimeout, String... properties) {
        List<String> all = new ArrayList<>(List.of(
                "rowcast.source.tables=quote,page",
                "rowcast.http.heartbeat-interval=100ms",
                "rowcast.http.stall-timeout=" + stallTimeout,
                "rowcast.http.queries.quotes=select * from quote",
                "rowcast.http.queries.pages=select * from page"));
        all.addAll(List.of(properties));
        return WebApplication.serving(database, all.toArray(String[]::new));
    }
}
