package io.rowcast.benchmarks.streams;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import tools.jackson.databind.JsonNode;

/** Opens and closes streams on the server, a hundred at a time. */
final class Clients {

    private static final int AT_ONCE = 100;
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final int port;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .executor(Executors.newFixedThreadPool(2, task -> {
                Thread thread = new Thread(task, "client");
                thread.setDaemon(true);
                return thread;
            }))
            .build();

    Clients(int port) {
        this.port = port;
    }

    /** The tier that the server gives a query. */
    String tierOf(StreamQuery query) throws IOException, InterruptedException {
        String body = "{\"query\": \"" + query.route() + "\", \"params\": {\"n\": 0}, \"snapshot\": false}";
        HttpRequest create = request("/rowcast/subscriptions")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        JsonNode created = FoldedStream.JSON.readTree(
                http.send(create, BodyHandlers.ofString()).body());
        if (!created.has("id")) {
            throw new IllegalStateException("The server refuses " + query + ": " + created);
        }
        delete(List.of(created.path("id").asString()));
        return created.path("tier").asString();
    }

    /** Returns when each has its snapshot. */
    @SuppressWarnings("FutureReturnValueIgnored") // The stream is told how its request ends.
    List<FoldedStream> follow(int count, LongConsumer delays) {
        List<FoldedStream> streams = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            if (i >= AT_ONCE) {
                await(streams.get(i - AT_ONCE).started());
            }
            FoldedStream stream = new FoldedStream(delays);
            streams.add(stream);
            http.sendAsync(request(StreamQuery.ofStream(i).path()).build(), BodyHandlers.fromLineSubscriber(stream))
                    .whenComplete((answer, failure) -> stream.fail("its request ended: " + failure));
        }
        streams.forEach(stream -> await(stream.started()));
        return streams;
    }

    /** Returns when each has been sent the start of a snapshot, the rest of which it will never read. */
    List<Socket> stall(int count) throws IOException {
        String path = new StreamQuery.Bound(StreamQuery.ARCHIVE, Integer.MIN_VALUE).path();
        List<Socket> sockets = new ArrayList<>();
        for (int i = 0; i < count + AT_ONCE; i++) {
            if (i >= AT_ONCE) {
                String start =
                        new String(sockets.get(i - AT_ONCE).getInputStream().readNBytes(1024), US_ASCII);
                if (!start.contains("\"RESET\"")) {
                    throw new IllegalStateException("A stream that was to stall began with " + start);
                }
            }
            if (i < count) {
                Socket socket = new Socket();
                sockets.add(socket);
                socket.setReceiveBufferSize(4096);
                socket.setSoTimeout((int) PATIENCE.toMillis());
                socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
                socket.getOutputStream()
                        .write(("GET " + path + " HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n").getBytes(US_ASCII));
            }
        }
        return sockets;
    }

    void delete(List<String> subscriptions) {
        List<CompletableFuture<Void>> answers = new ArrayList<>();
        for (String id : subscriptions) {
            if (answers.size() >= AT_ONCE) {
                await(answers.get(answers.size() - AT_ONCE));
            }
            HttpRequest delete =
                    request("/rowcast/subscriptions/" + id).DELETE().build();
            answers.add(http.sendAsync(delete, BodyHandlers.discarding()).thenAccept(answer -> {
                if (answer.statusCode() != 204) {
                    throw new IllegalStateException("Deleting a subscription gave " + answer.statusCode());
                }
            }));
        }
        answers.forEach(Clients::await);
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(PATIENCE);
    }

    private static void await(CompletableFuture<Void> future) {
        future.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    }
}
