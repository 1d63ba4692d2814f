package io.rowcast.spring.internal.ledger;

import io.rowcast.RowcastException;
import io.rowcast.engine.StoredBatch;
import io.rowcast.spring.internal.store.Ledger;
import io.rowcast.spring.internal.store.Segment;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Finds one subscription's batches. It keeps none alive, so a courier that waits costs no memory for them. Thread-safe. */
final class Pages {

    private static final int READ_BYTES = 256 * 1024;

    private final Depot depot;
    private final long subscription;
    private final String id;
    private final IntConsumer onOpened;
    private volatile WeakReference<@Nullable Page> latest = new WeakReference<>(null);

    /** @param onOpened hears the size of each segment that is opened */
    Pages(Depot depot, long subscription, String id, IntConsumer onOpened) {
        this.onOpened = onOpened;
        this.depot = depot;
        this.subscription = subscription;
        this.id = id;
    }

    /** The page with this batch, unless that would take a read of the store. */
    @Nullable
    Page atHand(long sequence) {
        Page page = latest.get();
        if (page != null && page.has(sequence)) {
            return page;
        }
        Segment segment = depot.segments().find(subscription, sequence);
        return segment == null ? null : open(segment, sequence);
    }

    /** The page with this batch, which has been committed. */
    Page fetch(long sequence) {
        Page page = atHand(sequence);
        if (page != null) {
            return page;
        }
        List<Segment> segments = depot.read(() -> depot.ledger().read(subscription, sequence, READ_BYTES));
        if (segments.isEmpty()) {
            throw missing(sequence);
        }
        segments.forEach(depot.segments()::add);
        return open(segments.get(0), sequence);
    }

    /** The batch that holds only this change. */
    StoredBatch open(Ledger.Parked parked) {
        return depot.format().readBatches(parked.payload(), id).get(0);
    }

    private Page open(Segment segment, long sequence) {
        Page page = new Page(
                segment.firstSequence(), depot.format().readBatches(segment.payload(), id), segment.payload().length);
        if (!page.has(sequence) || page.get(sequence).sequence() != sequence) {
            throw missing(sequence);
        }
        latest = new WeakReference<>(page);
        onOpened.accept(segment.payload().length);
        return page;
    }

    private static RowcastException missing(long sequence) {
        return new RowcastException("DAMAGED_STATE", "the store lacks batch " + sequence, null);
    }

    /** The batches of one segment. */
    record Page(long firstSequence, List<StoredBatch> batches, int bytes) {

        boolean has(long sequence) {
            return sequence >= firstSequence && sequence - firstSequence < batches.size();
        }

        StoredBatch get(long sequence) {
            return batches.get((int) (sequence - firstSequence));
        }
    }
}
