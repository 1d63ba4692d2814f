package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.internal.capture.CaptureLifecycle;
import io.rowcast.spring.internal.listener.ListenerObserver;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.store.CuttingProxy;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ShutdownTest {

    @AutoClose
    private final Deployment shop = new Deployment();

    @BeforeEach
    void declare() {
        shop.database.execute("create table errand (id int primary key)");
        shop.add(Errands.class);
    }

    @Test
    void listenersWorkOffTheirBacklogsAndNothingIsRepeated() {
        shop.start("rowcast.shutdown-timeout=2m");
        Errands errands = errands();
        shop.database.execute("insert into errand select generate_series(1, 50)");
        eventually(() -> assertThat(errands.durable).hasSize(1));
        eventually(() -> assertThat(errands.local).hasSize(1));

        CaptureLifecycle capture = shop.application().getBean(CaptureLifecycle.class);
        CompletableFuture<Void> closed = CompletableFuture.runAsync(shop::stop);
        eventually(() -> assertThat(capture.state()).isEqualTo(CaptureState.STOPPED));
        assertThat(closed).isNotDone();
        errands.gate.complete(true);

        assertThat(closed).succeedsWithin(Applications.PATIENCE);
        assertThat(errands.durable).hasSize(50).isEqualTo(errands.local);
        assertThat(afterRestart()).isEmpty();
    }

    @Test
    void stuckListenersAndADatabaseThatHangsAreLeftBehindAndNothingIsLost() throws IOException {
        int port = URI.create(shop.database.url().substring("jdbc:".length())).getPort();
        CompletableFuture<Boolean> thaw = new CompletableFuture<>();
        try (CuttingProxy proxy = new CuttingProxy(port)) {
            shop.start(
                    "rowcast.shutdown-timeout=1s",
                    "spring.datasource.url=" + shop.database.url().replace(":" + port, ":" + proxy.port()));
            Errands errands = errands();
            shop.database.execute("insert into errand values (1), (2)");
            eventually(() -> assertThat(errands.durable).hasSize(1));
            proxy.overhear(request -> thaw.join());
            shop.database.execute("insert into errand values (3)");
            try {
                assertThat(CompletableFuture.runAsync(shop::stop)).succeedsWithin(Applications.PATIENCE);
            } finally {
                thaw.complete(true);
                errands.gate.complete(true);
            }
        }

        assertThat(afterRestart()).containsExactly(1, 2, 3);
    }

    @Test
    void aRestartThatHangsIsLeftBehindAndALaterStartWaitsForIt() {
        shop.add(SlowRestart.class);
        shop.start("rowcast.shutdown-timeout=1s");
        errands().gate.complete(true);
        SlowRestart restart = shop.application().getBean(SlowRestart.class);
        restart.hangs = true;
        try {
            shop.database.execute("alter table errand add note text");
            assertThat(restart.reached).succeedsWithin(Applications.PATIENCE);

            assertThat(CompletableFuture.runAsync(shop.application()::stop)).succeedsWithin(Applications.PATIENCE);
        } finally {
            restart.gate.complete(true);
        }
        shop.application().start();

        shop.write("insert into errand values (1)");
        assertThat(errands().durable).containsExactly(1);
    }

    private List<Integer> afterRestart() {
        shop.start();
        errands().gate.complete(true);
        shop.write();
        return errands().durable;
    }

    private Errands errands() {
        return shop.application().getBean(Errands.class);
    }

    /** Stands for any step of a start that takes long, such as loading a large store. */
    static class SlowRestart implements ListenerObserver {
        final CompletableFuture<Boolean> reached = new CompletableFuture<>();
        final CompletableFuture<Boolean> gate = new CompletableFuture<>();
        volatile boolean hangs;

        @Override
        public void declared(String subscription, Class<?> rowType) {
            if (hangs) {
                reached.complete(true);
                gate.join();
            }
        }

        @Override
        public void handled(String subscription, List<? extends Change<?>> changes) {}

        @Override
        public void threw(String subscription, Throwable thrown) {}
    }

    /** Waits at its gate, whatever interrupts it. */
    static class Errands {
        final List<Integer> durable = new CopyOnWriteArrayList<>();
        final List<Integer> local = new CopyOnWriteArrayList<>();
        final CompletableFuture<Boolean> gate = new CompletableFuture<>();

        @Subscribe(sql = "select id from errand")
        void once(Change<Integer> change) {
            durable.add(change.row());
            gate.join();
        }

        @Subscribe(sql = "select id from errand", scope = Subscribe.Scope.INSTANCE)
        void everywhere(Change<Integer> change) {
            local.add(change.row());
            gate.join();
        }
    }
}
