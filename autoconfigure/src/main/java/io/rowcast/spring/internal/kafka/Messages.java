package io.rowcast.spring.internal.kafka;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.engine.Column;
import io.rowcast.engine.StoredBatch;
import io.rowcast.engine.Table;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** Makes the messages that stand for one subscription's changes. One thread at a time. */
final class Messages {

    private final String subscription;
    private final String topic;
    private final List<Table> tables;
    private final TopicOptions options;

    private List<Object> layout = List.of();
    private @Nullable Envelope envelope;

    Messages(String subscription, String topic, List<Table> tables, TopicOptions options) {
        this.subscription = subscription;
        this.topic = topic;
        this.tables = tables;
        this.options = options;
    }

    /** A batch's changes from an index on, with the keys and in the order that they are sent with. */
    Outgoing outgoing(StoredBatch batch, int from) {
        int size = batch.changes().size();
        List<Change<Row>> changes = batch.changes().subList(Math.min(from, size), size);
        if (options.key().isEmpty() || changes.stream().allMatch(change -> change.kind() == Change.Kind.RESET)) {
            return new Outgoing(batch, changes, envelopeOf(batch.columns(), batch.keyColumns()));
        }
        ChosenKey key = new ChosenKey(options.key(), batch.columns());
        return new Outgoing(batch, key.applyTo(changes), envelopeOf(batch.columns(), key.columns()));
    }

    /** The backlog of an edited query has other columns than what follows it. */
    private Envelope envelopeOf(List<Column> columns, List<Column> key) {
        List<Object> described = List.of(describe(columns), describe(key));
        if (envelope == null || !described.equals(layout)) {
            layout = described;
            envelope = switch (options.format()) {
                case ROWCAST -> new RowcastEnvelope(columns);
                case DEBEZIUM -> new DebeziumEnvelope(options.debezium(), subscription, tables, columns, key);
            };
        }
        return envelope;
    }

    /** @param partitions counts the topic's partitions, for a RESET */
    List<ProducerRecord<byte[], byte[]>> of(Outgoing outgoing, int index, IntSupplier partitions) {
        StoredBatch batch = outgoing.batch();
        Envelope form = outgoing.envelope();
        Change<Row> change = outgoing.changes().get(index);
        boolean reset = change.kind() == Change.Kind.RESET;
        if (reset && !form.shows(batch, change)) {
            return List.of();
        }
        byte[] key = form.key(change);
        byte[] value = form.value(batch, change);
        List<Header> headers = headers(change.id(), outgoing, index);
        if (reset) {
            return IntStream.range(0, partitions.getAsInt())
                    .mapToObj(partition -> new ProducerRecord<>(topic, partition, key, value, headers))
                    .toList();
        }
        ProducerRecord<byte[], byte[]> message = new ProducerRecord<>(topic, null, key, value, headers);
        // An expired window is over, not undone: its last value is to stay.
        if (!options.tombstones() || change.kind() != Change.Kind.DELETED || change.cause() == Change.Cause.EXPIRED) {
            return List.of(message);
        }
        List<Header> ofTombstone = headers(change.id() + "/tombstone", outgoing, index);
        return List.of(message, new ProducerRecord<>(topic, null, key, null, ofTombstone));
    }

    private static List<Object> describe(List<Column> columns) {
        return columns.stream()
                .<Object>map(column -> List.of(column.name(), column.type(), column.modifiers()))
                .toList();
    }

    private List<Header> headers(String id, Outgoing outgoing, int index) {
        StoredBatch batch = outgoing.batch();
        boolean complete = batch.complete() && index == outgoing.changes().size() - 1;
        List<Header> headers = new ArrayList<>();
        headers.add(header("rowcast_id", id));
        headers.add(header("rowcast_subscription", subscription));
        headers.add(header("rowcast_sequence", Long.toString(batch.sequence())));
        headers.add(header("rowcast_position", batch.position()));
        headers.add(header("rowcast_complete", Boolean.toString(complete)));
        options.headers().forEach((name, value) -> headers.add(header(name, value)));
        return headers;
    }

    private static Header header(String name, String value) {
        return new RecordHeader(name, value.getBytes(StandardCharsets.UTF_8));
    }

    record Outgoing(StoredBatch batch, List<Change<Row>> changes, Envelope envelope) {}
}
