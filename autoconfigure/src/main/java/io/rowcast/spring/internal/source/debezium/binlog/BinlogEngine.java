package io.rowcast.spring.internal.source.debezium.binlog;

import io.debezium.engine.DebeziumEngine;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.source.CaptureException;
import io.rowcast.spring.internal.source.binlog.BinlogStream;
import io.rowcast.spring.internal.source.debezium.EmbeddedEngine;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.FileSystemUtils;

/** The Debezium engine of one start. */
public final class BinlogEngine implements BinlogStream {

    static final String RUN_ID = "rowcast.run";

    /** Debezium makes its offset store, schema history and queue by reflection. They find their engine here, by its id. */
    private static final Map<String, BinlogEngine> RUNNING = new ConcurrentHashMap<>();

    /** Held while Debezium's task starts. */
    final Object starting = new Object();

    private final String id = UUID.randomUUID().toString();
    private final Target target;
    private final Reader reader;
    private final Records records;
    private final EmbeddedEngine engine = new EmbeddedEngine();
    private @Nullable Path trustStore;

    public BinlogEngine(Target target, Reader reader) {
        if (!ClassUtils.isPresent(BinlogProperties.connector(target), BinlogEngine.class.getClassLoader())) {
            throw new SetupException(
                    "Debezium's connector for this server is not on the class path.",
                    "Add the dependency io.debezium:debezium-connector-" + (target.mariaDb() ? "mariadb" : "mysql")
                            + ":" + DebeziumEngine.class.getPackage().getImplementationVersion() + ".");
        }
        this.target = target;
        this.reader = reader;
        this.records = new Records(target, reader);
    }

    static BinlogEngine withId(@Nullable Object id) {
        BinlogEngine running = RUNNING.get(String.valueOf(id));
        if (running == null) {
            throw new CaptureException("This engine has been stopped");
        }
        return running;
    }

    @Override
    public void start() {
        String certificates = target.address().setting("serverSslCert");
        trustStore = certificates.isEmpty() ? null : TrustStore.of(certificates);
        RUNNING.put(id, this);
        engine.start(BinlogProperties.of(id, target, trustStore), reader::fail);
    }

    @Override
    public void stop() {
        RUNNING.remove(id);
        engine.stop();
        if (trustStore != null) {
            FileSystemUtils.deleteRecursively(trustStore.toFile());
        }
    }

    Target target() {
        return target;
    }

    Records records() {
        return records;
    }

    Reader reader() {
        return reader;
    }
}
