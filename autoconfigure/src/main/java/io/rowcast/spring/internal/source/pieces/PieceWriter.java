package io.rowcast.spring.internal.source.pieces;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.engine.RowChange;
import io.rowcast.engine.StoredFormat;
import io.rowcast.internal.bridge.ChangeWriter;
import io.rowcast.spring.internal.setup.Positions;
import java.util.Arrays;

/** Cuts transactions into pieces, and holds no more than one piece and one row. One thread at a time. */
public final class PieceWriter {
    private final StoredFormat format;
    private final long epoch;
    private final int bodyBytes;
    private final Out out;
    private ChangeWriter run;
    private long predecessor;
    private int index;

    /**
     * @param epoch higher than that of every earlier writer
     * @param start it is given every transaction that ends after this
     * @param pieceBytes no piece is larger
     */
    public PieceWriter(StoredFormat format, long epoch, String start, int pieceBytes, Out out) {
        if (pieceBytes <= Piece.OVERHEAD) {
            throw new IllegalArgumentException("A piece of " + pieceBytes + " bytes has no room for a change");
        }
        this.format = format;
        this.epoch = epoch;
        this.predecessor = Positions.parse(start);
        this.bodyBytes = pieceBytes - Piece.OVERHEAD;
        this.out = out;
        this.run = BRIDGE.changeWriter(format);
    }

    public void change(RowChange change) throws InterruptedException {
        // At half, so that the next row seldom makes it too large for one piece.
        if (run.size() > bodyBytes / 2) {
            endRun(Piece.ENDS_RUN, 0, 0);
        }
        run.add(change);
    }

    public void commit(String position, long transactionId) throws InterruptedException {
        long end = Positions.parse(position);
        endRun(Piece.ENDS_RUN | Piece.ENDS_TRANSACTION, end, transactionId);
        predecessor = end;
        index = 0;
    }

    /** Gives up the current transaction. Readers drop what they have of it when the next one begins. */
    public void abort() {
        run = BRIDGE.changeWriter(format);
        index = 0;
    }

    private void endRun(int flags, long position, long transactionId) throws InterruptedException {
        byte[] bytes = run.toBytes();
        run = BRIDGE.changeWriter(format);
        for (int from = 0; from < bytes.length; ) {
            int to = from + Math.min(bodyBytes, bytes.length - from);
            Piece piece = new Piece(
                    to == bytes.length ? flags : 0,
                    epoch,
                    index++,
                    predecessor,
                    position,
                    transactionId,
                    Arrays.copyOfRange(bytes, from, to));
            out.piece(piece.toBytes(), piece.endsTransaction());
            from = to;
        }
    }

    /** Takes the pieces in order. */
    public interface Out {
        void piece(byte[] bytes, boolean endsTransaction) throws InterruptedException;
    }
}
