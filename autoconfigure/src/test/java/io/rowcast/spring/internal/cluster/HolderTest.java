package io.rowcast.spring.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.engine.RowChange;
import io.rowcast.spring.internal.capture.CaptureLifecycle;
import io.rowcast.spring.internal.capture.RecordingSubscribers;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.source.CaptureException;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.source.Cluster;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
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

    private static void await(Callable<Boolean> condition) {
        Awaitility.await().pollInSameThread().atMost(PATIENCE).until(condition);
    }
}
