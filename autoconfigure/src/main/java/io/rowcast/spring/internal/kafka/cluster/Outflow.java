package io.rowcast.spring.internal.kafka.cluster;

import io.rowcast.engine.RowChange;
import io.rowcast.engine.StoredFormat;
import io.rowcast.spring.internal.kafka.Link;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.source.TransactionSink;
import io.rowcast.spring.internal.source.pieces.PieceWriter;
import io.rowcast.spring.internal.store.Head;
import io.rowcast.spring.internal.store.Store;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/**
 * One start's way from the source into the topic. The source may forget a transaction once the broker has acknowledged it and
 * the store has taken note of that, under this start's epoch. After a failure it takes transactions and releases none.
 */
final class Outflow implements TransactionSink {
    private static final Log LOG = LogFactory.getLog(Outflow.class);

    private final Broker broker;
    private final Store feed;
    private final Capture capture;
    private final Consumer<String> onFailure;
    private final Place start;
    private final Link link;
    private final PieceWriter writer;
    private final Object storing = new Object();

    // For the capture thread.
    private String ending;
    private Runnable release = () -> {};

    private final AtomicLong unanswered = new AtomicLong();
    private volatile Progress acknowledged;

    // These belong to whoever is storing.
    private Head head;
    private @Nullable Progress stored;
    private @Nullable ByteBuffer storedNotes;

    /** A commit whose outcome is unknown has to be repeated as it was. */
    private @Nullable Attempt attempt;

    Outflow(Broker broker, int pieceBytes, Store feed, Head claimed, Edition edition, Source source) {
        this.broker = broker;
        this.feed = feed;
        this.head = claimed;
        this.capture = source.capture();
        this.onFailure = source.onFailure();
        this.start = edition.place();
        this.ending = start.position();
        this.acknowledged = new Progress(start, release);
        this.attempt = new Attempt(acknowledged, capture.notes(), edition);
        this.writer = new PieceWriter(source.format(), edition.epoch(), start.position(), pieceBytes, this::send);
        this.link = broker.producer(pieceBytes);
    }

    @Override
    public void change(RowChange change) throws InterruptedException {
        writer.change(change);
    }

    @Override
    public void commit(String position, long transactionId, Runnable onStored) throws InterruptedException {
        ending = position;
        release = onStored;
        writer.commit(position, transactionId);
    }

    @Override
    public void abort() {
        writer.abort();
    }

    @Override
    public void ended(String reason, String position) {
        onFailure.accept(reason);
    }

    /** Has the database commit, so that a message follows. */
    void announce() {
        try {
            capture.nudge();
        } catch (SQLException e) {
            LOG.debug("The first transaction will announce this start", e);
        }
    }

    /** Stores how far the broker has acknowledged, and lets the source forget that much. On any thread. */
    @SuppressWarnings("ReferenceEquality") // Notes are the same object while they do not change.
    void store() {
        synchronized (storing) {
            Attempt next = attempt;
            if (next == null) {
                Progress latest = acknowledged;
                if (latest.equals(stored)) {
                    return;
                }
                ByteBuffer notes = capture.notes();
                next = new Attempt(latest, notes == storedNotes ? null : notes, null);
                attempt = next;
            }
            head = feed.commit(head, next.progress.place.position(), capture.sourceIdentity(), next::write);
            attempt = null;
            stored = next.progress;
            storedNotes = next.notes == null ? storedNotes : next.notes;
            next.progress.release.run();
        }
    }

    /** Waits for the broker's answers until the deadline. What is not stored is published again by the next holder. */
    void close(Deadline deadline) {
        try {
            boolean patient = true;
            while (patient && unanswered.get() > 0 && !link.isClosed()) {
                patient = deadline.pause(Duration.ofMillis(5));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        link.close();
    }

    private void send(byte[] piece, boolean endsTransaction) {
        if (link.isClosed()) {
            return;
        }
        String position = ending;
        Runnable onStored = release;
        unanswered.incrementAndGet();
        try {
            link.send(broker.message(start.key(), piece), (written, failure) -> {
                if (failure != null) {
                    fail(failure);
                } else if (endsTransaction && !link.isClosed()) {
                    acknowledged = new Progress(
                            new Place(start.history(), start.epoch(), position, written.offset() + 1), onStored);
                }
                unanswered.decrementAndGet();
            });
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    private void fail(Exception cause) {
        if (!link.isClosed()) {
            link.close();
            onFailure.accept("topic " + broker.transactions.topic() + " did not take a transaction: "
                    + NestedExceptionUtils.getMostSpecificCause(cause).getMessage());
        }
    }

    /**
     * Where the transactions come from.
     *
     * @param onFailure is told why no more will be published, and must not block
     */
    record Source(Capture capture, StoredFormat format, Consumer<String> onFailure) {}

    private record Progress(Place place, Runnable release) {}

    /** What is null has not changed. */
    private record Attempt(
            Progress progress,
            @Nullable ByteBuffer notes,
            @Nullable Edition edition) {
        void write(Store.Writer writer) {
            Edition.write(progress.place, writer);
            if (notes != null) {
                Edition.write(notes, writer);
            }
            if (edition != null) {
                edition.writeStart(writer);
            }
        }
    }
}
