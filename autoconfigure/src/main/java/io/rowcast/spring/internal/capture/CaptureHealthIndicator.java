package io.rowcast.spring.internal.capture;

import io.rowcast.spring.internal.source.CaptureState;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** UP only while changes are being captured. It asks the database nothing, and leaves causes to the log. */
public final class CaptureHealthIndicator implements HealthIndicator {

    private final CaptureLifecycle capture;
    private final Supplier<Map<String, String>> failing;

    /** @param failing the failure codes of subscriptions, by id. They are a detail, since no restart would mend them */
    public CaptureHealthIndicator(CaptureLifecycle capture, Supplier<Map<String, String>> failing) {
        this.capture = capture;
        this.failing = failing;
    }

    @Override
    public Health health() {
        CaptureState state = capture.state();
        Health.Builder health = switch (state) {
            case CAPTURING -> Health.up();
            case NOTHING_TO_WATCH -> Health.unknown();
            case STOPPED, RECONNECTING, FAILED -> Health.down();
        };
        Map<String, String> codes = failing.get();
        health.withDetail("capture", state.name());
        return (codes.isEmpty() ? health : health.withDetail("failing", codes)).build();
    }
}
