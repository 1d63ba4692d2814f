package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.eventually;
import static io.rowcast.spring.listeners.Deployment.option;
import static io.rowcast.spring.listeners.Deployment.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.autoconfigure.RowcastMetricsAutoConfiguration;
import io.rowcast.spring.autoconfigure.RowcastOperationsAutoConfiguration;
import io.rowcast.spring.internal.store.CuttingProxy;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.context.annotation.Bean;

/** Health, meters and spans. */
class MonitoringTest {

    @AutoClose
    private final Deployment shop = new Deployment();

    @BeforeEach
    void declare() {
        shop.database.execute("create table item (id int primary key, name text)");
        shop.add(Monitored.class);
        shop.set("rowcast.operations.probe-interval=50ms", "rowcast.delivery.max-attempts=1");
    }

    @Test
    void metersAndSpansFollowTheSubscriptionsWithoutNamingOneInATag() {
        start(sql("count", "select count(*) from item"), option("count", "scope", "INSTANCE"));
        for (int i = 0; i < 3; i++) {
            shop.rowcast().subscribe(LiveQuery.sql("select id from item where id = ?", -i), batch -> {});
        }
        shop.write("insert into item values (1, 'pen'), (2, 'poison')");
        shop.operator().pause("packing");

        eventually(() -> assertThat(gauge("rowcast.subscriptions.paused")).isOne());
        assertThat(gauge("rowcast.subscriptions", "tier", "MATCH", "durable", "false"))
                .isEqualTo(3);
        assertThat(gauge("rowcast.subscriptions", "tier", "FOLD", "durable", "false"))
                .isOne();
        assertThat(gauge("rowcast.subscriptions", "tier", "MATCH", "durable", "true"))
                .isOne();
        assertThat(gauge("rowcast.subscriptions.failing")).isOne();
        assertThat(gauge("rowcast.parked")).isOne();
        assertThat(gauge("rowcast.backlog")).isPositive();
        assertThat(gauge("rowcast.capture.state", "state", "CAPTURING")).isOne();
        assertThat(count("rowcast.capture.transactions")).isOne();
        assertThat(count("rowcast.capture.changes")).isEqualTo(2);
        assertThat(count("rowcast.delivery.changes"))
                .as("a pen, and the count's RESET, row and update")
                .isEqualTo(4);
        assertThat(count("rowcast.failures", "code", "PARKED")).isOne();
        assertThat(registry()
                        .get("rowcast.delivery")
                        .tags("destination", "listener", "outcome", "failure")
                        .timer()
                        .count())
                .isOne();
        assertThat(registry().getMeters())
                .flatExtracting(meter -> meter.getId().getTags())
                .noneMatch(tag -> tag.getValue().contains("packing"));
        assertThat(shop.detail("paused")).isEqualTo("[packing]");
        assertThat(shop.detail("durable")).contains("paused=1", "parked=1");

        Monitored monitored = shop.application().getBean(Monitored.class);
        assertThat(monitored.aroundCalls).hasSize(2).doesNotHaveDuplicates();
        assertThat(monitored.ended).containsAll(monitored.aroundCalls);
        assertThat(monitored.aroundCalls.get(0).toString())
                .contains("rowcast.subscription='packing'", "rowcast.sequence='1'", "outcome='success'");
        assertThat(monitored.aroundCalls.get(1).getError())
                .hasMessageContaining("IllegalStateException")
                .hasMessageNotContaining("poison");
    }

    @Test
    void lagAndSlotAreShownAndADatabaseThatHangsHoldsUpNeitherHealthNorMeters() throws IOException {
        int port = URI.create(shop.database.url().substring("jdbc:".length())).getPort();
        CompletableFuture<Boolean> thaw = new CompletableFuture<>();
        try (CuttingProxy proxy = new CuttingProxy(port)) {
            start("spring.datasource.url=" + shop.database.url().replace(":" + port, ":" + proxy.port()));
            eventually(() -> assertThat(slot().get("status")).isEqualTo("ACTIVE"));
            eventually(() -> assertThat(gauge("rowcast.slot.retained")).isPositive());
            eventually(() -> assertThat(slot().keySet().toString()).contains("retainedBytes", "unconfirmedBytes"));
            eventually(() -> assertThat(gauge("rowcast.capture.lag")).isLessThan(1));

            proxy.overhear(request -> thaw.join());
            try {
                eventually(() -> assertThat(slot()).isEqualTo(Map.of("status", "UNKNOWN")));
                eventually(() ->
                        assertThat(Long.parseLong(shop.detail("lagMillis"))).isGreaterThan(2000));
                assertThat(gauge("rowcast.slot.retained")).isNaN();
                assertThat(gauge("rowcast.slot.status", "status", "UNKNOWN")).isOne();
                assertThat(shop.application()
                                .getBean("rowcastHealthIndicator", HealthIndicator.class)
                                .health(false)
                                .getDetails())
                        .isEmpty();
            } finally {
                thaw.complete(true);
            }

            eventually(() -> assertThat(slot().get("status")).isEqualTo("ACTIVE"));
            eventually(() -> assertThat(gauge("rowcast.capture.lag")).isLessThan(1));
            eventually(() -> assertThat(shop.health().getStatus()).isEqualTo(Status.UP));
            shop.stop();
        }
    }

    @Test
    void aFollowerShowsTheLeaseAndTheSlotAndHasALagOnlyOnceItTakesTransactions() {
        try (Replica holder = new Replica(shop.database, "rowcast.source.tables=item")) {
            start();
            assertThat(shop.health().getStatus()).isEqualTo(Status.UP);
            assertThat(shop.detail("lease")).contains("role=FOLLOWER", "holder=", "since=");
            assertThat(gauge("rowcast.lease.held")).isZero();
            eventually(() -> assertThat(slot().get("status")).isEqualTo("ACTIVE"));
            assertThat(gauge("rowcast.capture.lag")).isNaN();

            shop.rowcast().subscribe(LiveQuery.sql("select id from item"), batch -> {});
            assertThat(gauge("rowcast.capture.lag")).isNotNaN();

            holder.stop();
            eventually(() -> assertThat(gauge("rowcast.lease.held")).isOne());
            assertThat(shop.detail("lease")).contains("role=HOLDER");
        }
    }

    private void start(String... properties) {
        shop.start(properties);
        shop.application().getBean(MeterBinder.class).bindTo(registry());
    }

    private MeterRegistry registry() {
        return shop.application().getBean(Monitored.class).meters;
    }

    private Map<?, ?> slot() {
        return (Map<?, ?>) shop.health().getDetails().get("slot");
    }

    private double gauge(String name, String... tags) {
        return registry().get(name).tags(tags).gauge().value();
    }

    private double count(String name, String... tags) {
        return registry()
                .get(name)
                .tags(tags)
                .meter()
                .measure()
                .iterator()
                .next()
                .getValue();
    }

    @ImportAutoConfiguration({RowcastMetricsAutoConfiguration.class, RowcastOperationsAutoConfiguration.class})
    static class Monitored implements ObservationHandler<Observation.Context> {
        final MeterRegistry meters = new SimpleMeterRegistry();
        final List<Observation.Context> aroundCalls = new CopyOnWriteArrayList<>();
        final List<Observation.Context> ended = new CopyOnWriteArrayList<>();
        private final ObservationRegistry observations = ObservationRegistry.create();

        @Bean
        ObservationRegistry observations() {
            observations
                    .observationConfig()
                    .observationHandler(this)
                    .observationHandler(new DefaultMeterObservationHandler(meters));
            return observations;
        }

        @Subscribe(id = "packing", sql = "select * from item")
        void pack(Change<Row> change) {
            aroundCalls.add(observations.getCurrentObservation().getContext());
            if ("poison".equals(change.row().get("name"))) {
                throw new IllegalStateException("poison");
            }
        }

        @Override
        public void onStop(Observation.Context context) {
            ended.add(context);
        }

        @Override
        public boolean supportsContext(Observation.Context context) {
            return true;
        }
    }
}
