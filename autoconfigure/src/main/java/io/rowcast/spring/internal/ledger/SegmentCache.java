package io.rowcast.spring.internal.ledger;

import io.rowcast.spring.internal.store.Segment;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The segments that were committed or read last, of all subscriptions together. Thread-safe. */
final class SegmentCache {

    private static final int ENTRY_BYTES = 160;

    private final long limit;
    private final Map<Key, Segment> oldestFirst = new LinkedHashMap<>();
    private final NavigableSet<Key> keys =
            new TreeSet<>(Comparator.comparingLong(Key::subscription).thenComparingLong(Key::lastSequence));
    private long bytes;

    SegmentCache(long limit) {
        this.limit = limit;
    }

    synchronized void add(Segment segment) {
        Key key = new Key(segment.subscription(), segment.lastSequence());
        if (weight(segment) <= limit && keys.add(key)) {
            oldestFirst.put(key, segment);
            bytes += weight(segment);
            while (bytes > limit) {
                remove(oldestFirst.keySet().iterator().next());
            }
        }
    }

    /** The one that holds this batch. */
    synchronized @Nullable Segment find(long subscription, long sequence) {
        Key key = keys.ceiling(new Key(subscription, sequence));
        Segment segment = key == null || key.subscription() != subscription ? null : oldestFirst.get(key);
        return segment != null && segment.firstSequence() <= sequence ? segment : null;
    }

    /** Drops those that end before this batch. */
    synchronized void forget(long subscription, long sequence) {
        List.copyOf(keys.subSet(new Key(subscription, 0), new Key(subscription, sequence)))
                .forEach(this::remove);
    }

    private void remove(Key key) {
        keys.remove(key);
        bytes -= weight(Objects.requireNonNull(oldestFirst.remove(key)));
    }

    private static long weight(Segment segment) {
        return (long) segment.payload().length + ENTRY_BYTES;
    }

    private record Key(long subscription, long lastSequence) {}
}
