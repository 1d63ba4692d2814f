package io.rowcast.server;

import static java.net.http.HttpResponse.BodyHandlers.ofLines;
import static java.net.http.HttpResponse.BodyHandlers.ofString;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowcast.throwaway.ThrowawayPostgres;
import io.rowcast.throwaway.kafka.ThrowawayKafka;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Date;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

@Timeout(300)
class RowcastServerIT {

    private static final ThrowawayPostgres POSTGRES = ThrowawayPostgres.shared();

    private final String database = POSTGRES.createDatabase();

    @TempDir
    private Path folder;

    @BeforeEach
    void createOrders() {
        POSTGRES.execute(database, """
                create table orders (id int primary key, region text, status text);
                insert into orders values (1, 'eu', 'OPEN'), (2, 'us', 'OPEN')""");
    }

    @Test
    void streamsANamedQueryFromItsYamlAndStopsWithTheStreamOpen() throws Exception {
        String yaml = """
                spring:
                  datasource:
                    url: %s
                rowcast:
                  source:
                    tables: [orders]
                  http:
                    allow-anonymous: true
                    queries:
                      open-orders: select id from orders where region = :region and status = 'OPEN'
                """.formatted(POSTGRES.url(database));
        try (ServerProcess server = new ServerProcess(folder, yaml, Map.of())) {
            assertThat(server.get("/actuator/health").body()).contains("\"status\":\"UP\"");
            HttpResponse<Stream<String>> stream =
                    server.get("/rowcast/live/open-orders?region=eu", HttpResponse.BodyHandlers.ofLines());
            assertThat(stream.statusCode()).isEqualTo(200);
            Iterator<String> changes = changes(stream.body()).iterator();
            assertThat(List.of(changes.next(), changes.next())).containsExactly("RESET ", "INSERTED 1");

            POSTGRES.execute(database, "update orders set region = case id when 1 then 'us' else 'eu' end");
            assertThat(List.of(changes.next(), changes.next())).containsExactlyInAnyOrder("DELETED 1", "INSERTED 2");

            // Both a request and an event may be larger than the server's buffers.
            String region = "x".repeat(5000);
            POSTGRES.execute(database, "insert into orders select generate_series(3, 3002), '" + region + "', 'OPEN'");
            try (Stream<String> large = server.get(
                            "/rowcast/live/open-orders?region=" + region, HttpResponse.BodyHandlers.ofLines())
                    .body()) {
                assertThat(changes(large).skip(1).limit(3000).distinct()).hasSize(3000);
            }

            assertThat(server.statusOfUnescaped("/rowcast/live/open-orders?region={[a|b^`\\]}"))
                    .startsWith("HTTP/1.1 200");

            assertLargeRequestsShareALimit(server);

            server.terminate();
            assertThat(changes.hasNext()).isFalse();
            assertThat(server.awaitExit()).isEqualTo(143);
            assertThat(server.log())
                    .contains("Graceful shutdown complete")
                    .doesNotContain("WARN", "ERROR", "Hibernate");
        }
    }

    @Test
    void bearersOfItsIssuersTokensGetTheRowsOfTheirPolicies() throws Exception {
        POSTGRES.execute(database, """
                create role %1$s_clerk;
                grant select on orders to %1$s_clerk;
                alter table orders enable row level security;
                create policy own on orders
                    using (region = any (string_to_array(current_setting('app.regions', true), ',')))""".formatted(database));
        String yaml = """
                spring:
                  datasource.url: %s
                  security.oauth2.resourceserver.jwt:
                    issuer-uri: %s
                    audiences: rowcast
                rowcast:
                  source.tables: [orders]
                  security:
                    role: %s_clerk
                    settings:
                      "[app.regions]": regions
                  http.queries.all: select id from orders
                management:
                  endpoints.web.exposure.include: health,rowcast
                  endpoint.rowcast.access: unrestricted
                """;
        String path = "/rowcast/live/all";
        try (KeyServer issuer = new KeyServer();
                KeyServer stranger = new KeyServer();
                ServerProcess server = new ServerProcess(
                        folder, yaml.formatted(POSTGRES.url(database), issuer.uri(), database), Map.of())) {
            String token = issuer.sign(issuer.claims("ann").claim("regions", List.of("asia", "us")));
            assertThat(server.get("/actuator/health").statusCode()).isEqualTo(200);
            assertProblem(server.get(path), 401, "no principal");
            assertProblem(server.getAs(token, path, ofString()), 503, "keys");
            issuer.open();

            try (Stream<String> lines = server.getAs(token, path, ofLines()).body()) {
                Iterator<String> changes = changes(lines).iterator();
                assertThat(List.of(changes.next(), changes.next())).containsExactly("RESET ", "INSERTED 2");
                POSTGRES.execute(database, "insert into orders values (3, 'eu', 'OPEN'), (4, 'asia', 'OPEN')");
                assertThat(changes.next()).isEqualTo("INSERTED 4");
            }

            Map<String, String> causes = Map.of(
                    stranger.sign(issuer.claims("ann")),
                    "signature",
                    issuer.sign(issuer.claims("ann").audience("other")),
                    "aud",
                    issuer.sign(issuer.claims("ann").expirationTime(new Date(1000))),
                    "expired",
                    "not a token",
                    "malformed");
            for (Map.Entry<String, String> bad : causes.entrySet()) {
                HttpResponse<String> refusal = server.getAs(bad.getKey(), path, ofString());
                assertProblem(refusal, 401, bad.getValue());
                assertThat(refusal.headers().firstValue("WWW-Authenticate")).hasValue("Bearer error=\"invalid_token\"");
            }

            URI endpoint = server.get("/actuator/rowcast").uri();
            assertThat(readAndOperate(endpoint, null)).containsExactly(401, 401);
            assertThat(readAndOperate(endpoint, token)).containsExactly(403, 403);
            String reader = issuer.sign(issuer.claims("bob").claim("scope", "rowcast.read"));
            assertThat(readAndOperate(endpoint, reader)).containsExactly(200, 403);
            String operator = issuer.sign(issuer.claims("eve").claim("scope", "rowcast.operate"));
            assertThat(readAndOperate(endpoint, operator)).containsExactly(200, 404);
            assertThat(server.log()).doesNotContain(token, "asia", "ERROR");
        }
    }

    @Test
    void topicAndDurableClientGoOnAfterAKill() throws Exception {
        ThrowawayKafka kafka = ThrowawayKafka.shared();
        String yaml = """
                spring:
                  datasource.url: %s
                  kafka.bootstrap-servers: %s
                management.endpoints.web.exposure.include: prometheus,rowcast
                rowcast:
                  subscriptions:
                    open:
                      sql: select id from orders where status = ? and region = 'eu'
                      binds: [OPEN]
                      snapshot: true
                      topic: open-orders
                      kafka:
                        tombstones: true
                        headers: {team: billing}
                  http:
                    allow-anonymous: true
                    queries:
                      all: select id from orders
                """.formatted(POSTGRES.url(database), kafka.bootstrapServers());
        String body = "{\"query\": \"all\", \"snapshot\": false, \"durable\": true, \"id\": \"mine\"}";
        try (ServerProcess server = new ServerProcess(folder, yaml, Map.of())) {
            assertThat(server.send("POST", "/rowcast/subscriptions", body).statusCode())
                    .isEqualTo(201);
            await().atMost(ServerProcess.PATIENCE)
                    .until(() -> kafka.read("open-orders").size() == 2);
        }
        POSTGRES.execute(database, "delete from orders where id = 1");

        try (ServerProcess server = new ServerProcess(folder, yaml, Map.of());
                Stream<String> lines = server.get(
                                "/rowcast/subscriptions/mine/events", HttpResponse.BodyHandlers.ofLines())
                        .body()) {
            assertThat(changes(lines).iterator().next()).isEqualTo("DELETED 1");
            await().atMost(ServerProcess.PATIENCE)
                    .untilAsserted(() -> assertThat(kafka.read("open-orders").stream()
                                    .map(message -> message.key() + " "
                                            + String.valueOf(message.value()).split(",", 2)[0])
                                    .distinct())
                            .containsExactly(
                                    "{\"rowcast_reset\":\"open\"} {\"kind\":\"RESET\"",
                                    "{\"id\":1} {\"kind\":\"INSERTED\"",
                                    "{\"id\":1} {\"kind\":\"DELETED\"",
                                    "{\"id\":1} null"));
            assertThat(kafka.read("open-orders"))
                    .allMatch(message -> message.headers().lastHeader("team") != null);
            assertThat(server.log()).doesNotContain("reach nobody");

            await().atMost(ServerProcess.PATIENCE)
                    .untilAsserted(
                            () -> assertThat(server.get("/actuator/prometheus").body())
                                    .contains(
                                            "rowcast_delivery_seconds_count{destination=\"topic\"",
                                            "rowcast_capture_state{state=\"CAPTURING\"} 1.0",
                                            "rowcast_slot_status{status=\"ACTIVE\"} 1.0",
                                            "rowcast_capture_lag_seconds ",
                                            "rowcast_slot_retained_bytes ",
                                            "rowcast_subscriptions_failing 0.0"));
            assertThat(readAndOperate(server.get("/actuator/rowcast").uri(), null))
                    .containsExactly(200, 405);
        }
    }

    @Test
    void closesTheWindowsOfAViewAndCountsLateChanges() throws Exception {
        POSTGRES.execute(database, "alter table orders add placed timestamptz default now() - interval '3 days'");
        String yaml = """
                spring.datasource.url: %s
                management.endpoints.web.exposure.include: health,metrics
                rowcast:
                  source:
                    tables: [orders]
                  views:
                    open_orders: select * from orders where status = 'OPEN'
                  http:
                    allow-anonymous: true
                    queries:
                      daily:
                        sql: select count(*) as orders from tumble(open_orders, placed, '1 DAY') group by window_start
                        close-after: 1h
                """.formatted(POSTGRES.url(database));
        try (ServerProcess server = new ServerProcess(folder, yaml, Map.of());
                Stream<String> lines = server.get("/rowcast/live/daily", HttpResponse.BodyHandlers.ofLines())
                        .body()) {
            assertThat(lines.filter(line -> line.contains("INSERTED"))
                            .iterator()
                            .next())
                    .contains("\"row\":{\"orders\":2}");

            POSTGRES.execute(database, "insert into orders values (3, 'eu', 'OPEN')");

            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(server.get("/actuator/metrics/rowcast.windows.late")
                                    .body())
                            .contains("\"value\":1.0"));
        }
    }

    @Test
    void configuredByTheEnvironmentItAdmitsNobodyAndShowsAnOutageInHealthButNotInLiveness() throws Exception {
        Map<String, String> environment = Map.of(
                "SPRING_DATASOURCE_URL", POSTGRES.url(database),
                "ROWCAST_SUBSCRIPTIONS_ALL_SQL", "select * from orders",
                "ROWCAST_HTTP_QUERIES_ORDERS", "select * from orders");
        try (ServerProcess server = new ServerProcess(folder, "", environment)) {
            assertThat(server.get("/rowcast/live/orders").statusCode()).isEqualTo(401);
            assertThat(server.log()).contains("Subscription 'all' has no topic, so its changes reach nobody");
            assertThat(server.get("/rowcast/subscriptions").headers().allValues("Content-Type"))
                    .containsExactly("application/problem+json");
            assertThat(server.get("/actuator/env").statusCode()).isEqualTo(404);
            assertThat(server.get("/actuator/health").statusCode()).isEqualTo(200);

            POSTGRES.execute("postgres", "alter database " + database + " allow_connections false");
            POSTGRES.execute(
                    "postgres",
                    "select pg_terminate_backend(pid) from pg_stat_activity where datname = '" + database + "'");
            awaitHealth(server, 503);
            assertThat(server.get("/actuator/health/readiness").statusCode()).isEqualTo(503);
            assertThat(server.get("/actuator/health/liveness").statusCode()).isEqualTo(200);

            POSTGRES.execute("postgres", "alter database " + database + " allow_connections true");
            awaitHealth(server, 200);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rowcast.source.tables: orders                              | has no database to watch
            spring.datasource.url: URL                                 | has no table to watch
            {spring.datasource.url: "URL", rowcast.enabled: false}     | rowcast.enabled is false
            {spring.datasource.url: "URL", rowcast.source.tables: odd} | lists 'odd', which is not a table
            {spring.datasource.url: "URL&user=nobody", rowcast.source.tables: orders} | role "nobody" does not exist
            """)
    void wrongConfigurationEndsWithItsCause(String yaml, String cause) throws Exception {
        try (ServerProcess server = new ServerProcess(folder, yaml.replace("URL", POSTGRES.url(database)), Map.of())) {
            assertThat(server.awaitExit()).isEqualTo(1);
            assertThat(server.log())
                    .contains("APPLICATION FAILED TO START", cause)
                    .doesNotContain("\tat ");
        }
    }

    /** With the test's heap of 256 MB, that limit is 4 MB. */
    private static void assertLargeRequestsShareALimit(ServerProcess server) throws Exception {
        String path = "/rowcast/subscriptions";
        String body = "{\"query\": \"open-orders\", \"params\": {\"region\": \"%s\"}}".formatted("x".repeat(3 << 20));
        String first =
                server.send("POST", path, body).headers().firstValue("Location").orElseThrow();
        assertThat(server.send("POST", path, body).body()).contains("\"status\":429", "large queries");

        server.send("DELETE", first, "");
        assertThat(server.send("POST", path, body).statusCode()).isEqualTo(201);
    }

    private static void assertProblem(HttpResponse<String> answer, int status, String cause) {
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(status);
        assertThat(answer.headers().allValues("Content-Type")).containsExactly("application/problem+json");
        assertThat(JsonMapper.shared().readTree(answer.body()).get("detail").stringValue())
                .contains(cause);
    }

    /** The statuses of a listing, and of pausing a subscription that there is not. */
    private static List<Integer> readAndOperate(URI endpoint, String token) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(endpoint)
                .timeout(ServerProcess.PATIENCE)
                .header("Content-Type", "application/json");
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        HttpClient client = HttpClient.newHttpClient();
        int read = client.send(request.build(), ofString()).statusCode();
        request.POST(HttpRequest.BodyPublishers.ofString("{\"id\": \"none\", \"action\": \"pause\"}"));
        return List.of(read, client.send(request.build(), ofString()).statusCode());
    }

    private static void awaitHealth(ServerProcess server, int status) {
        await().atMost(ServerProcess.PATIENCE)
                .until(() -> server.get("/actuator/health").statusCode() == status);
    }

    /** Each change's kind and id. */
    private static Stream<String> changes(Stream<String> lines) {
        return lines.filter(line -> line.startsWith("data:"))
                .map(line -> JsonMapper.shared().readTree(line.substring("data:".length())))
                .flatMap(batch -> batch.path("changes").valueStream())
                .map(change -> change.path("kind").asString() + " "
                        + change.path("row").path("id").asString(""));
    }
}
