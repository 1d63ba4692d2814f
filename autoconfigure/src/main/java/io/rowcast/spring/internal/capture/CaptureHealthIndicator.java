package io.rowcast.spring.internal.capture;

import io.rowcast.spring.internal.source.CaptureState;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** UP only while changes are being captured. It asks the database nothing, and leaves causes to the log. */
public final class CaptureHealthIndicator implements HealthIndicator {

    private final CaptureLifecycle capture;
    private final Supplier<Map<String, Object>> details;
    private final BooleanSupplier stalled;

    /**
     * Combines capture's state with that of what follows it.
     *
     * @param details of the subscriptions. Their failures are no more than that, since no restart would mend them
     * @param stalled whether capture waits for a store that is down
     */
    public CaptureHealthIndicator(
            CaptureLifecycle capture, Supplier<Map<String, Object>> details, BooleanSupplier stalled) {
        this.capture = capture;
        this.details = details;
        this.stalled = stalled;
    }

    @Override
    public Health health() {
        CaptureState state = capture.state();
        Health.Builder health = switch (state) {
            case CAPTURING -> stalled.getAsBoolean() ? Health.down() : Health.up();
            case NOTHING_TO_WATCH -> Health.unknown();
            case STOPPED, RECONNECTING, FAILED -> Health.down();
        };
        return health.withDetail("capture", state.name())
                .withDetails(details.get())
                .build();
    }
}
