package io.rowcast.spring.internal.definition;

import io.rowcast.Caller;
import io.rowcast.Change;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options of a subscription.
 *
 * @param throttle the least time between two deliveries; zero unless it is session-bound
 */
public record Options(
        List<Change.Kind> kinds,
        boolean snapshot,
        boolean allowReread,
        Eviction eviction,
        Audience audience,
        Duration throttle) {

    /** Those of a subscription that is made at run time. */
    public static final Options DEFAULTS =
            new Options(List.of(Change.Kind.values()), false, true, Eviction.NONE, Audience.UNSTATED);

    public Options(
            List<Change.Kind> kinds, boolean snapshot, boolean allowReread, Eviction eviction, Audience audience) {
        this(kinds, snapshot, allowReread, eviction, audience, Duration.ZERO);
    }

    public Options on(List<Change.Kind> newKinds) {
        return new Options(newKinds, snapshot, allowReread, eviction, audience, throttle);
    }

    public Options withSnapshot(boolean wanted) {
        return new Options(kinds, wanted, allowReread, eviction, audience, throttle);
    }

    public Options allowingReread(boolean allowed) {
        return new Options(kinds, snapshot, allowed, eviction, audience, throttle);
    }

    public Options with(Eviction newEviction) {
        return new Options(kinds, snapshot, allowReread, newEviction, audience, throttle);
    }

    public Options with(Audience newAudience) {
        return new Options(kinds, snapshot, allowReread, eviction, newAudience, throttle);
    }

    public Options throttled(Duration interval) {
        return new Options(kinds, snapshot, allowReread, eviction, audience, interval);
    }

    public Options as(Caller caller) {
        return with(Audience.of(caller));
    }

    public Options asApplication() {
        return with(Audience.APPLICATION);
    }

    /** Null for the application. */
    public @Nullable Caller caller() {
        return audience.caller();
    }
}
