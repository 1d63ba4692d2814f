package io.rowcast.engine;

import io.rowcast.internal.queue.SpillQueue;
import io.rowcast.internal.retain.LoadedRows;
import java.io.UncheckedIOException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one scan, from when their read begins until their store takes them. A read may see transactions that the
 * stream has yet to bring, and a store must not. So the rows follow the changes on their own, until those reach the fence.
 */
final class ScanLoad {
    final LoadedRows rows;
    final RetainedPart reader;

    private final SharedScan shared;
    private final Retention retention;
    private final SpillQueue<TableChange> held;
    private @Nullable Fence fence;
    private boolean overflowed;
    /** Whether a change could not be judged, contradicted the read or found no room. */
    private boolean spoiled;

    ScanLoad(SharedScan shared, RetainedPart reader) {
        this.shared = shared;
        this.reader = reader;
        this.retention = reader.result.reads.retention();
        this.rows = new LoadedRows(shared.spec, shared.rows.columns, retention.loads().own);
        this.held = retention.newQueue();
        shared.load = this;
        shared.rows.loads.add(this);
        retention.loads().add(this);
    }

    boolean isInstalled() {
        return fence != null;
    }

    boolean hasOverflowed() {
        return overflowed;
    }

    void take(TableChange change) {
        if (fence == null) {
            overflowed = overflowed || !held.offer(change);
        } else if (!fence.judges(change.transactionId()) && !fence.isPassedBy(change.position())) {
            spoiled = true;
        } else if (!spoiled && !fence.covers(change.position(), change.transactionId())) {
            spoiled = !rows.apply(change.delta()) || retention.loads().own.isExceeded();
        }
    }

    /** Its read has ended. */
    void install(Fence read) {
        fence = read;
        try {
            for (TableChange change = held.poll(); change != null; change = held.poll()) {
                take(change);
            }
        } catch (UncheckedIOException lost) {
            spoiled = true;
        }
    }

    /** Hands its rows to the store, if the stream has come far enough. */
    void catchUp(Predicate<Fence> reached) {
        if (isCurrent() && fence != null && (spoiled || reached.test(fence))) {
            end();
            if (!spoiled && rows.commit()) {
                shared.rows.store.activate(shared.scan, rows);
            }
            shared.tellUsers();
        }
    }

    /** Its read has come to nothing. */
    void abandon() {
        if (isCurrent()) {
            end();
            shared.tellUsers();
        }
    }

    void end() {
        shared.load = null;
        shared.rows.loads.remove(this);
        retention.loads().remove(this);
        rows.close();
        held.close();
    }

    boolean isCurrent() {
        return equals(shared.load);
    }
}
