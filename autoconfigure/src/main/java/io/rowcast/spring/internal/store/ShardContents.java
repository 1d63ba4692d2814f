package io.rowcast.spring.internal.store;

import io.rowcast.spring.internal.store.database.Failures;
import io.rowcast.spring.internal.store.database.StorePool.Access;
import io.rowcast.spring.internal.store.run.MergePolicy;
import io.rowcast.spring.internal.store.run.Run;
import io.rowcast.spring.internal.store.run.RunMerge;
import io.rowcast.spring.internal.store.run.RunReader;
import io.rowcast.spring.internal.store.run.RunWriter;
import io.rowcast.spring.internal.store.run.StateKeys;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;

/**
 * Reads and merges the runs of shards. Each works in one snapshot, so a merge by anyone else goes unnoticed. A merge swaps
 * runs for their equivalent in one transaction, and touches no row that a commit does.
 */
final class ShardContents {

    private static final int PARTS_DELETED_AT_ONCE = 8;

    private final StoreUnit unit;
    private final String source;
    private final Seals seals;
    private final ShardHeads heads;

    ShardContents(StoreUnit unit, String source, Seals seals, ShardHeads heads) {
        this.unit = unit;
        this.source = source;
        this.seals = seals;
        this.heads = heads;
    }

    static Object[] columns(int shard, long firstDelta, long lastDelta, int part) {
        return new Object[] {"chunk", shard, firstDelta, lastDelta, part};
    }

    void load(int shard, BiConsumer<String, Iterator<Map.Entry<byte[], byte[]>>> states) {
        while (!tryLoad(shard, states)) {
            // The last owner ended before it could merge a very large commit.
            merge(shard, false);
        }
    }

    private boolean tryLoad(int shard, BiConsumer<String, Iterator<Map.Entry<byte[], byte[]>>> states) {
        return unit.transaction(Access.SNAPSHOT_READ, connection -> {
            List<Run> runs = runs(shard);
            if (runs.size() == MergePolicy.MOST_RUNS || !MergePolicy.fitInMemory(runs)) {
                return false;
            }
            if (!runs.isEmpty()) {
                StateKeys.split(read(shard, runs), states);
            }
            return true;
        });
    }

    /** One step. True if more are called for. */
    boolean merge(int shard, boolean whole) {
        return unit.transaction(Access.SNAPSHOT_WRITE, connection -> {
            List<Run> all = runs(shard);
            List<Run> runs = MergePolicy.choose(all, whole);
            if (runs.isEmpty()) {
                return false;
            }
            long first = runs.get(0).firstDelta();
            long last = runs.get(runs.size() - 1).lastDelta();
            RunWriter merged = new RunWriter((part, plain, length, isLast) -> {
                ChunkRow row = new ChunkRow();
                row.source = source;
                row.shard = shard;
                row.firstDelta = first;
                row.lastDelta = last;
                row.part = part;
                row.plainBytes = length;
                row.payload = seals.seal(plain, length, isLast, columns(shard, first, last, part));
                unit.insert(row);
            });
            read(shard, runs).writeTo(merged);
            delete(shard, runs, first, last);
            // Not for the deltas that have come meanwhile, or it would never rest under load.
            return all.size() == MergePolicy.MOST_RUNS || MergePolicy.isPartial(all, whole);
        });
    }

    /** A megabyte or two at a time, since H2 holds several copies of a statement's rows in memory. */
    private void delete(int shard, List<Run> runs, long first, long last) {
        int start = 0;
        long bytes = 0;
        for (int i = 0; i < runs.size(); i++) {
            bytes += runs.get(i).bytes();
            if (bytes >= PARTS_DELETED_AT_ONCE * Run.CHUNK_BYTES || i == runs.size() - 1) {
                deleteTogether(shard, runs.subList(start, i + 1), first, last);
                start = i + 1;
                bytes = 0;
            }
        }
    }

    private void deleteTogether(int shard, List<Run> runs, long first, long last) {
        long from = runs.get(0).firstDelta();
        long to = runs.get(runs.size() - 1).lastDelta();
        long left = runs.stream().mapToLong(Run::parts).sum();
        long most = runs.stream().mapToLong(Run::parts).max().orElse(0);
        for (int part = 0; part < most; part += PARTS_DELETED_AT_ONCE) {
            left -= unit.chunks.deleteWithin(
                    source, shard, from, to, part, part + PARTS_DELETED_AT_ONCE - 1, first, last);
            unit.unload();
        }
        if (left != 0) {
            throw Failures.unavailable("another instance is merging shard " + shard);
        }
    }

    /** The first so many, which must account for each delta exactly once. */
    private List<Run> runs(int shard) {
        long lastDelta = heads.lastDelta(shard);
        List<Run> runs = unit.chunks.runs(source, shard, Limit.of(MergePolicy.MOST_RUNS));
        long next = 1;
        for (Run run : runs) {
            if (run.firstDelta() > next) {
                throw Failures.damaged("shard " + shard + " lacks delta " + next);
            }
            if (run.firstDelta() < next || run.lastDelta() > lastDelta) {
                throw Failures.damaged("shard " + shard + " has a stray chunk at delta " + run.firstDelta());
            }
            next = run.lastDelta() + 1;
        }
        if (next <= lastDelta && runs.size() < MergePolicy.MOST_RUNS) {
            throw Failures.damaged("shard " + shard + " lacks delta " + next);
        }
        return runs;
    }

    private RunMerge read(int shard, List<Run> runs) {
        long first = runs.get(0).firstDelta();
        Map<Long, ChunkRow> starts = new HashMap<>();
        unit.chunks
                .parts(source, shard, first, runs.get(runs.size() - 1).firstDelta(), 0)
                .forEach(row -> starts.put(row.firstDelta, row));
        unit.forget();
        List<RunReader> readers = new ArrayList<>();
        for (Run run : runs) {
            readers.add(new RunReader(readers.size(), new Chunks(shard, run, starts.remove(run.firstDelta()))));
        }
        return new RunMerge(readers, first == 1);
    }

    /** The verified contents of a run's parts. */
    private final class Chunks implements Iterator<byte[]> {

        private final int shard;
        private final Run run;
        private @Nullable ChunkRow start;
        private int part;
        private boolean ended;

        Chunks(int shard, Run run, @Nullable ChunkRow start) {
            this.shard = shard;
            this.run = run;
            this.start = start;
        }

        @Override
        public boolean hasNext() {
            return !ended;
        }

        @Override
        public byte[] next() {
            ChunkRow row = part == 0 ? start : fetch();
            start = null;
            if (row == null) {
                throw Failures.damaged(name() + " is missing");
            }
            byte[] plain = seals.open(
                    row.payload, row.plainBytes, this::name, columns(shard, run.firstDelta(), run.lastDelta(), part));
            ended = Seals.isLast(row.payload);
            if (ended && part + 1 != run.parts()) {
                throw Failures.damaged("a stray chunk follows " + name());
            }
            part++;
            return plain;
        }

        private @Nullable ChunkRow fetch() {
            try {
                ChunkRow row = unit.chunks.part(source, shard, run.firstDelta(), run.lastDelta(), part);
                unit.forget();
                return row;
            } catch (PersistenceException e) {
                // Here already, because it passes through the code that takes the entries.
                throw Failures.of(e);
            }
        }

        private String name() {
            return "part " + part + " of deltas " + run.firstDelta() + " to " + run.lastDelta() + " of shard " + shard;
        }
    }
}
