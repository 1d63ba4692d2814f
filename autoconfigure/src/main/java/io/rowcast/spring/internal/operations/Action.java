package io.rowcast.spring.internal.operations;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What the endpoint can do to a durable subscription. */
enum Action {
    PAUSE,
    RESUME,
    REBUILD,
    RETRY,
    RETRY_ALL,
    DISCARD,
    DISCARD_ALL,
    DISMISS_GAP,
    DELETE;

    static Action named(String name) {
        return Stream.of(values())
                .filter(action -> action.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> RowcastEndpoint.invalid("the action must be one of " + List.of(values())));
    }

    boolean takesChange() {
        return this == RETRY || this == DISCARD;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
