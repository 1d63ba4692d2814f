package io.rowcast.spring.listeners;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.spring.DurableSubscriptions;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.capture.CaptureLifecycle;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.source.Cluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.EventListener;
import org.springframework.context.support.GenericApplicationContext;

/** Instances of one application, in any versions, on one database. All that any of them is given goes to one log. */
final class Fleet implements AutoCloseable {

    final TestDatabase database = new TestDatabase();

    /** The rows on which every listener throws. */
    final Set<Integer> refused = ConcurrentHashMap.newKeySet();

    private final List<Call> calls = new CopyOnWriteArrayList<>();

    private final List<TestDatabase> others = new ArrayList<>();

    /** It outlasts the instances. */
    TestDatabase anotherDatabase() {
        others.add(new TestDatabase());
        return others.get(others.size() - 1);
    }

    /** The first to start holds the lease. */
    Instance start(String name, List<Class<?>> beans, String... properties) {
        Recorder recorder = new Recorder(this, name);
        return new Instance(
                recorder,
                database.start(
                        Applications.withoutJpa(beans.toArray(Class<?>[]::new))
                                .sources(Deployment.WithHealth.class)
                                .properties("rowcast.delivery.retry-delay=10ms", "rowcast.delivery.max-attempts=2")
                                .initializers((GenericApplicationContext context) ->
                                        context.registerBean(Recorder.class, () -> recorder)),
                        properties));
    }

    /** In order, each as its kind and its cells: {@code INSERTED 1 red}. */
    List<String> history(String... subscriptions) {
        return calls(subscriptions).map(Call::text).toList();
    }

    /** The instance that was given each of them. */
    List<String> takers(String... subscriptions) {
        return calls(subscriptions).map(Call::instance).toList();
    }

    @Override
    public void close() {
        database.close();
        others.forEach(TestDatabase::close);
    }

    private Stream<Call> calls(String... subscriptions) {
        return calls.stream().filter(call -> List.of(subscriptions).contains(call.subscription()));
    }

    record Instance(Recorder recorder, ConfigurableApplicationContext context) {

        Rowcast rowcast() {
            return context.getBean(Rowcast.class);
        }

        DurableSubscriptions operator() {
            return context.getBean(DurableSubscriptions.class);
        }

        DurableSubscriptions.Status status(String id) {
            return operator().find(id).orElseThrow();
        }

        Subscription subscribe(String id, String sql) {
            return rowcast()
                    .subscribe(
                            LiveQuery.sql(sql).durable(id),
                            batch -> batch.changes().forEach(recorder::on));
        }

        String health(String detail) {
            HealthIndicator indicator = context.getBean("rowcastHealthIndicator", HealthIndicator.class);
            return String.valueOf(indicator.health().getDetails().get(detail));
        }

        void sync() {
            rowcast().sync(Applications.PATIENCE);
        }

        /** Waits until it has started again, in the role that is left to it. */
        void takeOver() {
            Applications.eventually(
                    () -> assertThat(context.getBean(Cluster.class).standing())
                            .matches(standing -> standing != null && standing.isHolder()));
            syncThroughRestart();
        }

        void syncThroughRestart() {
            Applications.eventually(() -> {
                assertThatNoException().isThrownBy(this::sync);
                assertThat(context.getBean(CaptureLifecycle.class).state()).isEqualTo(CaptureState.CAPTURING);
            });
        }

        void stop() {
            context.close();
        }
    }

    record Recorder(Fleet fleet, String instance) {

        @EventListener
        void on(Change<Row> change) {
            Row row = change.row();
            String cells = "";
            if (row != null) {
                if (fleet.refused.contains(row.get("id", Integer.class))) {
                    throw new IllegalStateException();
                }
                cells = row.columns().stream().map(name -> " " + row.get(name)).collect(Collectors.joining());
            }
            fleet.calls.add(new Call(instance, change.subscription(), change.kind() + cells));
        }
    }

    private record Call(String instance, String subscription, String text) {}
}
