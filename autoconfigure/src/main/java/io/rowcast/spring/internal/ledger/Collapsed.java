package io.rowcast.spring.internal.ledger;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.engine.StoredBatch;
import io.rowcast.spring.internal.delivery.NetEffect;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Batches that follow each other, as one with the last change of each key. Changes never cancel out, since an earlier call may
 * have applied some of them before a failure or a crash.
 *
 * @param last whose sequence and position it has
 */
record Collapsed(StoredBatch last, List<Change<Row>> changes) implements ChangeBatch<Row> {

    /** Of the segments that one is made from, which bounds its heap. */
    private static final int MOST_BYTES = 4 << 20;

    /**
     * Null unless at least two of the batches from {@code first} to {@code through} can go together.
     *
     * @param fits whether a batch has the columns of today
     */
    static @Nullable Collapsed of(Pages pages, long first, long through, int mostChanges, Predicate<StoredBatch> fits) {
        Map<Row, Change<Row>> latest = new LinkedHashMap<>();
        Pages.Page page = null;
        StoredBatch last = null;
        long bytes = 0;
        for (long sequence = first; sequence <= through && bytes <= MOST_BYTES; sequence++) {
            if (page == null || !page.has(sequence)) {
                bytes += page == null ? 0 : page.bytes();
                page = pages.fetch(sequence);
            }
            StoredBatch batch = page.get(sequence);
            if (!NetEffect.takes(batch)
                    || !fits.test(batch)
                    || latest.size() + batch.changes().size() > mostChanges) {
                break;
            }
            for (Change<Row> change : batch.changes()) {
                latest.remove(change.key());
                latest.put(change.key(), change);
            }
            last = batch;
        }
        return last == null || last.sequence() == first ? null : new Collapsed(last, List.copyOf(latest.values()));
    }

    @Override
    public String subscription() {
        return last.subscription();
    }

    @Override
    public long sequence() {
        return last.sequence();
    }

    @Override
    public String position() {
        return last.position();
    }

    @Override
    public boolean complete() {
        return last.complete();
    }
}
