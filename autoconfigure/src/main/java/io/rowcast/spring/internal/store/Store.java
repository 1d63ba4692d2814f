package io.rowcast.spring.internal.store;

import io.rowcast.engine.StateSink;
import io.rowcast.spring.internal.store.run.StateKeys;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * All that one source has stored. Thread-safe, but one thread at a time claims, loads and commits.
 *
 * <p>Every call throws {@code StoreException} if the store cannot be reached, is damaged, or is another owner's by now.
 */
public interface Store extends AutoCloseable {

    /** Fixed when the store is created. */
    int shards();

    /** The numbers of the shards that a claim, a load and a commit are about: all, unless this is a {@link #shard}. */
    List<Integer> owned();

    /** The shard in which a new subscription is made. It stays there through edits and renames. */
    default int shardOf(String id) {
        return StateKeys.shard(id.getBytes(StandardCharsets.UTF_8), shards());
    }

    /** Whether each shard has an owner and a position of its own. It can then no longer be claimed as a whole. */
    boolean isSplit();

    /**
     * Claims it and splits it, in one commit, and adds the {@link #feed} at its position.
     *
     * @param isCommon whether a state has this name that every shard needs a copy of
     */
    void split(Predicate<String> isCommon);

    /**
     * One shard of a split store, as a store that keeps every state there. It uses this one's connections and ledger, which
     * closing it leaves open.
     */
    Store shard(int shard);

    /** The same for one more shard, in which the lease holder keeps how far it has published. */
    default Store feed() {
        return shard(shards());
    }

    /** Random, and fixed when the store is created. */
    byte[] keySecret();

    /** Where the last commit left it, without claiming it. A split store as a whole is where its feed is. */
    Head head();

    /** Makes this the only owner: an earlier one can commit and acknowledge nothing more. */
    Head claim();

    /**
     * Streams every state that has entries, shard by shard, in the order of their names. Entries come in the order of their
     * keys as unsigned bytes, and need not all be taken.
     */
    void load(BiConsumer<String, Iterator<Map.Entry<byte[], byte[]>>> states);

    /** The same for one state, if it has entries. It reads that state's whole shard, and needs no claim. */
    void load(String state, Consumer<Iterator<Map.Entry<byte[], byte[]>>> entries);

    /**
     * One store transaction, under a compare-and-set on the revision and the epoch of each shard. The contents stream
     * through, and may be far larger than the heap.
     *
     * <p>After {@code StoreException.Kind.UNAVAILABLE} the outcome is unknown. Call it again with the same arguments: it
     * then finds out from the store whether the first attempt took effect, and never applies the contents twice.
     *
     * @param contents writes the same each time that it is called
     */
    Head commit(Head expected, String position, String sourceIdentity, Consumer<Writer> contents);

    /** It needs no claim. After one, it moves cursors only until the next owner has claimed the store. */
    Ledger ledger();

    /** Also stops merging. */
    @Override
    void close();

    /** A state's name decides its shard. */
    interface Writer extends StateSink {

        void append(Segment segment);

        /** Removes a subscription's segments, cursor and parked changes. */
        void delete(long subscription);
    }
}
