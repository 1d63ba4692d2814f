package io.rowcast.cdc;

import static io.rowcast.cdc.StreamParser.malformed;

import io.rowcast.engine.RowChange;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.position.Positions;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes transactions of a stream's events. A transaction is <em>marked</em> if the stream says where it begins and ends. An
 * unmarked one lasts as long as its rows have the same id.
 */
final class Feed {

    private enum State {
        IDLE,
        MARKED,
        UNMARKED
    }

    /** The partitions and partitioned tables that were truncated since the last row change. */
    private final Set<StreamTable> truncated = new LinkedHashSet<>();

    private @Nullable ChangeSink sink;
    private boolean inSink;
    private State state = State.IDLE;
    private long id = Commit.NO_ID;
    private @Nullable Instant time;
    private long lastRow;
    private long lastEnd;

    void deliverTo(ChangeSink next) {
        sink = next;
    }

    /** Whether a call of the sink has not returned. */
    boolean isInSink() {
        return inSink;
    }

    boolean isMarked() {
        return state == State.MARKED;
    }

    boolean isOpen(long transactionId) {
        return state != State.IDLE && id == transactionId;
    }

    void begin(long transactionId) {
        if (state == State.MARKED) {
            throw malformed("a transaction begins before " + current() + " has committed");
        }
        endUnmarked();
        open(State.MARKED, transactionId);
    }

    /** A logical message that is part of its transaction. */
    void message(String prefix) {
        inSink = true;
        Objects.requireNonNull(sink).message(prefix);
        inSink = false;
    }

    /**
     * Comes before the changes of a message that says which transaction it is of.
     *
     * @param position the row's own, or 0
     */
    void row(long transactionId, long position, @Nullable Instant committed) {
        if (state == State.MARKED) {
            requireSame(transactionId);
        } else if (state == State.IDLE || transactionId != id || transactionId == Commit.NO_ID) {
            endUnmarked();
            open(State.UNMARKED, transactionId);
        }
        lastRow = position;
        time = committed;
    }

    /** Comes after them. A row outside any transaction need not wait for the next. */
    void rowEnded() {
        if (id == Commit.NO_ID) {
            endUnmarked();
        }
    }

    void change(RowChange change) {
        settleTruncations();
        deliver(change);
    }

    void truncate(StreamTable table) {
        if (table.isWanted()) {
            deliver(table.table().truncate());
        }
        if (table.isInPartitionTree()) {
            truncated.add(table);
        }
    }

    /** @param end where the transaction ends in the log, or 0 if the stream does not say */
    void commit(long transactionId, long end, @Nullable Instant committed) {
        requireSame(transactionId);
        id = transactionId == Commit.NO_ID ? id : transactionId;
        settleTruncations();
        // A row's position can be lower than the last commit's, since an older transaction may commit later.
        lastEnd = end != 0 ? end : Long.compareUnsigned(lastRow, lastEnd) > 0 ? lastRow : lastEnd + 1;
        Commit commit = new Commit(Positions.text(lastEnd), end != 0, id, time != null ? time : committed);
        state = State.IDLE;
        time = null;
        lastRow = 0;
        inSink = true;
        Objects.requireNonNull(sink).commit(commit);
        inSink = false;
    }

    void finish() {
        if (state == State.MARKED) {
            throw malformed("the stream ends before " + current() + " has committed");
        }
        endUnmarked();
    }

    private void open(State kind, long transactionId) {
        state = kind;
        id = transactionId;
        inSink = true;
        Objects.requireNonNull(sink).begin(transactionId);
        inSink = false;
    }

    private void endUnmarked() {
        if (state == State.UNMARKED) {
            commit(id, 0, null);
        }
    }

    private void requireSame(long transactionId) {
        if (transactionId != id && transactionId != Commit.NO_ID && id != Commit.NO_ID) {
            throw malformed("it is of transaction " + transactionId + ", but " + current() + " has not committed");
        }
    }

    private String current() {
        return id == Commit.NO_ID ? "the last transaction" : "transaction " + id;
    }

    /** A stream may name only the partitions of a table that was truncated. */
    private void settleTruncations() {
        if (truncated.isEmpty()) {
            return;
        }
        Set<StreamTable> settled = new LinkedHashSet<>(truncated);
        for (StreamTable partition : truncated) {
            for (StreamTable whole = partition.parent(); whole != null; whole = whole.parent()) {
                if (whole.isWanted() && settled.add(whole)) {
                    if (!whole.isCoveredBy(truncated)) {
                        throw ErrorCode.GAP.exception("partition " + partition.table() + " was truncated, and the"
                                + " stream does not say which rows of " + whole.table() + " it had");
                    }
                    deliver(whole.table().truncate());
                }
            }
        }
        truncated.clear();
    }

    private void deliver(RowChange change) {
        inSink = true;
        Objects.requireNonNull(sink).change(change);
        inSink = false;
    }
}
