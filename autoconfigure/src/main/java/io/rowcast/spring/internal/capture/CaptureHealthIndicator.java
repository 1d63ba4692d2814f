package io.rowcast.spring.internal.capture;

import io.rowcast.spring.internal.source.CaptureState;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** UP only while changes are being captured. It asks the database nothing, and leaves causes to the log. */
public final class CaptureHealthIndicator implements HealthIndicator {

    private final CaptureLifecycle capture;

    public CaptureHealthIndicator(CaptureLifecycle capture) {
        this.capture = capture;
    }

    @Override
    public Health health() {
        CaptureState state = capture.state();
        Health.Builder health = switch (state) {
            case CAPTURING -> Health.up();
            case NOTHING_TO_WATCH -> Health.unknown();
            case STOPPED, RECONNECTING, FAILED -> Health.down();
        };
        return health.withDetail("capture", state.name()).build();
    }
}
