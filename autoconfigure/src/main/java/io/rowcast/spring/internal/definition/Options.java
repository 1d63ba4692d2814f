package io.rowcast.spring.internal.definition;

import io.rowcast.Caller;
import io.rowcast.Change;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options that every kind of subscription has. */
public record Options(
        List<Change.Kind> kinds, boolean snapshot, boolean allowReread, Eviction eviction, Audience audience) {

    /** Those of a subscription that is made at run time. */
    public static final Options DEFAULTS =
            new Options(List.of(Change.Kind.values()), false, true, Eviction.NONE, Audience.UNSTATED);

    public Options on(List<Change.Kind> newKinds) {
        return new Options(newKinds, snapshot, allowReread, eviction, audience);
    }

    public Options withSnapshot(boolean wanted) {
        return new Options(kinds, wanted, allowReread, eviction, audience);
    }

    public Options allowingReread(boolean allowed) {
        return new Options(kinds, snapshot, allowed, eviction, audience);
    }

    public Options with(Eviction newEviction) {
        return new Options(kinds, snapshot, allowReread, newEviction, audience);
    }

    public Options with(Audience newAudience) {
        return new Options(kinds, snapshot, allowReread, eviction, newAudience);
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
