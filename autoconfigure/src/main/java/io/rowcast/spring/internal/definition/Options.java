package io.rowcast.spring.internal.definition;

import io.rowcast.Change;
import java.util.List;

/** The options that every kind of subscription has. */
public record Options(List<Change.Kind> kinds, boolean snapshot, boolean allowReread, Eviction eviction) {

    /** Those of a subscription that is made at run time. */
    public static final Options DEFAULTS = new Options(List.of(Change.Kind.values()), false, true, Eviction.NONE);

    public Options on(List<Change.Kind> newKinds) {
        return new Options(newKinds, snapshot, allowReread, eviction);
    }

    public Options withSnapshot(boolean wanted) {
        return new Options(kinds, wanted, allowReread, eviction);
    }

    public Options allowingReread(boolean allowed) {
        return new Options(kinds, snapshot, allowed, eviction);
    }

    public Options with(Eviction newEviction) {
        return new Options(kinds, snapshot, allowReread, newEviction);
    }
}
