package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.durable.Definitions;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.store.Head;
import io.rowcast.spring.internal.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Stores renamed subscriptions under their new ids where shards run one by one. An engine cannot change an id, so that is done just
 * before a shard is loaded. It waits until this instance answers the others, since an earlier version that no longer finds its
 * subscription asks them for its successor. Thread-safe.
 */
final class ShardRenames {
    private static final Log LOG = LogFactory.getLog(ShardRenames.class);

    private final Set<Rename> pending = ConcurrentHashMap.newKeySet();

    /**
     * Follows the instance's start, and returns once those in its own shards are renamed. Another shard's follow when an instance
     * that declares them loads it.
     *
     * @param restart has a shard loaded again, and says whether this instance runs it
     */
    void begin(Durables own, List<Declared> declared, IntPredicate restart) {
        Map<String, String> aliases = own.branch().seats().aliases();
        Deadline deadline = own.run().deadline();
        try {
            for (Declared one : declared) {
                String former = aliases.get(one.id());
                Member stored = former != null && one.formerIds().contains(former)
                        ? own.owner().find(former, deadline)
                        : null;
                if (stored != null) {
                    pending.add(new Rename(stored.told().owner().duty(), stored.state(), stored.number(), one.id()));
                }
            }
            List<Rename> all = List.copyOf(pending);
            Set<Integer> restarted = all.stream()
                    .map(Rename::shard)
                    .distinct()
                    .filter(restart::test)
                    .collect(Collectors.toSet());
            for (Rename rename : all) {
                while (restarted.contains(rename.shard) && own.owner().find(rename.id, deadline) == null) {
                    own.branch().colleagues().errands().pause(deadline, "its shard has not been loaded again");
                }
            }
        } catch (RowcastException e) {
            LOG.warn("A renamed subscription is still stored under its former id, so keep that in formerIds: "
                    + e.detail());
        }
    }

    void forget() {
        pending.clear();
    }

    /** For a shard that has just been claimed. */
    void applyTo(Store shard) {
        for (Rename rename : List.copyOf(pending)) {
            if (shard.owned().contains(rename.shard)) {
                List<Map.Entry<byte[], byte[]>> definitions = new ArrayList<>();
                shard.load(rename.state, entries -> definitions.addAll(new StateEntries(entries).takeDefinitions()));
                definitions.stream()
                        .filter(one -> Definitions.numberOf(one) == rename.number
                                && !Definitions.idOf(one).equals(rename.id))
                        .forEach(one -> store(shard, rename, one));
                pending.remove(rename);
            }
        }
    }

    private static void store(Store shard, Rename rename, Map.Entry<byte[], byte[]> definition) {
        Head head = shard.head();
        shard.commit(
                head,
                Objects.requireNonNull(head.position()),
                Objects.requireNonNull(head.sourceIdentity()),
                writer -> writer.put(rename.state, definition.getKey(), Definitions.renamed(definition, rename.id)));
        LOG.info("Subscription '" + rename.id + "' has taken the place of '" + Definitions.idOf(definition) + "'");
    }

    private record Rename(int shard, String state, long number, String id) {}
}
