package io.rowcast.spring.internal.source.debezium.binlog;

import io.rowcast.spring.internal.source.binlog.BinlogStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.kafka.connect.runtime.WorkerConfig;
import org.apache.kafka.connect.storage.MemoryOffsetBackingStore;

/** Tells Debezium where to start. It is never written to, since the engine gets no record. */
public final class GivenOffset extends MemoryOffsetBackingStore {

    private byte[] offset = {};

    @Override
    public void configure(WorkerConfig config) {
        BinlogStream.Target target =
                BinlogEngine.withId(config.originals().get(BinlogEngine.RUN_ID)).target();
        String file = target.file().replace("\\", "\\\\").replace("\"", "\\\"");
        offset = ("{\"file\":\"" + file + "\",\"pos\":" + target.offset() + "}").getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public Future<Map<ByteBuffer, ByteBuffer>> get(Collection<ByteBuffer> keys) {
        return CompletableFuture.completedFuture(
                keys.stream().collect(Collectors.toMap(key -> key, key -> ByteBuffer.wrap(offset))));
    }

    @Override
    public Set<Map<String, Object>> connectorPartitions(String connector) {
        return Set.of();
    }
}
