package io.rowcast.spring.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.spring.internal.capture.TestDatabase;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** Holds what the victim has delivered to what the database has. */
final class Verdict {

    private static final String PAID = "select id from orders where status <> 'NEW' and id > 0";
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private final TestDatabase database;

    Verdict(TestDatabase database) {
        this.database = database;
    }

    static String header(ConsumerRecord<String, String> message, String name) {
        return new String(message.headers().lastHeader("rowcast_" + name).value(), StandardCharsets.UTF_8);
    }

    /** What holds at any time. */
    void nothingIsWrong() {
        assertThat(database.query("select text from violation limit 10"))
                .as("batches that broke the contract")
                .isEmpty();
        assertThat(database.query("select order_id from shipment except all (" + PAID + ")"))
                .as("orders that were shipped twice, or without being paid")
                .isEmpty();
        assertThat(database.query("select id from heard group by id having count(distinct (kind, content)) > 1"))
                .as("changes that came again with other content")
                .isEmpty();
        assertThat(database.query("select order_id from heard where kind <> 'UPDATED' group by order_id, kind"
                        + " having count(distinct id) > 1 or order_id is null"))
                .as("orders that entered or left under two ids, and null for a RESET")
                .isEmpty();
    }

    /** What holds once the writers have stopped and the victim has caught up. */
    void nothingIsMissing() {
        assertThat(database.query(PAID + " except select order_id from shipment"))
                .as("paid orders without a shipment")
                .isEmpty();
        Results.FOLDED.forEach((id, sql) ->
                assertEqual(id, database.query("select cells from folded where subscription = '" + id + "'"), sql));
        assertThat(database.query("select subscription from progress where not complete"))
                .as("results that end amid a transaction")
                .isEmpty();
        // Without repeats: an instance that was paused amid a call finishes it after its successor's later ones.
        assertEqual(
                "audit", database.query("""
                        select split_part(content, ' ', 2) from (
                            select distinct on (order_id) *
                            from (select distinct on (id) * from heard order by id, arrival) first_time
                            where order_id > 0 order by order_id, arrival desc
                        ) latest where kind <> 'DELETED'"""), "select id, region, total from orders where status = 'PAID' and id > 0");
        assertThat(database.query("""
                        with arrived as (select order_id, id, min(arrival) as first, max(arrival) as last from heard group by 1, 2)
                        select late.id from arrived late join arrived later using (order_id)
                        join heard again on again.arrival = late.last join heard other on other.arrival = later.last
                        where late.first < later.first and late.last > later.last and again.process = other.process"""))
                .as("repeats that a claimant made after its own later change, and left as the last word")
                .isEmpty();
        assertThat(database.query(PAID + " except select order_id from heard where kind = 'INSERTED'"))
                .as("paid orders that the audit did not hear of")
                .isEmpty();
    }

    /** Between two RESETs, an instance has been told of every order that was paid. */
    void noticesHaveNoHoles() {
        assertThat(database.query(PAID + " except select order_id from noticed where life = 'all'"))
                .as("paid orders without a position")
                .isEmpty();
        assertThat(database.query("""
                        select stretch.life || ' missed ' || paid.order_id from noticed paid, (
                            select life, from_reset, min(position), max(position) from noticed group by 1, 2) stretch
                        where paid.life = 'all' and paid.position > min and paid.position < max and not exists (
                            select from noticed own
                            where (own.life, own.from_reset, own.order_id) = (stretch.life, stretch.from_reset, paid.order_id))
                        limit 10"""))
                .as("changes that an instance has lost without a RESET")
                .isEmpty();
    }

    /** As a consumer sees it that takes each key's latest message. */
    void topicIsCurrent(List<ConsumerRecord<String, String>> messages) {
        Map<String, String> rows = new HashMap<>();
        for (ConsumerRecord<String, String> message : messages) {
            JsonNode change = JSON.readTree(message.value());
            rows.put(message.key(), change.get("kind").asString().equals("DELETED") ? null : cells(change, "row"));
        }
        assertEqual("topic", rows.values().stream().filter(Objects::nonNull).toList(), Results.ROWS);
    }

    /**
     * As a consumer sees it that skips the ids that it knows.
     *
     * @return how many it skipped
     */
    int topicIsStrict(List<ConsumerRecord<String, String>> messages, int partitions) {
        Map<String, String> contents = new HashMap<>();
        Map<String, String> rows = new HashMap<>();
        Map<Integer, Long> reached = new HashMap<>();
        Set<Long> sequences = new HashSet<>();
        for (ConsumerRecord<String, String> message : messages) {
            long sequence = Long.parseLong(header(message, "sequence"));
            String content = sequence + " " + header(message, "position") + " " + message.key() + message.value();
            String known = contents.putIfAbsent(message.partition() + " " + header(message, "id"), content);
            if (known != null) {
                assertThat(content).as("a message that came again").isEqualTo(known);
                continue;
            }
            sequences.add(sequence);
            Long before = reached.put(message.partition(), sequence);
            JsonNode change = JSON.readTree(message.value());
            String kind = change.get("kind").asString();
            assertThat(kind.equals("RESET")).as("RESET comes first: " + content).isEqualTo(before == null);
            if (before != null) {
                assertThat(sequence).as(content).isGreaterThanOrEqualTo(before);
                boolean deleted = kind.equals("DELETED");
                String held = deleted ? rows.remove(message.key()) : rows.put(message.key(), cells(change, "row"));
                assertThat(held).as(content).isEqualTo(cells(change, deleted ? "row" : "previous"));
            }
        }
        assertThat(reached).hasSize(partitions);
        assertThat(Collections.max(sequences)).as("the last sequence").isEqualTo(sequences.size());
        assertEqual("topic", rows.values(), Results.ROWS);
        return messages.size() - contents.size();
    }

    void assertEqual(String id, Collection<String> delivered, String sql) {
        List<String> answer = Results.answer(database, sql);
        Set<String> missing = new HashSet<>(answer);
        Set<String> extra = new HashSet<>();
        delivered.stream().filter(row -> !missing.remove(row)).forEach(extra::add);
        assertThat(answer).as("the database's answer for " + id).isNotEmpty();
        assertThat(missing)
                .as("rows that " + id + " lacks, while it has " + extra)
                .isEmpty();
        assertThat(extra).as("rows that only " + id + " has").isEmpty();
    }

    private static @Nullable String cells(JsonNode change, String name) {
        JsonNode row = change.path(name);
        return row.isObject()
                ? Results.record(row.valueStream().map(cell -> cell.isNumber() ? cell.decimalValue() : cell.asString()))
                : null;
    }
}
