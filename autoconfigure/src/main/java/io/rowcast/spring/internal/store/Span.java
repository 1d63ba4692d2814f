package io.rowcast.spring.internal.store;

import io.rowcast.spring.internal.store.run.StateKeys;
import java.util.List;
import java.util.stream.IntStream;

/** The consecutive shards that have one owner, and so one position: all of them, or one. */
record Span(int first, int count) {
    int last() {
        return first + count - 1;
    }

    List<Integer> shards() {
        return IntStream.rangeClosed(first, last()).boxed().toList();
    }

    /** Where a state is kept, counted from the first. */
    int placeOf(byte[] name) {
        return StateKeys.shard(name, count);
    }
}
