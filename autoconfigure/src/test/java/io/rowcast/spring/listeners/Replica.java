package io.rowcast.spring.listeners;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.rowcast.spring.Rowcast;
import io.rowcast.spring.internal.capture.CaptureLifecycle;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.source.Cluster;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** One of several applications that run on a database at once, each with an inbox of its own. */
final class Replica implements AutoCloseable {

    final Deployment.Inbox inbox = new Deployment.Inbox();

    private final ConfigurableApplicationContext application;

    Replica(TestDatabase database, String... properties) {
        this(Applications.withoutJpa(), builder -> database.start(builder, properties));
    }

    Replica(DatabaseSite site, String... properties) {
        this(DatabaseSite.application(site.url()).properties(properties), SpringApplicationBuilder::run);
    }

    /** Their contexts are refreshed at the same moment. Spring Boot can set up logging only for one at a time. */
    static List<Replica> atOnce(int count, TestDatabase database, String... properties) {
        Semaphore turn = new Semaphore(1);
        Phaser together = new Phaser(count);
        List<CompletableFuture<Replica>> starts = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            turn.acquireUninterruptibly();
            SpringApplicationBuilder waiting = Applications.withoutJpa().initializers(context -> {
                turn.release();
                together.arriveAndAwaitAdvance();
            });
            starts.add(CompletableFuture.supplyAsync(
                    () -> new Replica(waiting, builder -> database.start(builder, properties)),
                    start -> new Thread(start).start()));
        }
        return starts.stream().map(CompletableFuture::join).toList();
    }

    private Replica(
            SpringApplicationBuilder builder,
            Function<SpringApplicationBuilder, ConfigurableApplicationContext> start) {
        application = start.apply(builder.initializers((GenericApplicationContext context) ->
                context.registerBean("inbox", Deployment.Inbox.class, () -> inbox)));
    }

    Rowcast rowcast() {
        return application.getBean(Rowcast.class);
    }

    boolean isHolder() {
        Cluster.Standing standing = application.getBean(Cluster.class).standing();
        return standing != null && standing.isHolder();
    }

    /** The holder's, as this instance last saw it. */
    String leaseSession() {
        return application.getBean(Cluster.class).standing().holder().split(" ")[1];
    }

    CaptureState state() {
        return application.getBean(CaptureLifecycle.class).state();
    }

    /** Also through a change of role. */
    void sync() {
        Applications.eventually(() -> {
            assertThatNoException().isThrownBy(() -> rowcast().sync(Applications.PATIENCE));
            assertThat(state()).isEqualTo(CaptureState.CAPTURING);
        });
    }

    List<String> history(String id) {
        sync();
        return inbox.of(id).history();
    }

    /** Each is a subscription and a code: {@code orders GAP}. */
    List<String> failures() {
        return inbox.failures.stream()
                .map(failure -> failure.subscription() + " " + failure.code())
                .toList();
    }

    void stop() {
        application.close();
    }

    @Override
    public void close() {
        stop();
    }
}
