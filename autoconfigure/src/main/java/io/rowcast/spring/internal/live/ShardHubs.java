package io.rowcast.spring.internal.live;

import io.rowcast.spring.internal.source.Capture;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The hubs of the single shards that an instance runs, as its own hub sees them. Thread-safe. */
final class ShardHubs {
    final ShardRenames renames = new ShardRenames();

    private final Map<Integer, Running> running = new HashMap<>();
    private long lateInFormer;

    synchronized void add(int shard, Hub hub, Capture capture) {
        running.put(shard, new Running(hub, capture));
    }

    synchronized void remove(Hub hub) {
        if (running.values().removeIf(one -> one.hub.equals(hub))) {
            lateInFormer += hub.lateChanges();
        }
    }

    synchronized List<Hub> all() {
        return running.values().stream().map(Running::hub).toList();
    }

    /** Also of those that have gone, so that it only grows. */
    synchronized long lateChanges() {
        return lateInFormer + all().stream().mapToLong(Hub::lateChanges).sum();
    }

    /** Follows the start of an instance that owns no shard by itself. */
    void rename(Durables own, List<Declared> declared) {
        renames.begin(own, declared, this::restart);
    }

    private synchronized boolean restart(int shard) {
        Running found = running.get(shard);
        if (found != null) {
            found.capture.restart("a subscription in it has been renamed");
        }
        return found != null;
    }

    private record Running(Hub hub, Capture capture) {}
}
