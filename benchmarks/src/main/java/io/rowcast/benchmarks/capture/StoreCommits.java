package io.rowcast.benchmarks.capture;

import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.setup.postgres.DirectConnections;
import io.rowcast.spring.internal.store.Head;
import io.rowcast.spring.internal.store.Segment;
import io.rowcast.spring.internal.store.Store;
import io.rowcast.spring.internal.store.Stores;
import io.rowcast.spring.internal.store.database.StoreSettings;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;

/** Times the store alone, committing a position and a batch of one small row. */
final class StoreCommits {

    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final int SHARDS = 16;
    private static final int BATCH_BYTES = 200;

    private StoreCommits() {}

    /** In nanoseconds, for each step. */
    static long[] time(String url, Pace pace) throws SQLException {
        Stores stores = new Stores(
                new StoreSettings(null, null, null, "rowcast_store", SHARDS, 4, TIMEOUT),
                new SetupSettings(false, TIMEOUT, TIMEOUT),
                Applications.SOURCE,
                new DirectConnections(url, Properties::new),
                new Threads(StoreCommits.class.getClassLoader()));
        long[] nanos = new long[pace.steps()];
        try (Store store = stores.open()) {
            AtomicReference<Head> head = new AtomicReference<>(store.claim());
            pace.run(step -> {
                Segment segment = new Segment(1, step + 1L, step + 1L, new byte[BATCH_BYTES]);
                Head last = Objects.requireNonNull(head.get());
                long start = System.nanoTime();
                head.set(store.commit(last, Positions.text(step + 1L), "benchmark", writer -> writer.append(segment)));
                nanos[step] = System.nanoTime() - start;
            });
        }
        return nanos;
    }
}
