package io.rowcast.spring.internal.store;

import io.rowcast.engine.StateSink;
import java.util.Iterator;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * All that one source has stored. Thread-safe, but one thread at a time claims, loads and commits.
 *
 * <p>Every call throws {@link StoreException} if the store cannot be reached, is damaged, or is another owner's by now.
 */
public interface Store extends AutoCloseable {

    /** Fixed when the store is created. */
    int shards();

    /** Random, and fixed when the store is created. */
    byte[] keySecret();

    /** Where the last commit left it, without claiming it. */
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
     * <p>After {@link StoreException.Kind#UNAVAILABLE} the outcome is unknown. Call it again with the same arguments: it
     * then finds out from the store whether the first attempt took effect, and never applies the contents twice.
     *
     * @param contents writes the same each time that it is called
     */
    Head commit(Head expected, String position, String sourceIdentity, Consumer<Writer> contents);

    /** Usable once it has been claimed. */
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
