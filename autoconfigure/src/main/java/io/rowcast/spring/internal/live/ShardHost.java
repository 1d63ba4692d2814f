package io.rowcast.spring.internal.live;

import io.rowcast.spring.internal.delivery.DeliverySettings;
import io.rowcast.spring.internal.durable.DurableSettings;
import io.rowcast.spring.internal.durable.SourceState;
import io.rowcast.spring.internal.read.ReadSettings;
import io.rowcast.spring.internal.read.Readers;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.springframework.context.ApplicationContext;

/**
 * Runs single shards of a split store, from one start to one stop. Each has a hub of its own, without declarations, so that it can
 * have its own position and can come and go without disturbing any other. They share their connections. Thread-safe.
 */
public final class ShardHost implements AutoCloseable {
    private final ApplicationContext context;
    private final LiveSettings settings;
    private final SourceDatabase database;
    private final StoreHandle store;
    private final Readers readers;
    private final ShardHubs running;

    /** @param running is kept up to date with the hubs of its shards */
    ShardHost(
            ApplicationContext context,
            LiveSettings settings,
            SourceDatabase database,
            StoreHandle store,
            ShardHubs running) {
        this.context = context;
        this.settings = forOneShard(settings);
        this.database = database;
        this.store = store;
        this.readers = new Readers(database, this.settings.reads());
        this.running = running;
    }

    /** Whether each shard needs a copy of the state with this name when the store is split. */
    public static boolean isCommonState(String name) {
        return name.equals(SourceState.NAME) || name.startsWith(Restorer.SHARED_ROWS);
    }

    /** Creates it if there is none. */
    public Store store() {
        return store.open();
    }

    /**
     * Loads a shard, and returns once its start is stored.
     *
     * @param shard which has been claimed, and which the run closes
     */
    public ShardRun start(Store shard, Capture capture) {
        Hub hub = new Hub(context, settings);
        ShardRun run = new ShardRun(hub, running);
        try {
            StoreHandle own = store.forShard(shard);
            hub.prepare(database, readers.share(), own);
            running.renames.applyTo(shard);
            own.bookmark();
            hub.start(capture, List.of());
        } catch (RuntimeException | Error e) {
            run.stop(Deadline.after(Duration.ZERO));
            throw e;
        }
        running.add(shard.owned().get(0), hub, capture);
        return run;
    }

    @Override
    public void close() {
        running.renames.forget();
        readers.close();
        store.close();
    }

    /** Each reads on one connection at a time, and the instance's own hub counts the transactions. */
    private static LiveSettings forOneShard(LiveSettings all) {
        DurableSettings durable = all.durable();
        DeliverySettings delivery = durable.delivery();
        ReadSettings reads = all.reads();
        return new LiveSettings(
                all.engine(),
                new DurableSettings(
                        durable.quotaBytes(),
                        durable.spillDirectory(),
                        new DeliverySettings(
                                delivery.threads(),
                                delivery.maxThreads(),
                                delivery.backlogBytes(),
                                delivery.batchSize(),
                                delivery.retryDelay(),
                                delivery.maxRetryDelay(),
                                delivery.maxAttempts(),
                                delivery.telemetry().forDeliveriesOnly())),
                new ReadSettings(
                        1,
                        reads.timeout(),
                        reads.startTimeout(),
                        reads.idleTimeout(),
                        reads.minInterval(),
                        reads.refreshInterval(),
                        reads.rulesInterval(),
                        reads.rulesMaxAge()),
                all.store(),
                all.setup(),
                Set.of(),
                List.of());
    }
}
