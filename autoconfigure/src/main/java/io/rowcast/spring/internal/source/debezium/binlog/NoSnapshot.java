package io.rowcast.spring.internal.source.debezium.binlog;

import io.debezium.spi.snapshot.Snapshotter;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Has Debezium only stream, and not before {@link RawEvents} listens. */
public final class NoSnapshot implements Snapshotter {

    static final String NAME = "rowcast";

    private @Nullable BinlogEngine engine;

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public void configure(Map<String, ?> config) {
        engine = BinlogEngine.withId(config.get(BinlogEngine.RUN_ID));
    }

    @Override
    public boolean shouldStream() {
        synchronized (Objects.requireNonNull(engine).starting) {
            return true;
        }
    }

    @Override
    public boolean shouldSnapshotData(boolean offsetExists, boolean inProgress) {
        return false;
    }

    @Override
    public boolean shouldSnapshotSchema(boolean offsetExists, boolean inProgress) {
        return false;
    }

    @Override
    public boolean shouldSnapshotOnSchemaError() {
        return false;
    }

    @Override
    public boolean shouldSnapshotOnDataError() {
        return false;
    }
}
