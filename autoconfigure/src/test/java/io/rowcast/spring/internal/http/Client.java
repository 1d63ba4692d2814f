package io.rowcast.spring.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Makes requests as one user, or as nobody. */
record Client(int port, @Nullable String name, @Nullable String token) {

    static final String SUBSCRIPTIONS = "/rowcast/subscriptions";
    static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    /** One who logs in with a password. */
    Client(int port, @Nullable String name) {
        this(port, name, null);
    }

    static JsonNode json(String text) {
        return JsonMapper.shared().readTree(text);
    }

    static String eventsOf(String id) {
        return SUBSCRIPTIONS + "/" + id + "/events";
    }

    static void assertProblem(HttpResponse<String> answer, int status, String... words) {
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(status);
        assertThat(answer.headers().firstValue("Content-Type").orElseThrow()).startsWith("application/problem+json");
        JsonNode problem = json(answer.body());
        assertThat(problem.get("status").intValue()).isEqualTo(status);
        assertThat(problem.get("detail").stringValue()).contains(words);
    }

    HttpRequest.Builder request(String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(WebApplication.PATIENCE);
        return name == null && token == null ? request : request.header("Authorization", authorization());
    }

    HttpResponse<String> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), BodyHandlers.ofString())
                .orTimeout(WebApplication.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    HttpResponse<String> post(String path, String body) {
        return send(request(path).header("Content-Type", "application/json").POST(BodyPublishers.ofString(body)));
    }

    HttpResponse<String> postSql(String sql, Object... binds) {
        return post(SUBSCRIPTIONS, JsonMapper.shared().writeValueAsString(Map.of("sql", sql, "binds", binds)));
    }

    HttpResponse<String> acknowledge(String id, long sequence) {
        return post(SUBSCRIPTIONS + "/" + id + "/ack", "{\"sequence\": " + sequence + "}");
    }

    HttpResponse<String> delete(String id) {
        return send(request(SUBSCRIPTIONS + "/" + id).DELETE());
    }

    /** Asks for a stream as a browser does, where the answer is to be a problem. */
    HttpResponse<String> refused(String path) {
        return send(request(path).header("Accept", "text/event-stream"));
    }

    /** Returns the id. */
    String subscribe(String body) {
        return idOf(post(SUBSCRIPTIONS, body));
    }

    static String idOf(HttpResponse<String> created) {
        assertThat(created.statusCode()).as(created.body()).isEqualTo(201);
        return json(created.body()).get("id").stringValue();
    }

    Events follow(String path) {
        return follow(path, null);
    }

    Events follow(String path, @Nullable String lastEventId) {
        Events events = tryToFollow(path, lastEventId);
        assertThat(events.status()).as(events::rest).isEqualTo(200);
        return events;
    }

    Events tryToFollow(String path, @Nullable String lastEventId) {
        HttpRequest.Builder request = request(path).header("Accept", "text/event-stream");
        return new Events(lastEventId == null ? request : request.header("Last-Event-ID", lastEventId));
    }

    /** Sends the request for a stream and reads nothing, through a small window. */
    Socket stall(String path) throws IOException {
        Socket socket = new Socket();
        socket.setReceiveBufferSize(4096);
        socket.setSoTimeout((int) WebApplication.PATIENCE.toMillis());
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        String request = "GET " + path + " HTTP/1.0\r\nAuthorization: " + authorization() + "\r\n\r\n";
        socket.getOutputStream().write(request.getBytes(UTF_8));
        return socket;
    }

    private String authorization() {
        return token != null
                ? "Bearer " + token
                : "Basic " + Base64.getEncoder().encodeToString((name + ":secret").getBytes(UTF_8));
    }
}
