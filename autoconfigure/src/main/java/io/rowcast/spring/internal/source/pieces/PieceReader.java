package io.rowcast.spring.internal.source.pieces;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.engine.RowChange;
import io.rowcast.engine.StoredFormat;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.source.TransactionSink;
import java.io.ByteArrayOutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives a sink each transaction after a position, whole and once. It passes over those that are sent again, those that a writer
 * left unfinished, and what a writer sends after its successor has begun. One thread at a time.
 */
public final class PieceReader {
    private static final int NONE = -1;

    private final StoredFormat format;
    private final TransactionSink sink;
    private long position;
    private long epoch;

    /** The index of the piece that continues the open transaction. */
    private int expected = NONE;

    private long openAfter;
    private @Nullable ByteArrayOutputStream partialRun;

    public PieceReader(StoredFormat format, TransactionSink sink, String position) {
        this(format, sink, position, 0);
    }

    /** Ignores the writers before an epoch from the start, as when their successor has been seen in an earlier run. */
    public PieceReader(StoredFormat format, TransactionSink sink, String position, long leastEpoch) {
        this.format = format;
        this.sink = sink;
        this.position = Positions.parse(position);
        this.epoch = leastEpoch;
    }

    /** Where the last transaction ends that the sink has taken, or where it started. */
    public String position() {
        return Positions.text(position);
    }

    /**
     * Takes the next piece. The first may be from the middle of a transaction.
     *
     * @param release for the sink, if this piece commits a transaction
     * @return whether it does
     * @throws Discontinuity if a transaction is missing before it
     */
    public boolean accept(Piece piece, Runnable release) throws InterruptedException {
        if (piece.epoch < epoch) {
            return false;
        }
        if (Long.compareUnsigned(piece.predecessor, position) > 0) {
            abort();
            throw new Discontinuity(
                    Discontinuity.Kind.LOST,
                    "the transactions from " + position() + " to " + Positions.text(piece.predecessor)
                            + " are no longer kept");
        }
        if (piece.epoch > epoch || piece.index != expected || piece.predecessor != openAfter) {
            abort();
            epoch = piece.epoch;
        }
        boolean repeated = piece.endsTransaction() && Long.compareUnsigned(piece.position, position) <= 0;
        if (repeated || (expected == NONE && piece.index > 0)) {
            // If its beginning is lost, the next transaction shows that.
            abort();
            return false;
        }
        expected = piece.index + 1;
        openAfter = piece.predecessor;
        for (RowChange change : changesOf(piece)) {
            sink.change(change);
        }
        if (piece.endsTransaction()) {
            expected = NONE;
            sink.commit(piece.position(), piece.transactionId, release);
            position = piece.position;
        }
        return piece.endsTransaction();
    }

    /** Discards the open transaction, if there is one. */
    public void abort() {
        if (expected != NONE) {
            expected = NONE;
            partialRun = null;
            sink.abort();
        }
    }

    private List<RowChange> changesOf(Piece piece) {
        if (partialRun == null && piece.endsRun()) {
            return piece.changes(format);
        }
        ByteArrayOutputStream run = partialRun == null ? new ByteArrayOutputStream() : partialRun;
        run.writeBytes(piece.body);
        partialRun = piece.endsRun() ? null : run;
        return piece.endsRun() ? BRIDGE.readChanges(format, run.toByteArray()) : List.of();
    }
}
