package io.rowcast.internal.stage;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import java.util.AbstractList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A subscriber's view of a {@link Net}. One small object for each match: changes and rows are made on request. */
public final class NetBatch implements ChangeBatch<Row> {

    private final Supplier<String> subscription;
    private final long sequence;
    private final String position;
    private final Net net;
    private final int part;
    private final boolean complete;

    /** The {@code part} counts the subscription's batches within the transaction, from 0. */
    public NetBatch(
            Supplier<String> subscription, long sequence, String position, Net net, int part, boolean complete) {
        this.subscription = subscription;
        this.sequence = sequence;
        this.position = position;
        this.net = net;
        this.part = part;
        this.complete = complete;
    }

    @Override
    public String subscription() {
        return subscription.get();
    }

    @Override
    public long sequence() {
        return sequence;
    }

    @Override
    public String position() {
        return position;
    }

    @Override
    public List<Change<Row>> changes() {
        return new Changes();
    }

    @Override
    public boolean complete() {
        return complete;
    }

    /** Holds no row value, so that it is safe to log. */
    @Override
    public String toString() {
        return "batch " + sequence + " of " + subscription() + " at " + position + ", " + net.size() + " changes";
    }

    private final class Changes extends AbstractList<Change<Row>> implements RandomAccess {
        @Override
        public Change<Row> get(int index) {
            return new NetChange(NetBatch.this, Objects.checkIndex(index, size()));
        }

        @Override
        public int size() {
            return net.size();
        }

        /** Unlike the inherited one it does not hold this list, so the compiler can do without allocating either. */
        @Override
        public Iterator<Change<Row>> iterator() {
            return new Cursor(NetBatch.this);
        }
    }

    private static final class Cursor implements Iterator<Change<Row>> {
        private final NetBatch batch;
        private int next;

        Cursor(NetBatch batch) {
            this.batch = batch;
        }

        @Override
        public boolean hasNext() {
            return next < batch.net.size();
        }

        @Override
        public Change<Row> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            return new NetChange(batch, next++);
        }
    }

    private record NetChange(NetBatch batch, int index) implements Change<Row> {

        /** Made of what the source repeats when it sends the transaction again, which the sequence is not. */
        @Override
        public String id() {
            return subscription() + "@" + batch.position + ":" + batch.part + "." + index;
        }

        @Override
        public String subscription() {
            return batch.subscription();
        }

        @Override
        public Kind kind() {
            return effect().kind;
        }

        @Override
        public Cause cause() {
            return kind() == Kind.RESET ? Cause.TRUNCATE : Cause.WRITE;
        }

        @Override
        public Row key() {
            return effect().key();
        }

        @Override
        public @Nullable Row row() {
            return effect().row;
        }

        @Override
        public @Nullable Row previous() {
            return effect().previous;
        }

        /** Holds no row value, so that it is safe to log. */
        @Override
        public String toString() {
            return kind() + " " + id();
        }

        private Effect effect() {
            return batch.net.get(index);
        }
    }
}
