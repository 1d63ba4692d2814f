package io.rowcast.spring.internal.store;

import io.rowcast.spring.internal.store.database.Failures;
import io.rowcast.spring.internal.store.database.StoreException;
import io.rowcast.spring.internal.store.database.StorePool.Access;
import java.util.List;

/** Reads, checks and claims the rows that say how far each shard has come. */
final class ShardHeads {

    private final StoreUnit unit;
    private final String source;
    private final Span span;
    private final Seals seals;

    /** 0 until this instance has claimed the store. */
    private volatile long epoch;

    ShardHeads(StoreUnit unit, String source, Span span, Seals seals) {
        this.unit = unit;
        this.source = source;
        this.span = span;
        this.seals = seals;
    }

    Span span() {
        return span;
    }

    long epoch() {
        return epoch;
    }

    /** In the caller's transaction. */
    void create() {
        for (int shard : span.shards()) {
            ShardRow row = new ShardRow();
            row.source = source;
            row.shard = shard;
            row.checksum = checksum(shard, head(row), 0);
            unit.insert(row);
        }
    }

    Progress read() {
        try {
            return unit.transaction(
                    Access.READ, connection -> checked(unit.shards.all(source, span.first(), span.last())));
        } catch (StoreException e) {
            if (e.kind() != StoreException.Kind.UNUSABLE) {
                throw e;
            }
            // H2 can show a part of another owner's commit. Under their locks the rows are as they really are.
            return unit.transaction(Access.WRITE, connection -> checked(lock()));
        }
    }

    /** Waits for a commit in flight, but for no cursor: those look at the epoch without locking it. */
    Progress claim(boolean whole) {
        Progress claimed = unit.transaction(Access.WRITE, connection -> {
            SourceRow owner = whole ? unit.sources.lock(source) : null;
            List<ShardRow> rows = lock();
            if (whole && isSplit()) {
                throw Failures.split();
            }
            long next = checked(rows).head.epoch() + 1;
            if (whole) {
                if (owner == null || owner.epoch != next - 1) {
                    throw Failures.damaged("rowcast_source does not agree with rowcast_shard");
                }
                owner.epoch = next;
            }
            for (ShardRow row : rows) {
                row.epoch = next;
                row.checksum = checksum(row.shard, head(row), row.lastDelta);
            }
            return checked(rows);
        });
        epoch = claimed.head.epoch();
        return claimed;
    }

    /** For all the shards, in the caller's transaction: whether the feed's row follows theirs. */
    boolean isSplit() {
        return unit.shards.one(source, span.count()) != null;
    }

    /** In the caller's transaction. */
    long lastDelta(int shard) {
        ShardRow row = unit.shards.one(source, shard);
        if (row == null) {
            throw Failures.damaged("shard " + shard + " is missing");
        }
        verify(row);
        if (epoch != 0 && row.epoch != epoch) {
            throw Failures.conflict("has another owner by now");
        }
        return row.lastDelta;
    }

    long checksum(int shard, Head head, long lastDelta) {
        return seals.checksum(
                "shard", shard, head.revision(), head.epoch(), head.position(), head.sourceIdentity(), lastDelta);
    }

    private List<ShardRow> lock() {
        return unit.shards.lockAll(source, span.first(), span.last());
    }

    private Progress checked(List<ShardRow> rows) {
        if (rows.size() != span.count()) {
            throw Failures.damaged("it has " + rows.size() + " of its " + span.count() + " shards");
        }
        Head head = head(rows.get(0));
        long[] lastDeltas = new long[span.count()];
        for (ShardRow row : rows) {
            verify(row);
            if (!head(row).equals(head)) {
                throw Failures.damaged("shards 0 and " + row.shard + " are at different revisions");
            }
            lastDeltas[row.shard - span.first()] = row.lastDelta;
        }
        return new Progress(head, lastDeltas);
    }

    private void verify(ShardRow row) {
        if (row.checksum != checksum(row.shard, head(row), row.lastDelta)) {
            throw Failures.damaged("shard " + row.shard + " does not match its checksum");
        }
    }

    private static Head head(ShardRow row) {
        return new Head(row.revision, row.epoch, row.sourcePosition, row.sourceIdentity);
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Progress(Head head, long[] lastDeltas) {}
}
