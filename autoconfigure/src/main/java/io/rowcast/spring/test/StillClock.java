package io.rowcast.spring.test;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** Stands still until it is set. Its views in other zones move with it. */
final class StillClock extends Clock {

    private final AtomicReference<Instant> now;
    private final ZoneId zone;

    StillClock(ZonedDateTime start) {
        this(new AtomicReference<>(start.toInstant()), start.getZone());
    }

    private StillClock(AtomicReference<Instant> now, ZoneId zone) {
        this.now = now;
        this.zone = zone;
    }

    void set(Instant time) {
        now.set(time);
    }

    @Override
    public Instant instant() {
        return Objects.requireNonNull(now.get());
    }

    @Override
    public ZoneId getZone() {
        return zone;
    }

    @Override
    public Clock withZone(ZoneId other) {
        return new StillClock(now, other);
    }
}
