package io.rowcast.benchmarks.capture;

import io.debezium.connector.postgresql.PostgresConnector;
import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import java.net.URI;
import java.util.Properties;
import java.util.function.LongConsumer;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.MemoryOffsetBackingStore;

/** Debezium's embedded engine as it comes, with a consumer that only notes each row's id. */
final class StockDebezium {

    private StockDebezium() {}

    static AutoCloseable start(String url, LongConsumer ids) {
        DebeziumEngine<?> engine = DebeziumEngine.create(Connect.class)
                .using(properties(URI.create(url.substring("jdbc:".length()))))
                .notifying((events, committer) -> {
                    for (ChangeEvent<SourceRecord, SourceRecord> event : events) {
                        ids.accept(((Struct) event.value().key()).getInt64("id"));
                    }
                    if (!events.isEmpty()) {
                        committer.markProcessed(events.get(events.size() - 1));
                    }
                    committer.markBatchFinished();
                })
                .build();
        new Thread(engine, "debezium").start();
        return engine;
    }

    private static Properties properties(URI database) {
        Properties properties = new Properties();
        properties.setProperty("name", Applications.SOURCE);
        properties.setProperty("topic.prefix", Applications.SOURCE);
        properties.setProperty("connector.class", PostgresConnector.class.getName());
        properties.setProperty("offset.storage", MemoryOffsetBackingStore.class.getName());
        properties.setProperty("database.hostname", database.getHost());
        properties.setProperty("database.port", String.valueOf(database.getPort()));
        properties.setProperty("database.dbname", database.getPath().substring(1));
        properties.setProperty("database.user", "postgres");
        properties.setProperty("plugin.name", "pgoutput");
        properties.setProperty("publication.autocreate.mode", "filtered");
        properties.setProperty("table.include.list", "public.orders");
        properties.setProperty("snapshot.mode", "no_data");
        // The default of 500 ms would count against it at each end of a backlog.
        properties.setProperty("poll.interval.ms", "10");
        // Rowcast turns them off too.
        properties.setProperty("statistics.metrics.enabled", "false");
        return properties;
    }
}
