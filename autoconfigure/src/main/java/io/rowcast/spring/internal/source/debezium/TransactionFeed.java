package io.rowcast.spring.internal.source.debezium;

import io.rowcast.engine.RowChange;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.source.TransactionSink;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** The way into the sink for one engine after another. It knows how far they have delivered and what is released. */
final class TransactionFeed {

    private final TransactionSink sink;
    private final AtomicLong released = new AtomicLong();

    /** Each engine has its own thread, and one that was told to stop may still be inside the sink. */
    private final Lock lock = new ReentrantLock();

    private volatile long delivered;
    private volatile boolean closed;

    /** Counts aborts, so that nothing more is taken from an engine that has been given up. */
    private final AtomicInteger generation = new AtomicInteger();

    TransactionFeed(TransactionSink sink, long start) {
        this.delivered = start;
        this.released.set(start);
        this.sink = sink;
    }

    /** The end of the last transaction that the sink has taken, or where it started. */
    long delivered() {
        return delivered;
    }

    /** The end of the last transaction that the slot may forget, or where the sink started. */
    long released() {
        return released.get();
    }

    /** How far the slot may have been moved. The sink can release a transaction before it returns from taking it. */
    long furthest() {
        return Math.max(delivered, released.get());
    }

    /** An entrance that works until the next abort. */
    Entrance entrance() {
        return new Entrance(generation.get());
    }

    void abort() throws InterruptedException {
        whileOpen(generation.get(), () -> {
            generation.incrementAndGet();
            sink.abort();
        });
    }

    void end(String reason) throws InterruptedException {
        whileOpen(generation.get(), () -> sink.ended(reason, Positions.text(delivered)));
    }

    void close() {
        closed = true;
    }

    boolean isClosed() {
        return closed;
    }

    private void whileOpen(int expectedGeneration, SinkCall call) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            if (!closed && generation.get() == expectedGeneration) {
                call.run();
            }
        } catch (InterruptedException | RuntimeException e) {
            // A sink that is being stopped may turn a caller away. The engine must outlive that, to store releases.
            if (!closed) {
                throw e;
            }
        } finally {
            lock.unlock();
        }
    }

    /** One engine's access to the sink. */
    final class Entrance {

        private final int ownGeneration;

        private Entrance(int ownGeneration) {
            this.ownGeneration = ownGeneration;
        }

        void change(RowChange change) throws InterruptedException {
            whileOpen(ownGeneration, () -> sink.change(change));
        }

        void commit(long end, long transactionId) throws InterruptedException {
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
