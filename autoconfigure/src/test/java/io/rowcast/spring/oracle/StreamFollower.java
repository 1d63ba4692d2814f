package io.rowcast.spring.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Follows an event stream. It folds what has come whenever it is asked, so one thread must make all calls. */
final class StreamFollower implements CallerFollower {
    private final Wire wire;
    private final Asked asked;
    /** Null for a stream of {@code /live}. */
    private final @Nullable String subscription;

    private final Map<JsonNode, JsonNode> held = new HashMap<>();
    private Wire.Answer stream;
    private int folded;
    private String lastEventId = "";
    private long sequence;
    private boolean complete;

    StreamFollower(Wire wire, Asked asked, boolean live) throws IOException {
        this.wire = wire;
        this.asked = asked;
        this.subscription = live && !asked.durable() ? null : post();
        this.stream = open();
    }

    String path() {
        return subscription == null ? "/live/" + asked.query() + "?least=" + asked.least() : subscription + "/events";
    }

    String lastEventId() {
        fold();
        return lastEventId;
    }

    @Override
    public void reconnect() throws IOException {
        stream.hangUp();
        fold();
        stream = open();
        folded = 0;
    }

    @Override
    public int assertEqualsTheDatabase() throws IOException, SQLException {
        List<String> expected = asked.witness().answer(asked.query(), asked.least()).stream()
                .map(row -> row.stream().map(StreamFollower::print).toList().toString())
                .toList();
        Patience.untilAsserted(() -> {
            fold();
            assertThat(complete).as(asked + " has had a complete batch").isTrue();
            assertThat(held.values().stream()
                            .map(row -> row.valueStream()
                                    .map(cell -> cell.isNull() ? "null" : cell.asString())
                                    .toList()
                                    .toString()))
                    .as(asked.toString())
                    .containsExactlyInAnyOrderElementsOf(expected);
        });
        if (asked.durable()) {
            assertThat(wire.send("POST", subscription + "/ack", "{\"sequence\": " + sequence + "}")
                            .status())
                    .isEqualTo(204);
        }
        return expected.size();
    }

    @Override
    public void end() throws IOException {
        stream.hangUp();
        if (subscription != null) {
            assertThat(wire.send("DELETE", subscription, "").status()).isEqualTo(204);
        }
    }

    private String post() throws IOException {
        Wire.Answer created = wire.send(
                "POST",
                "/subscriptions",
                "{\"query\": \"%s\", \"params\": {\"least\": %d}%s}"
                        .formatted(
                                asked.query(),
                                asked.least(),
                                asked.durable() ? ", \"durable\": true, \"id\": \"" + asked.id() + "\"" : ""));
        assertThat(created.status()).as(created::text).isEqualTo(201);
        return "/subscriptions/" + created.json().get("id").asString();
    }

    private Wire.Answer open() throws IOException {
        Wire.Answer opened = wire.follow(path(), lastEventId);
        assertThat(opened.status()).as(opened::text).isEqualTo(200);
        return opened;
    }

    private void fold() {
        String events = stream.body();
        for (int end; (end = events.indexOf("\n\n", folded)) >= 0; folded = end + 2) {
            for (String line : events.substring(folded, end).split("\n")) {
                require(!line.startsWith("event:"), events.substring(folded, end));
                if (line.startsWith("id: ")) {
                    lastEventId = line.substring("id: ".length());
                } else if (line.startsWith("data: ")) {
                    apply(JsonMapper.shared().readTree(line.substring("data: ".length())));
                }
            }
        }
    }

    private void apply(JsonNode batch) {
        boolean startsAfresh = batch.at("/changes/0/kind").asString().equals("RESET");
        require(startsAfresh || batch.get("sequence").asLong() == sequence + 1, batch + " after " + sequence);
        sequence = batch.get("sequence").asLong();
        complete = batch.get("complete").asBoolean();
        for (JsonNode change : batch.get("changes")) {
            JsonNode key = change.get("key");
            JsonNode row = change.get("row");
            switch (change.get("kind").asString()) {
                case "RESET" -> held.clear();
                case "INSERTED" ->
                    require(held.put(key, row) == null && change.get("previous").isNull(), change);
                case "DELETED" ->
                    require(
                            row.equals(held.remove(key))
                                    && change.get("previous").isNull(),
                            change);
                default -> require(change.get("previous").equals(held.put(key, row)), change);
            }
        }
    }

    /** No assertion, since waiting would not mend it. */
    private void require(boolean fits, Object sent) {
        if (!fits) {
            throw new IllegalStateException(asked + " cannot take " + sent);
        }
    }

    private static String print(@Nullable Object cell) {
        return cell instanceof LocalDateTime time
                ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time)
                : String.valueOf(cell);
    }
}
