package io.rowcast.benchmarks.streams;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** Applies the lines of one event stream to its rows, and takes anything that does not fit them as a fault. */
final class FoldedStream implements Flow.Subscriber<String> {

    static final JsonMapper JSON = JsonMapper.builder()
            .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private final LongConsumer delays;
    private final CompletableFuture<Void> started = new CompletableFuture<>();
    private final Map<JsonNode, JsonNode> rows = new HashMap<>();
    private String subscription = "";
    private long sequence;
    private boolean complete;
    private @Nullable String fault;

    /** The consumer gets the microseconds since each written row was written. */
    FoldedStream(LongConsumer delays) {
        this.delays = delays;
    }

    /** Completes with the snapshot, or with a fault. */
    CompletableFuture<Void> started() {
        return started;
    }

    synchronized String subscription() {
        return subscription;
    }

    synchronized long batches() {
        return sequence;
    }

    synchronized boolean hasFault() {
        return fault != null;
    }

    /** Why it does not hold just these rows; null if it does. */
    synchronized @Nullable String differenceFrom(List<JsonNode> expected) {
        if (fault != null) {
            return fault;
        }
        Collection<JsonNode> held = rows.values();
        // Every row has its id, so no two are equal.
        boolean same = complete && held.size() == expected.size() && held.containsAll(expected);
        return same
                ? null
                : "it holds " + without(held, expected) + " where the database has " + without(expected, held);
    }

    synchronized void fail(String reason) {
        fault = fault == null ? reason : fault;
        started.complete(null);
    }

    @Override
    public void onSubscribe(Flow.Subscription lines) {
        lines.request(Long.MAX_VALUE);
    }

    @Override
    public synchronized void onNext(String line) {
        if (line.startsWith("data: ")) {
            apply(JSON.readTree(line.substring("data: ".length())));
        } else if (!line.isEmpty() && !line.startsWith(":") && !line.startsWith("id: ")) {
            fail("it got " + line);
        }
    }

    @Override
    public void onError(Throwable cause) {
        fail("it broke off: " + cause);
    }

    @Override
    public void onComplete() {
        fail("it ended");
    }

    private static List<JsonNode> without(Collection<JsonNode> rows, Collection<JsonNode> others) {
        return rows.stream().filter(row -> !others.contains(row)).toList();
    }

    private void apply(JsonNode batch) {
        if (batch.path("sequence").asLong(0) != ++sequence) {
            fail("batch " + sequence + " is " + batch);
        }
        subscription = batch.path("subscription").asString("");
        for (JsonNode change : batch.path("changes")) {
            if (!fits(change)) {
                fail("batch " + sequence + " has " + change + ", which does not fit the rows before it");
            }
            JsonNode written = change.path("row").path("written");
            boolean left = change.path("kind").asString().equals("DELETED");
            if (started.isDone() && !left && written.isNumber()) {
                delays.accept(Orders.nowMicros() - written.longValue());
            }
        }
        complete = batch.path("complete").asBoolean(false);
        if (complete) {
            started.complete(null);
        }
    }

    private boolean fits(JsonNode change) {
        JsonNode key = change.path("key");
        JsonNode row = change.path("row");
        return switch (change.path("kind").asString()) {
            // Nothing in this run calls for a second snapshot, which would hide what went wrong before it.
            case "RESET" -> sequence == 1 && rows.isEmpty();
            case "INSERTED" -> rows.put(key, row) == null;
            case "UPDATED" -> change.path("previous").equals(rows.put(key, row));
            case "DELETED" -> row.equals(rows.remove(key));
            default -> false;
        };
    }
}
