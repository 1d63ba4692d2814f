package io.rowcast.spring.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads an event stream as a browser does. Every wait fails the test if it takes too long. */
final class Events implements Flow.Subscriber<String>, AutoCloseable {

    record Event(@Nullable String name, String id, String data) {

        JsonNode json() {
            return Client.json(data);
        }

        long sequence() {
            return json().get("sequence").longValue();
        }

        String subscription() {
            return json().get("subscription").stringValue();
        }

        /** Such as {@code RESET} and {@code INSERTED 2}, by the key's {@code id}. */
        List<String> changes() {
            assertThat(name).as(data).isNull();
            return json().get("changes")
                    .valueStream()
                    .map(change -> (change.get("kind").asString() + " "
                                    + change.at("/key/id").asString(""))
                            .strip())
                    .toList();
        }
    }

    private final CompletableFuture<HttpResponse.ResponseInfo> head = new CompletableFuture<>();
    private final CompletableFuture<Flow.Subscription> body = new CompletableFuture<>();

    /** Empty for the end. */
    private final BlockingQueue<Optional<String>> lines = new LinkedBlockingQueue<>();

    private String lastId = "";

    Events(HttpRequest.Builder request) {
        Client.HTTP
                .sendAsync(request.build(), info -> {
                    head.complete(info);
                    return HttpResponse.BodySubscribers.fromLineSubscriber(this);
                })
                .whenComplete((answer, failure) -> {
                    if (failure != null) {
                        head.completeExceptionally(failure);
                    }
                });
    }

    int status() {
        return head.join().statusCode();
    }

    HttpHeaders headers() {
        return head.join().headers();
    }

    String lastId() {
        return lastId;
    }

    Event next() {
        String name = null;
        List<String> data = new ArrayList<>();
        long deadline = deadline();
        while (true) {
            String line = line(deadline).orElseThrow(() -> new AssertionError("The stream has ended"));
            if (line.isEmpty() && !data.isEmpty()) {
                return new Event(name, lastId, String.join("\n", data));
            } else if (line.startsWith("event: ")) {
                name = line.substring(7);
            } else if (line.startsWith("data: ")) {
                data.add(line.substring(6));
            } else {
                assertThat(line).matches("|:|id: .+");
            }
        }
    }

    /** The events up to the next complete batch. */
    List<Event> transaction() {
        List<Event> events = new ArrayList<>();
        do {
            events.add(next());
        } while (!events.get(events.size() - 1).json().path("complete").asBoolean(false));
        return events;
    }

    List<String> changes() {
        return transaction().stream().flatMap(event -> event.changes().stream()).toList();
    }

    /** The rows that the next transaction or snapshot gives. */
    List<JsonNode> rows() {
        return transaction().stream()
                .flatMap(event -> event.json().get("changes").valueStream())
                .map(change -> change.get("row"))
                .filter(row -> !row.isNull())
                .toList();
    }

    /** The next line that is not blank. */
    String nextLine() {
        String line = line(deadline()).orElseThrow();
        return line.isEmpty() ? nextLine() : line;
    }

    /** Waits for the end, and gives all that came before it but heartbeats. */
    String rest() {
        StringBuilder text = new StringBuilder();
        long deadline = deadline();
        for (Optional<String> line = line(deadline); line.isPresent(); line = line(deadline)) {
            text.append(line.get().equals(":") ? "" : line.get());
        }
        return text.toString();
    }

    @Override
    public void close() {
        body.join().cancel();
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        body.complete(subscription);
        subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(String line) {
        lines.add(Optional.of(line));
    }

    @Override
    public void onError(Throwable failure) {
        lines.add(Optional.empty());
    }

    @Override
    public void onComplete() {
        lines.add(Optional.empty());
    }

    private static long deadline() {
        return System.nanoTime() + WebApplication.PATIENCE.toNanos();
    }

    private Optional<String> line(long deadline) {
        try {
            Optional<String> line = Objects.requireNonNull(
                    lines.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS), "Nothing came in time");
            line.filter(text -> text.startsWith("id: ")).ifPresent(text -> lastId = text.substring(4));
            return line;
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
