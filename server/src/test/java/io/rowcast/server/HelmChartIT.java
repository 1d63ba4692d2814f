package io.rowcast.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowcast.throwaway.ThrowawayPostgres;
import io.rowcast.throwaway.common.ReservedPort;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The packaged server, with no other configuration than what the chart gives a pod. */
@Timeout(480)
class HelmChartIT {

    private static final String VALUES = """
            ports: {http: %d, management: %d}
            serviceMonitor: {enabled: true}
            secretEnv:
              SPRING_DATASOURCE_URL: {name: shop-database, key: url}
            env:
              MANAGEMENT_SERVER_ADDRESS: 127.0.0.1
            config:
              rowcast:
                groups:
                  max-per-query: 20000000
                subscriptions:
                  large:
                    sql: select id from orders where total > ?
                    binds: [1000000]
                    on: [inserted]
                http:
                  allow-anonymous: true
                  queries:
                    open-orders: |
                      select id from orders
                      where region = :region and note <> '{{ .Values }}: #1'
            """;

    private static final String UPGRADE = """
              management.endpoints.web.exposure.include: health,prometheus,rowcast
              spring.security.oauth2.resourceserver.jwt.issuer-uri: %s
            """;

    private final ThrowawayPostgres postgres = ThrowawayPostgres.shared();
    private final String database = postgres.createDatabase();

    private int lastId;

    @TempDir
    private Path folder;

    @Test
    void aPodServesAndAnUpgradedOneIsReadyBeforeItStops() throws Exception {
        postgres.execute(database, "create table orders (id int primary key, region text, note text, total int)");
        try (KeyServer issuer = new KeyServer();
                Pod old = new Pod("old", "")) {
            old.assertProbesPass();
            old.assertOnlyTheMonitorGetsMetrics();
            old.assertStreamsAWrite();

            try (Pod upgraded = new Pod("new", UPGRADE.formatted(issuer.uri()))) {
                upgraded.assertProbesPass();
                upgraded.assertOnlyTheMonitorGetsMetrics();
                assertThat(upgraded.server
                                .getFrom(upgraded.management.number(), "/actuator/rowcast")
                                .statusCode())
                        .isEqualTo(401);
                upgraded.assertStreamsAWrite();

                old.assertStopsCleanly();
                // Taking over may end a stream, and a client then connects again.
                await().atMost(ServerProcess.PATIENCE).ignoreExceptions().untilAsserted(upgraded::assertStreamsAWrite);
                upgraded.assertProbesPass();
            }
        }
    }

    private final class Pod implements AutoCloseable {
        private final ReservedPort http = new ReservedPort();
        private final ReservedPort management = new ReservedPort();
        private final RenderedPod rendered;
        private final Path home;
        private final ServerProcess server;

        Pod(String name, String moreConfig) throws Exception {
            home = Files.createDirectories(folder.resolve(name).resolve("home"));
            Path root = home.getParent();
            rendered = new RenderedPod(
                    new Chart(root, VALUES.formatted(http.number(), management.number()) + moreConfig).render());
            server = new ServerProcess(
                    home, "", rendered.start(root, Map.of("shop-database/url", postgres.url(database))));
        }

        void assertProbesPass() {
            for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
                JsonNode request = rendered.container().get(probe).get("httpGet");
                await().atMost(ServerProcess.PATIENCE).untilAsserted(() -> {
                    HttpResponse<String> answer = server.getFrom(
                            rendered.port(request.get("port")),
                            request.get("path").asString());
                    assertThat(answer.statusCode()).as(probe).isEqualTo(200);
                    assertThat(answer.body()).contains("\"status\":\"UP\"");
                });
            }
        }

        void assertOnlyTheMonitorGetsMetrics() throws Exception {
            JsonNode scrape =
                    rendered.manifest("ServiceMonitor", "shop-rowcast").at("/spec/endpoints/0");
            JsonNode scraped = RenderedPod.named(
                    rendered.manifest("Service", "shop-rowcast-metrics").at("/spec/ports"),
                    scrape.get("port").asString());
            JsonNode served = rendered.manifest("Service", "shop-rowcast").at("/spec/ports/0");
            String path = scrape.get("path").asString();

            assertThat(server.getFrom(rendered.port(scraped.get("targetPort")), path)
                            .body())
                    .contains("rowcast_windows_late");
            assertThat(server.getFrom(rendered.port(served.get("targetPort")), path)
                            .statusCode())
                    .isEqualTo(404);
        }

        void assertStreamsAWrite() throws Exception {
            HttpResponse<Stream<String>> answer =
                    server.get("/rowcast/live/open-orders?region=eu", HttpResponse.BodyHandlers.ofLines());
            try (Stream<String> lines = answer.body()) {
                assertThat(answer.statusCode()).isEqualTo(200);
                int id = ++lastId;
                postgres.execute(
                        database,
                        "insert into orders values (%d, 'eu', ''), (%d, 'eu', '{{ .Values }}: #1')".formatted(id, -id));
                assertThat(lines.filter(line -> line.contains("{\"id\":" + id + "}"))
                                .findFirst())
                        .hasValueSatisfying(event -> assertThat(event).doesNotContain("{\"id\":-"));
            }
        }

        void assertStopsCleanly() throws Exception {
            server.terminate();
            assertThat(server.awaitExit()).isEqualTo(143);
            assertThat(server.log()).contains("Graceful shutdown complete").doesNotContain("ERROR", "ANTLR");
            try (Stream<Path> files = Files.list(home)) {
                assertThat(files.map(file -> file.getFileName().toString()))
                        .as("the working directory, which a pod cannot write")
                        .containsExactlyInAnyOrder("application.yml", "server.log");
            }
        }

        @Override
        public void close() throws IOException {
            server.close();
            http.close();
            management.close();
        }
    }
}
