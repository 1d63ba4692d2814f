package io.rowcast.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.throwaway.ThrowawayPostgres;
import io.rowcast.throwaway.common.ReservedPort;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The packaged server, with no other configuration than what the chart gives a pod. */
@Timeout(300)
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

    @Test
    void theServerAnswersItsProbesItsServiceAndItsMonitorAndStopsCleanly(@TempDir Path folder) throws Exception {
        ThrowawayPostgres postgres = ThrowawayPostgres.shared();
        String database = postgres.createDatabase();
        postgres.execute(database, "create table orders (id int primary key, region text, note text, total int)");
        try (ReservedPort http = new ReservedPort();
                ReservedPort management = new ReservedPort()) {
            RenderedPod pod =
                    new RenderedPod(new Chart(folder, VALUES.formatted(http.number(), management.number())).render());
            Map<String, String> environment = pod.start(folder, Map.of("shop-database/url", postgres.url(database)));
            Path home = Files.createDirectory(folder.resolve("home"));

            try (ServerProcess server = new ServerProcess(home, "", environment)) {
                for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
                    JsonNode request = pod.container().get(probe).get("httpGet");
                    HttpResponse<String> answer = server.getFrom(
                            pod.port(request.get("port")), request.get("path").asString());
                    assertThat(answer.statusCode()).as(probe).isEqualTo(200);
                    assertThat(answer.body()).contains("\"status\":\"UP\"");
                }

                int served = pod.port(pod.manifest("Service", "shop-rowcast").at("/spec/ports/0/targetPort"));
                JsonNode scrape = pod.manifest("ServiceMonitor", "shop-rowcast").at("/spec/endpoints/0");
                String metrics = scrape.get("path").asString();
                JsonNode scraped = RenderedPod.named(
                        pod.manifest("Service", "shop-rowcast-metrics").at("/spec/ports"),
                        scrape.get("port").asString());
                assertThat(server.getFrom(pod.port(scraped.get("targetPort")), metrics)
                                .body())
                        .contains("rowcast_windows_late");
                assertThat(server.getFrom(served, metrics).statusCode()).isEqualTo(404);
                assertThat(server.log()).contains("Tomcat started on port " + served);

                try (Stream<String> lines = server.get(
                                "/rowcast/live/open-orders?region=eu", HttpResponse.BodyHandlers.ofLines())
                        .body()) {
                    Iterator<String> events =
                            lines.filter(line -> line.startsWith("data:")).iterator();
                    assertThat(events.next()).contains("RESET");
                    postgres.execute(
                            database, "insert into orders values (1, 'eu', '{{ .Values }}: #1'), (2, 'eu', '')");
                    assertThat(events.next()).contains("{\"id\":2}").doesNotContain("{\"id\":1}");

                    server.terminate();
                    assertThat(server.awaitExit()).isEqualTo(143);
                }
                assertThat(server.log()).contains("Graceful shutdown complete").doesNotContain("ERROR", "ANTLR");
            }
            try (Stream<Path> files = Files.list(home)) {
                assertThat(files.map(file -> file.getFileName().toString()))
                        .as("the working directory, which a pod cannot write")
                        .containsExactlyInAnyOrder("application.yml", "server.log");
            }
        }
    }
}
