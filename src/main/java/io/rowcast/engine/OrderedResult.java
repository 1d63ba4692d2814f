package io.rowcast.engine;

import io.rowcast.internal.compile.SnapshotOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one read of a MATCH result gives. Subscribers share a result whatever their orders, but not its reads. */
record OrderedResult(SharedResult rows, @Nullable SnapshotOrder order) {

    static OrderedResult of(ReadingSubscriber subscriber) {
        return new OrderedResult(Objects.requireNonNull(subscriber.result), subscriber.options.order());
    }
}
