package io.rowcast.manual.shop;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import io.rowcast.manual.Page;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.core.env.Environment;

/** The shop's streams, as the user ann gets them. */
interface HttpExamples {

    HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @ParameterizedTest
    @CsvSource({"/desks/7/tickets?sort=title, title, Printer", "/rowcast/live/open-orders?region=eu, id, 2"})
    default void aStreamBeginsWithItsRows(String path, String column, String value, @Autowired Environment shop)
            throws Exception {
        List<Object> values = JsonPath.read(firstEvent(path, shop), "$.changes[*].row." + column);

        assertThat(values).map(String::valueOf).containsExactly(value);
    }

    @Test
    default void aNamedQueryMayHaveWindows(@Autowired Environment shop) throws Exception {
        assertThat(firstEvent("/rowcast/live/sales", shop)).contains("\"window_start\":\"2025-06-01T12:00:00Z\"");
    }

    @Test
    default void everyBodyMakesASubscription(@Autowired Environment shop) throws Exception {
        List<String> bodies = Page.texts("docs/http.md", "json").stream()
                .flatMap(String::lines)
                .filter(line -> line.startsWith("{\"query\"") || line.startsWith("{\"sql\""))
                .toList();
        assertThat(bodies).isNotEmpty();

        for (String body : bodies) {
            HttpRequest post = request("/rowcast/subscriptions", shop)
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString(body))
                    .build();
            HttpResponse<String> made = CLIENT.send(post, HttpResponse.BodyHandlers.ofString());
            assertThat(made.statusCode()).as("%s: %s", body, made.body()).isEqualTo(201);

            String id = JsonPath.read(made.body(), "$.id");
            HttpRequest delete =
                    request("/rowcast/subscriptions/" + id, shop).DELETE().build();
            assertThat(CLIENT.send(delete, HttpResponse.BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(204);
        }
    }

    /** Up to the end of the snapshot, which these small ones reach in one event. */
    private static String firstEvent(String path, Environment shop) throws Exception {
        HttpResponse<Stream<String>> response =
                CLIENT.send(request(path, shop).build(), HttpResponse.BodyHandlers.ofLines());
        try (Stream<String> lines = response.body()) {
            assertThat(response.statusCode()).isEqualTo(200);
            return CompletableFuture.supplyAsync(() -> lines.filter(line -> line.contains("\"complete\":true"))
                            .findFirst())
                    .get(ShopExamplesTest.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .orElseThrow()
                    .substring("data:".length());
        }
    }

    private static HttpRequest.Builder request(String path, Environment shop) {
        String login = Base64.getEncoder().encodeToString("ann:secret".getBytes(StandardCharsets.UTF_8));
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + shop.getProperty("local.server.port") + path))
                .header("Authorization", "Basic " + login)
                .timeout(ShopExamplesTest.PATIENCE);
    }
}
