package io.rowcast.spring.internal.source;

import io.rowcast.engine.RowChange;
import io.rowcast.spring.internal.setup.Positions;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** The way into the sink for one reader after another. It knows how far they have delivered and what is released. */
public final class TransactionFeed {

    private final TransactionSink sink;
    private final AtomicLong released = new AtomicLong();

    /** Each reader has its own thread, and one that was told to stop may still be inside the sink. */
    private final Lock lock = new ReentrantLock();

    private volatile long delivered;
    private volatile boolean closed;

    /** Counts aborts, so that nothing more is taken from a reader that has been given up. */
    private final AtomicInteger generation = new AtomicInteger();

    public TransactionFeed(TransactionSink sink, long start) {
        this.delivered = start;
        this.released.set(start);
        this.sink = sink;
    }

    /** The end of the last transaction that the sink has taken, or where it started. */
    public long delivered() {
        return delivered;
    }

    /** The end of the last transaction that the slot may forget, or where the sink started. */
    public long released() {
        return released.get();
    }

    /** How far the slot may have been moved. The sink can release a transaction before it returns from taking it. */
    public long furthest() {
        return Math.max(delivered, released.get());
    }

    /** An entrance that works until the next abort. */
    public Entrance entrance() {
        return new Entrance(generation.get());
    }

    public void abort() throws InterruptedException {
        whileOpen(generation.get(), () -> {
            generation.incrementAndGet();
            sink.abort();
        });
    }

    public void end(String reason) throws InterruptedException {
        whileOpen(generation.get(), () -> sink.ended(reason, Positions.text(delivered)));
    }

    public void close() {
        closed = true;
    }

    public boolean isClosed() {
        return closed;
    }

    private void whileOpen(int expectedGeneration, SinkCall call) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            if (!closed && generation.get() == expectedGeneration) {
                call.run();
            }
        } catch (InterruptedException | RuntimeException e) {
            // A sink that is being stopped may turn a caller away. The reader must outlive that, to store releases.
            if (!closed) {
                throw e;
            }
        } finally {
            lock.unlock();
        }
    }

    /** One reader's access to the sink. */
    public final class Entrance {

        private final int ownGeneration;

        private Entrance(int ownGeneration) {
            this.ownGeneration = ownGeneration;
        }

        public void change(RowChange change) throws InterruptedException {
            whileOpen(ownGeneration, () -> sink.change(change));
        }

        /** Discards the open transaction, and stays usable. */
        public void discard() throws InterruptedException {
            whileOpen(ownGeneration, sink::abort);
        }

        public void commit(long end, long transactionId) throws InterruptedException {
            whileOpen(ownGeneration, () -> {
                sink.commit(Positions.text(end), transactionId, () -> released.set(end));
                delivered = end;
            });
        }
    }

    private interface SinkCall {
        void run() throws InterruptedException;
    }
}
