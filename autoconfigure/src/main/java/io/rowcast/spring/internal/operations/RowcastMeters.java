package io.rowcast.spring.internal.operations;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.BaseUnits;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.spring.internal.capture.CaptureLifecycle;
import io.rowcast.spring.internal.delivery.Telemetry;
import io.rowcast.spring.internal.live.Census;
import io.rowcast.spring.internal.live.Hub;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.source.Cluster;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.EventListener;

/** Rowcast's meters. No tag names a subscription, so their number does not grow with the subscriptions'. */
public final class RowcastMeters implements MeterBinder {

    /** One scrape reads many gauges, and there may be a million subscriptions to count. */
    private static final Duration CENSUS_AGE = Duration.ofSeconds(1);

    private final Hub hub;
    private final Telemetry telemetry;
    private final @Nullable CaptureLifecycle capture;
    private final @Nullable Cluster cluster;
    private final @Nullable Probes probes;
    private final List<MeterRegistry> registries = new CopyOnWriteArrayList<>();

    private @Nullable Census census;
    private Deadline nextCensus = Deadline.after(Duration.ZERO);

    /** The last three are null when Rowcast is switched off. */
    public RowcastMeters(
            Hub hub,
            Telemetry telemetry,
            @Nullable CaptureLifecycle capture,
            @Nullable Cluster cluster,
            @Nullable Probes probes) {
        this.hub = hub;
        this.telemetry = telemetry;
        this.capture = capture;
        this.cluster = cluster;
        this.probes = probes;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        registries.add(registry);
        counter(registry, "rowcast.capture.transactions", "Captured transactions", telemetry, Telemetry::transactions);
        counter(registry, "rowcast.capture.changes", "Captured row changes", telemetry, Telemetry::rowChanges);
        counter(
                registry,
                "rowcast.delivery.changes",
                "Changes that a listener has handled or a broker has taken",
                telemetry,
                Telemetry::delivered);
        counter(
                registry,
                "rowcast.windows.late",
                "Changes that were left out because their window had closed or expired",
                hub,
                Hub::lateChanges);
        bindSubscriptions(registry);
        if (capture != null) {
            bindCapture(registry, capture);
        }
        if (cluster != null) {
            bindLease(registry, cluster);
        }
        if (probes != null) {
            bindProbes(registry, probes);
        }
    }

    @EventListener
    void count(SubscriptionFailure failure) {
        for (MeterRegistry registry : registries) {
            Counter.builder("rowcast.failures")
                    .description("Failures of subscriptions that have been reported")
                    .tag("code", failure.code())
                    .register(registry)
                    .increment();
        }
    }

    private void bindSubscriptions(MeterRegistry registry) {
        for (Tier tier : Tier.values()) {
            for (boolean durable : List.of(true, false)) {
                gauge("rowcast.subscriptions", "Subscriptions", () -> census().count(tier, durable))
                        .tags("tier", tier.name(), "durable", Boolean.toString(durable))
                        .register(registry);
            }
        }
        gauge("rowcast.subscriptions.failing", "Subscriptions with a failure", () -> census().failing())
                .register(registry);
        gauge("rowcast.subscriptions.paused", "Subscriptions that an operator holds", () -> census().paused())
                .register(registry);
        gauge("rowcast.subscriptions.unclaimed", "Subscriptions that nobody reads", () -> census().unclaimed())
                .register(registry);
        gauge("rowcast.backlog", "What waits for durable subscriptions", () -> census().backlogBytes())
                .baseUnit(BaseUnits.BYTES)
                .register(registry);
        gauge("rowcast.parked", "Changes that are parked, or wait behind one", () -> census().parked())
                .register(registry);
    }

    private static void bindCapture(MeterRegistry registry, CaptureLifecycle capture) {
        for (CaptureState state : CaptureState.values()) {
            gauge("rowcast.capture.state", "1 for the state of capture", () -> capture.state() == state ? 1 : 0)
                    .tag("state", state.name())
                    .register(registry);
        }
    }

    private static void bindLease(MeterRegistry registry, Cluster cluster) {
        gauge("rowcast.lease.held", "1 on the instance that holds the lease", () -> {
                    Cluster.Standing standing = cluster.standing();
                    return standing == null ? Double.NaN : (standing.isHolder() ? 1 : 0);
                })
                .register(registry);
        if (cluster.shards() != null) {
            gauge(
                            "rowcast.shards.owned",
                            "Shards that this instance runs",
                            () -> Objects.requireNonNull(cluster.shards()).size())
                    .register(registry);
        }
    }

    private static void bindProbes(MeterRegistry registry, Probes probes) {
        gauge("rowcast.capture.lag", "How long a commit takes to reach this instance", () -> {
                    Duration lag = probes.read().lag();
                    return lag == null ? Double.NaN : lag.toNanos() / 1e9;
                })
                .baseUnit("seconds")
                .register(registry);
        for (Slot.Status status : Slot.Status.values()) {
            gauge(
                            "rowcast.slot.status",
                            "1 for the status of the replication slot",
                            ofSlot(probes, slot -> slot.status() == status ? 1 : 0))
                    .tag("status", status.name())
                    .register(registry);
        }
        gauge("rowcast.slot.retained", "Log that the server keeps for the slot", ofSlot(probes, Slot::retainedBytes))
                .baseUnit(BaseUnits.BYTES)
                .register(registry);
        gauge("rowcast.slot.unconfirmed", "Log past the slot's position", ofSlot(probes, Slot::unconfirmedBytes))
                .baseUnit(BaseUnits.BYTES)
                .register(registry);
        gauge("rowcast.slot.headroom", "Log that fits before the slot is lost", ofSlot(probes, Slot::headroomBytes))
                .baseUnit(BaseUnits.BYTES)
                .register(registry);
    }

    private static Supplier<Number> ofSlot(Probes probes, Function<Slot, @Nullable Number> part) {
        return () -> {
            Slot slot = probes.read().slot();
            Number value = slot == null ? null : part.apply(slot);
            return value == null ? Double.NaN : value;
        };
    }

    private static Gauge.Builder<?> gauge(String name, String description, Supplier<Number> value) {
        return Gauge.builder(name, value).description(description);
    }

    private static <T> void counter(
            MeterRegistry registry, String name, String description, T source, ToDoubleFunction<T> count) {
        FunctionCounter.builder(name, source, count).description(description).register(registry);
    }

    private synchronized Census census() {
        Census recent = census;
        if (recent == null || nextCensus.hasPassed()) {
            recent = hub.census();
            census = recent;
            nextCensus = Deadline.after(CENSUS_AGE);
        }
        return recent;
    }
}
