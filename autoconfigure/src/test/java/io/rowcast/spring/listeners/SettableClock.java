package io.rowcast.spring.listeners;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands still at a time of day on {@link #DAY}, until it is set. */
public final class SettableClock extends Clock {
    public static final String DAY = "2023-02-01";

    final AtomicInteger readings = new AtomicInteger();

    private volatile Instant now = at("22:00:30");

    public static Instant at(String time) {
        return Instant.parse(DAY + "T" + time + "Z");
    }

    public void set(String time) {
        set(at(time));
    }

    public void set(Instant instant) {
        now = instant;
    }

    @Override
    public Instant instant() {
        readings.incrementAndGet();
        return now;
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException();
    }
}
