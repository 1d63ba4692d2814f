package io.rowcast.spring.internal.kafka.cluster;

import io.rowcast.engine.StoredFormat;
import io.rowcast.spring.internal.delivery.FailureReporter;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.source.CaptureException;
import io.rowcast.spring.internal.source.TransactionSink;
import io.rowcast.spring.internal.source.pieces.Piece;
import io.rowcast.spring.internal.source.pieces.PieceReader;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** One engine's share of a {@link TopicReader}'s messages: those from its own place on. */
final class Tap {
    private static final Log LOG = LogFactory.getLog(Tap.class);

    private final TransactionSink sink;
    private final PieceReader reader;
    private final Consumer<RuntimeException> onEnd;
    private final long history;

    /** The offset of the first message that it has not had. For the reader's thread, once that has it. */
    long next;

    private volatile Place taken;
    private volatile Place released;
    private volatile boolean closed;

    /** @param onEnd is given a {@link Discontinuity} for a gap, or else what has failed. It must not block */
    Tap(Place from, StoredFormat format, TransactionSink sink, Consumer<RuntimeException> onEnd) {
        this.sink = sink;
        this.reader = new PieceReader(format, sink, from.position(), from.epoch());
        this.onEnd = onEnd;
        this.history = from.history();
        this.next = from.offset();
        this.taken = from;
        this.released = from;
    }

    /** After the last transaction that the sink has taken. */
    Place taken() {
        return taken;
    }

    /** After the last one that the sink no longer needs. */
    Place released() {
        return released;
    }

    /** Begins no further call to the sink. Does not block. */
    void close() {
        closed = true;
    }

    boolean isClosed() {
        return closed;
    }

    void offer(long offset, Piece piece) throws InterruptedException {
        if (closed || offset < next) {
            return;
        }
        try {
            if (!piece.endsTransaction()) {
                reader.accept(piece, () -> {});
                return;
            }
            Place after = new Place(history, piece.epoch(), piece.position(), offset + 1);
            // A sink that has been stopped meanwhile may have dropped it.
            if (reader.accept(piece, () -> released = after) && !closed) {
                taken = after;
            }
        } catch (RuntimeException | Error e) {
            end(e);
        }
    }

    void end(Throwable cause) {
        // A sink that is being stopped may turn a caller away.
        if (closed) {
            return;
        }
        closed = true;
        if (cause instanceof Discontinuity gap) {
            onEnd.accept(gap);
            return;
        }
        String reason = cause instanceof CaptureException
                ? String.valueOf(cause.getMessage())
                : "a transaction could not be taken (" + FailureReporter.describe(cause) + ")";
        LOG.error("Capture stops at " + reader.position() + ": " + reason, FailureReporter.loggable(cause));
        reader.abort();
        sink.ended(reason, reader.position());
        onEnd.accept(new CaptureException(reason));
    }
}
