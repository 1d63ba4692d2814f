package io.rowcast.spring.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowcast.engine.BatchWriter;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Query;
import io.rowcast.engine.Request;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.StoredBatch;
import io.rowcast.engine.StoredFormat;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Table;
import io.rowcast.engine.Transaction;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Makes one subscription's batches as the ledger would hand them over, from an engine without a database. */
final class Batches {

    private final SubscriptionEngine engine;
    private final StoredFormat format;
    private final Table table;
    private long sequence;

    Batches(String ddl, String table, String sql) {
        Catalog catalog = Catalog.fromDdl(ddl);
        this.engine = new SubscriptionEngine(catalog);
        this.format = new StoredFormat(catalog);
        this.table = catalog.table(table);
        engine.register(Request.of("test", Query.of(sql)).withId("sub"));
    }

    static String header(ConsumerRecord<?, ?> message, String name) {
        return new String(message.headers().lastHeader(name).value(), UTF_8);
    }

    Table table() {
        return table;
    }

    /** The one batch of a transaction. */
    StoredBatch commit(RowChange... changes) {
        BatchWriter writer = format.batchWriter();
        sequence++;
        Transaction transaction = Transaction.of("1/" + Long.toHexString(sequence), changes);
        writer.add(engine.dispatch(transaction).batches().get(0), sequence);
        return format.readBatches(writer.toBytes(), "sub").get(0);
    }
}
