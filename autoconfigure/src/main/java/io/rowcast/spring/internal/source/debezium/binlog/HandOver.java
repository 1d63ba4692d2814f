package io.rowcast.spring.internal.source.debezium.binlog;

import io.debezium.connector.base.QueueProvider;
import io.debezium.pipeline.DataChangeEvent;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A queue that holds nothing: each record is taken on the thread that reads the log, so none waits for a poll. */
public final class HandOver implements QueueProvider<DataChangeEvent> {

    static final String NAME = "rowcast";

    private @Nullable Records records;

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public void configure(Map<String, ?> config) {
        records = BinlogEngine.withId(config.get(BinlogEngine.RUN_ID)).records();
    }

    @Override
    public void enqueue(DataChangeEvent event) throws InterruptedException {
        Objects.requireNonNull(records).take(event.getRecord());
    }

    @Override
    public @Nullable DataChangeEvent poll() {
        return null;
    }

    @Override
    public int size() {
        return 0;
    }
}
