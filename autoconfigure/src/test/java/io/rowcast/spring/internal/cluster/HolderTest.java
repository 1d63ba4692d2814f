package io.rowcast.spring.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.engine.RowChange;
import io.rowcast.spring.internal.capture.CaptureLifecycle;
import io.rowcast.spring.internal.capture.RecordingSubscribers;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.operations.RowcastHealthIndicator;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.setup.postgres.DirectConnections;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.source.CaptureException;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.source.Cluster;
import io.rowcast.spring.internal.source.pieces.Outline;
import io.rowcast.spring.internal.store.RelayTables;
import io.rowcast.spring.internal.store.Stores;
import io.rowcast.spring.internal.store.database.StoreSettings;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.context.ConfigurableApplicationContext;

class HolderTest {

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final TestDatabase database = new TestDatabase();
    private final RecordingSubscribers first = new RecordingSubscribers("t");
    private final RecordingSubscribers second = new RecordingSubscribers("t");

    @BeforeEach
    void createTable() {
        database.useSource("pgoutput");
        database.execute("create table t (id int primary key)");
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void aloneItTakesTheLeaseAgainWithoutARestart() throws Exception {
        Cluster cluster = database.capture(first).getBean(Cluster.class);
        Capture started = first.capture();
        String holder = cluster.standing().holder();

        database.query("select pg_terminate_backend(" + holder.split(" ")[1] + ")");
        await(() -> !cluster.standing().holder().equals(holder));
        database.execute("insert into t values (1)");

        assertThat(first.next().summary()).containsExactly("INSERT public.t");
        assertThat(first.capture()).isSameAs(started);
        assertThat(started.role().isSuperseded()).isFalse();
    }

    @Test
    void itStoresNothingThatTheRelayLacks() throws Exception {
        database.capture(first);
        database.capture(second);
        second.capture().role().demand(Deadline.after(PATIENCE));
        FutureTask<Boolean> storing = new FutureTask<>(() -> {
            first.capture().role().beforeStoring();
            return true;
        });
        Thread committer = new Thread(storing);
        String released;
        try (Connection blocking = database.begin("lock rowcast_store.rowcast_relay in share mode")) {
            database.execute("insert into t values (1)");
            RecordingSubscribers.Committed transaction = first.next();
            transaction.release().run();
            released = "confirmed_flush_lsn >= '" + transaction.position() + "'";
            committer.start();
            await(() -> committer.getState() == Thread.State.WAITING);
            assertThat(database.slot(released)).containsExactly("f");
            blocking.rollback();
        }

        assertThat(storing.get(1, TimeUnit.MINUTES)).isTrue();
        assertThat(second.next().summary()).containsExactly("INSERT public.t");
        await(() -> database.slot(released).equals(List.of("t")));
    }

    @Test
    void oneThatCannotCaptureLetsAFollowerTakeOver() throws Exception {
        ConfigurableApplicationContext broken = database.capture(new RecordingSubscribers("t") {
            @Override
            public void change(RowChange change) {
                throw new CaptureException("the disk is full");
            }
        });
        database.capture(second);

        database.execute("insert into t values (1)");

        assertThat(second.next().summary()).containsExactly("INSERT public.t");
        assertThat(second.capture().role().ownsShards()).isTrue();
        await(() -> broken.getBean(CaptureLifecycle.class).state() == CaptureState.CAPTURING);
        assertThat(broken.getBean(Cluster.class).standing().isHolder()).isFalse();
    }

    @Test
    void aNewHolderIsUpWhileItLoadsAndDownOnceThatHasFailed() throws Exception {
        ConfigurableApplicationContext former = database.capture(first);
        CompletableFuture<Boolean> loading = new CompletableFuture<>();
        CompletableFuture<Boolean> loaded = new CompletableFuture<>();
        ConfigurableApplicationContext next = database.capture(new RecordingSubscribers("t") {
            @Override
            public void start(Capture capture) {
                if (capture.role().ownsShards()) {
                    loading.complete(true);
                    loaded.join();
                }
                super.start(capture);
            }
        });
        CaptureLifecycle capture = next.getBean(CaptureLifecycle.class);
        HealthIndicator health = new RowcastHealthIndicator(capture, Cluster.NONE, null, null);

        try {
            former.close();
            assertThat(loading).succeedsWithin(PATIENCE);
            assertThat(capture.state()).isEqualTo(CaptureState.RESTARTING);
            assertThat(health.health(false).getStatus()).isEqualTo(Status.UP);
        } finally {
            loaded.completeExceptionally(new IllegalStateException("the store is down"));
        }

        await(() -> capture.state() == CaptureState.RECONNECTING);
        assertThat(health.health(false).getStatus()).isEqualTo(Status.DOWN);
    }

    @Test
    void anOutageOfTheStoreCostsNoFollowerItsPlace() {
        Stores stores = new Stores(
                new StoreSettings(null, null, null, "rowcast_store", 2, 4, PATIENCE),
                new SetupSettings(false, PATIENCE, PATIENCE),
                database.name(),
                new DirectConnections(database.url(), Properties::new),
                new Threads(getClass().getClassLoader()));
        try (RelayTables tables = stores.relay(true)) {
            tables.put(new RelayTables.Reader(1, 1, true, new Outline(List.of()).toBytes(), 0, 1));
            Followers followers = new Followers(tables, Duration.ZERO);
            followers.refresh(false);

            followers.refresh(true);
            assertThat(tables.readers()).hasSize(1);

            followers.refresh(false);
            assertThat(tables.readers()).isEmpty();
        }
    }

    private static void await(Callable<Boolean> condition) {
        Awaitility.await().pollInSameThread().atMost(PATIENCE).until(condition);
    }
}
