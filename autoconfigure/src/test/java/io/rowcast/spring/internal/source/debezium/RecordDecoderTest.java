package io.rowcast.spring.internal.source.debezium;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.engine.Catalog;
import io.rowcast.spring.internal.capture.RecordingSubscribers;
import io.rowcast.spring.internal.capture.RecordingSubscribers.Committed;
import io.rowcast.spring.internal.setup.TableState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

class RecordDecoderTest {

    private static final Schema ROW = SchemaBuilder.struct()
            .optional()
            .field("id", Schema.OPTIONAL_STRING_SCHEMA)
            .build();
    private static final Schema SOURCE = SchemaBuilder.struct()
            .field("schema", Schema.STRING_SCHEMA)
            .field("table", Schema.STRING_SCHEMA)
            .field("txId", Schema.INT64_SCHEMA)
            .field("lsn", Schema.INT64_SCHEMA)
            .build();
    private static final Schema ENVELOPE = SchemaBuilder.struct()
            .field("before", ROW)
            .field("after", ROW)
            .field("source", SOURCE)
            .field("op", Schema.STRING_SCHEMA)
            .build();
    private static final Schema BOUNDARY = SchemaBuilder.struct()
            .field("status", Schema.STRING_SCHEMA)
            .field("id", Schema.STRING_SCHEMA)
            .build();
    private static final Schema HEARTBEAT =
            SchemaBuilder.struct().field("ts_ms", Schema.INT64_SCHEMA).build();

    @Test
    void tombstonesAndHeartbeatsChangeNothingAndThePositionAdvances() throws Exception {
        Catalog catalog = Catalog.fromDdl("create table badge (id int primary key)");
        TableState state = new TableState(1, Map.of("id", "23"), Set.of("id"), List.of(), true, false, 1);
        WatchedTable badge = new WatchedTable(catalog.table("badge"), state, false, table -> Optional.of(state));
        RecordingSubscribers sink = new RecordingSubscribers();
        TransactionFeed feed = new TransactionFeed(sink, 0);
        RecordDecoder decoder = new RecordDecoder(List.of(badge), "unchanged", (position, id) -> true, feed.entrance());

        decoder.decode(record(BOUNDARY, new Struct(BOUNDARY).put("status", "BEGIN")));
        decoder.decode(change("d", "before", "1"));
        decoder.decode(record(ENVELOPE, null));
        decoder.decode(record(null, null));
        decoder.decode(record(HEARTBEAT, new Struct(HEARTBEAT).put("ts_ms", 0L)));
        decoder.decode(change("c", "after", "2"));
        decoder.decode(
                record(BOUNDARY, new Struct(BOUNDARY).put("status", "END").put("id", "3221225474:4322407368")));

        Committed transaction = sink.next();
        assertThat(transaction.results(catalog, "select * from badge")).containsExactly("DELETED [1]", "INSERTED [2]");
        assertThat(transaction.position()).isEqualTo("1/1A2B3C8");
        assertThat(transaction.id()).isEqualTo(3221225474L);
        assertThat(feed.released()).isZero();
        transaction.release().run();
        assertThat(feed.released()).isEqualTo(0x1_01A2_B3C8L);
    }

    private static SourceRecord change(String operation, String image, String id) {
        Struct source = new Struct(SOURCE)
                .put("schema", "public")
                .put("table", "badge")
                .put("txId", 2L)
                .put("lsn", 1L);
        return record(
                ENVELOPE,
                new Struct(ENVELOPE)
                        .put("op", operation)
                        .put("source", source)
                        .put(image, new Struct(ROW).put("id", id)));
    }

    private static SourceRecord record(Schema schema, Struct value) {
        return new SourceRecord(Map.of(), Map.of("lsn_commit", 0x1_01A2_B3C8L), "topic", schema, value);
    }
}
