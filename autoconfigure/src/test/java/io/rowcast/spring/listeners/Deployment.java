package io.rowcast.spring.listeners;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.DurableSubscriptions;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.autoconfigure.RowcastHealthAutoConfiguration;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.EventListener;
import org.springframework.context.support.GenericApplicationContext;

/**
 * One application after another on the same database and store. Their subscriptions are configured, and what they are given
 * goes to one inbox, which fails a test if a sequence ever repeats or skips.
 */
final class Deployment implements AutoCloseable {

    final TestDatabase database;
    final Inbox inbox = new Inbox();
    final SettableClock clock = new SettableClock();

    private final List<String> settings = new ArrayList<>(List.of(
            "rowcast.delivery.retry-delay=20ms",
            "rowcast.delivery.max-retry-delay=20ms",
            "rowcast.delivery.max-attempts=1000000"));
    private final List<Class<?>> configurations = new ArrayList<>(List.of(WithHealth.class));
    private ConfigurableApplicationContext application;

    Deployment() {
        this(ThrowawayPostgres.shared());
    }

    Deployment(ThrowawayPostgres server) {
        database = new TestDatabase(server);
    }

    /** The property that declares a subscription. */
    static String sql(String id, String sql) {
        return option(id, "sql", sql);
    }

    static String option(String id, String name, Object value) {
        return "rowcast.subscriptions." + id + "." + name + "=" + value;
    }

    /** For every later start. */
    void set(String... properties) {
        settings.addAll(List.of(properties));
    }

    /** A configuration class, for every later start. */
    void add(Class<?> configuration) {
        configurations.add(configuration);
    }

    void keepStoreIn(Place place, Path folder) {
        if (place == Place.H2_FILE) {
            set("rowcast.store.url=jdbc:h2:file:" + folder.resolve("store"));
        }
    }

    /** Stops the one that runs, if any. */
    void start(String... properties) {
        stop();
        application = database.start(
                Applications.withoutJpa(configurations.toArray(Class<?>[]::new))
                        .properties(settings.toArray(String[]::new))
                        .initializers((GenericApplicationContext context) -> {
                            context.registerBean("inbox", Inbox.class, () -> inbox);
                            context.registerBean(Clock.class, () -> clock);
                        }),
                properties);
    }

    void stop() {
        if (application != null) {
            application.close();
        }
    }

    ConfigurableApplicationContext application() {
        return application;
    }

    Rowcast rowcast() {
        return application.getBean(Rowcast.class);
    }

    DurableSubscriptions operator() {
        return application.getBean(DurableSubscriptions.class);
    }

    /** Commits each, and waits until all is delivered. */
    void write(String... transactions) {
        database.execute(transactions);
        rowcast().sync(Applications.PATIENCE);
    }

    List<String> history(String id) {
        return inbox.of(id).history();
    }

    /** Checks too that every batch has fitted the ones before. */
    List<String> result(String id) {
        return inbox.of(id).texts();
    }

    DurableSubscriptions.Status status(String id) {
        return operator().find(id).orElseThrow();
    }

    Health health() {
        return application
                .getBean("rowcastHealthIndicator", HealthIndicator.class)
                .health();
    }

    /** One of health's details, as text. */
    String detail(String name) {
        return String.valueOf(health().getDetails().get(name));
    }

    String logPosition() {
        return database.query("select pg_current_wal_lsn()").get(0);
    }

    boolean slotHasPassed(String position) {
        return database.slot("confirmed_flush_lsn > '" + position + "'").equals(List.of("t"));
    }

    /** Each is a subscription and a code: {@code orders GAP}. */
    void awaitFailures(String... expected) {
        Applications.eventually(() -> assertThat(inbox.failures.stream()
                        .filter(failure -> !failure.code().equals("LISTENER_FAILED"))
                        .map(failure -> failure.subscription() + " " + failure.code()))
                .containsExactlyInAnyOrder(expected));
    }

    @Override
    public void close() {
        database.close();
    }

    enum Place {
        APPLICATION_DATABASE,
        H2_FILE
    }

    static class Inbox {

        final List<SubscriptionFailure> failures = new CopyOnWriteArrayList<>();

        /** The subscriptions whose listener throws. */
        final Set<String> refusing = ConcurrentHashMap.newKeySet();

        private final Map<String, Mirror<Row>> mirrors = new ConcurrentHashMap<>();

        Mirror<Row> of(String id) {
            return mirrors.computeIfAbsent(id, first -> new Mirror<>());
        }

        void rename(String from, String to) {
            mirrors.put(to, mirrors.remove(from));
        }

        @EventListener
        void on(ChangeBatch<Row> batch) {
            if (refusing.contains(batch.subscription())) {
                throw new IllegalStateException();
            }
            of(batch.subscription()).accept(batch);
        }

        @EventListener
        void on(SubscriptionFailure failure) {
            failures.add(failure);
        }
    }

    @ImportAutoConfiguration(RowcastHealthAutoConfiguration.class)
    static class WithHealth {}
}
