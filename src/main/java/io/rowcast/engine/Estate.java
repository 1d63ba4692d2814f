package io.rowcast.engine;

import io.rowcast.Tier;
import io.rowcast.internal.bridge.Handover;
import io.rowcast.internal.result.Bytes;
import io.rowcast.internal.result.RowKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@link Handover} holds: each subscription's place, and copies of the results and rows that were kept for them. */
final class Estate implements Handover {
    final String position;
    final Map<String, Member> members = new HashMap<>();
    final List<Rows> stores = new ArrayList<>();

    Estate(Reads reads, Planner planner, Map<ReadingSubscriber, Request> requests, String position) {
        this.position = position;
        IdentityHashMap<StorableResult, Result> results = new IdentityHashMap<>();
        requests.forEach((subscriber, request) -> {
            StorableResult kept = subscriber.keptResult();
            Result result = kept == null || !subscriber.isFollowing()
                    ? null
                    : results.computeIfAbsent(kept, first -> Result.of(first, reads.checkpoints()));
            long fingerprint = reads.fingerprints().of(planner.choose(request));
            boolean owed = kept != null
                    && !subscriber.options.snapshot()
                    && !subscriber.isFollowing()
                    && !subscriber.awaitsRead();
            members.put(subscriber.id(), new Member(fingerprint, Bytes.of(subscriber::write), result, owed));
        });
        for (SharedRows rows : reads.retention().stores()) {
            if (rows.users().stream().anyMatch(results::containsKey)) {
                stores.add(Rows.of(rows));
            }
        }
    }

    /**
     * One subscription.
     *
     * @param result null unless the engine kept that
     * @param owed whether it had yet to start from rows that had been read. Another read would hide what was committed since
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Member(long fingerprint, byte[] stored, @Nullable Result result, boolean owed) {}

    /** A result as a checkpoint would have it, and whether a checkpoint does. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Result(Tier tier, boolean durable, byte[] summary, List<Map.Entry<RowKey, byte[]>> rows) {

        static Result of(StorableResult kept, Checkpoints checkpoints) {
            List<Map.Entry<RowKey, byte[]>> rows = new ArrayList<>();
            kept.forEachKey(key -> {
                byte[] row = kept.stored(key);
                if (row != null) {
                    rows.add(Map.entry(key, row));
                }
            });
            return new Result(kept.tier(), checkpoints.keeps(kept), Bytes.of(kept::writeSummaryForHeir), rows);
        }
    }

    /** The rows of one store. */
    record Rows(SavedRows.Header header, List<Map.Entry<RowKey, @Nullable Object[]>> rows) {

        static Rows of(SharedRows shared) {
            List<Map.Entry<RowKey, @Nullable Object[]>> rows = new ArrayList<>();
            shared.store.forEachSaved((key, cells) -> rows.add(Map.entry(key, cells)));
            return new Rows(shared.saved.header(), rows);
        }
    }
}
