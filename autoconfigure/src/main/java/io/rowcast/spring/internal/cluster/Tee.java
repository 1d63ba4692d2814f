package io.rowcast.spring.internal.cluster;

import io.rowcast.engine.RowChange;
import io.rowcast.engine.StoredFormat;
import io.rowcast.spring.internal.setup.Bookmark;
import io.rowcast.spring.internal.setup.Origin;
import io.rowcast.spring.internal.source.TransactionSink;
import io.rowcast.spring.internal.source.pieces.Outline;
import io.rowcast.spring.internal.source.pieces.PieceWriter;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Copies the holder's transactions to the outbox while a follower wants them. It starts and stops only between two. */
final class Tee {

    private final StoredFormat format;
    private final Outline outline;
    private final Outbox outbox;
    private final String source;

    private String position;
    private boolean afterGap;
    private boolean inTransaction;
    private @Nullable Service due;
    private @Nullable PieceWriter writer;

    Tee(StoredFormat format, Outline outline, Origin origin, Outbox outbox) {
        this.format = format;
        this.outline = outline;
        this.outbox = outbox;
        this.source = origin.bookmark().sourceIdentity();
        this.position = origin.bookmark().position();
        this.afterGap = origin.gap() != null;
    }

    /** Answers these requests in place of all earlier ones. On any thread. */
    synchronized void serve(Service service) {
        due = service;
        openIfDue();
    }

    TransactionSink before(TransactionSink sink) {
        return new TransactionSink() {
            @Override
            public void change(RowChange change) throws InterruptedException {
                PieceWriter copy = enter();
                if (copy != null) {
                    copy.change(change);
                }
                sink.change(change);
            }

            @Override
            public void commit(String end, long transactionId, Runnable release) throws InterruptedException {
                PieceWriter copy = enter();
                if (copy != null) {
                    copy.commit(end, transactionId);
                }
                leave(end);
                sink.commit(end, transactionId, outbox.onceWritten(release));
            }

            @Override
            public void abort() {
                PieceWriter copy = enter();
                if (copy != null) {
                    copy.abort();
                }
                leave(null);
                sink.abort();
            }

            @Override
            public void ended(String reason, String last) {
                sink.ended(reason, last);
            }
        };
    }

    private synchronized @Nullable PieceWriter enter() {
        inTransaction = true;
        return writer;
    }

    private synchronized void leave(@Nullable String end) {
        inTransaction = false;
        if (end != null) {
            position = end;
            afterGap = false;
        }
        openIfDue();
    }

    private void openIfDue() {
        Service service = due;
        if (service != null && !inTransaction) {
            outbox.addOpening(new Opening(
                    new Bookmark(position, source), afterGap, service.hasRows(), service.requests(), outline));
            due = null;
            afterGap = false;
            // Rows are in one writer's order, so readers need no epoch.
            writer = service.hasRows()
                    ? new PieceWriter(format, 0, position, Outbox.PIECE_BYTES, (piece, last) -> outbox.addPiece(piece))
                    : null;
        }
    }

    /** What followers have asked for. */
    record Service(Set<Long> requests, boolean hasRows) {

        static final Service NONE = new Service(Set.of(), false);
    }
}
