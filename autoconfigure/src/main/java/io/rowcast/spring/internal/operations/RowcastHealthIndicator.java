package io.rowcast.spring.internal.operations;

import io.rowcast.spring.internal.capture.CaptureLifecycle;
import io.rowcast.spring.internal.live.Hub;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.source.Cluster;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** UP only while changes are being captured, or about to be. Failures of subscriptions are mere details, since no restart would mend them. */
public final class RowcastHealthIndicator implements HealthIndicator {

    private final CaptureLifecycle capture;
    private final Cluster cluster;
    private final @Nullable Hub hub;
    private final @Nullable Probes probes;

    public RowcastHealthIndicator(
            CaptureLifecycle capture, Cluster cluster, @Nullable Hub hub, @Nullable Probes probes) {
        this.capture = capture;
        this.cluster = cluster;
        this.hub = hub;
        this.probes = probes;
    }

    /** Without details, as for a readiness probe, it neither asks the database nor looks at any subscription. */
    @Override
    public Health health(boolean includeDetails) {
        return includeDetails ? health() : status(capture.state()).build();
    }

    @Override
    public Health health() {
        Probes.Reading reading = probes == null ? Probes.Reading.NONE : probes.read();
        CaptureState state = capture.state();
        Health.Builder health = status(state).withDetail("capture", state.name());
        Cluster.Standing standing = cluster.standing();
        if (standing != null) {
            health.withDetail("lease", describe(standing));
        }
        List<Integer> shards = cluster.shards();
        if (shards != null) {
            health.withDetail("shards", shards);
        }
        Duration lag = reading.lag();
        if (lag != null) {
            health.withDetail("lagMillis", lag.toMillis());
        }
        Slot slot = reading.slot();
        if (slot != null) {
            health.withDetail("slot", slot.toMap());
        }
        if (hub != null) {
            health.withDetails(hub.census().toMap());
        }
        return health.build();
    }

    private static Map<String, Object> describe(Cluster.Standing standing) {
        Map<String, Object> lease = new LinkedHashMap<>();
        lease.put("role", standing.isHolder() ? "HOLDER" : "FOLLOWER");
        lease.compute("holder", (key, none) -> standing.holder());
        lease.put("since", standing.since().toString());
        return lease;
    }

    private Health.Builder status(CaptureState state) {
        return switch (state) {
            case CAPTURING -> hub != null && hub.isStalled() ? Health.down() : Health.up();
            case RESTARTING -> Health.up();
            case NOTHING_TO_WATCH -> Health.unknown();
            case STOPPED, RECONNECTING, FAILED -> Health.down();
        };
    }
}
