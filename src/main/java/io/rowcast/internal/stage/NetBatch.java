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
    final Net net;
    final int part;
    private final boolean complete;

    /** Null for a transaction's own batch. A class for each would keep the compiler from seeing through either. */
    final @Nullable ReadOrigin origin;

    /** The {@code part} counts the subscription's batches within the transaction, from 0. */
    public NetBatch(
            Supplier<String> subscription,
            long sequence,
            String position,
            Net net,
            int part,
            boolean complete,
            @Nullable ReadOrigin origin) {
        this.subscription = subscription;
        this.sequence = sequence;
        this.position = position;
        this.net = net;
        this.part = part;
        this.complete = complete;
        this.origin = origin;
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
        return new Changes(subscription, position, net, part, origin);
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

    // These three copy the batch's fields and do not point to each other. Only then can the compiler do without
    // allocating any of them, or the batch, for a listener that just loops over the changes.

    private static final class Changes extends AbstractList<Change<Row>> implements RandomAccess {
        private final Supplier<String> subscription;
        private final String position;
        private final Net net;
        private final int part;
        private final @Nullable ReadOrigin origin;

        Changes(Supplier<String> subscription, String position, Net net, int part, @Nullable ReadOrigin origin) {
            this.subscription = subscription;
            this.position = position;
            this.net = net;
            this.part = part;
            this.origin = origin;
        }

        @Override
        public Change<Row> get(int index) {
            return new NetChange(
                    subscription, position, origin, part, index, net.get(Objects.checkIndex(index, size())));
        }

        @Override
        public int size() {
            return net.size();
        }

        @Override
        public Iterator<Change<Row>> iterator() {
            return new Cursor(subscription, position, net, part, origin);
        }
    }

    private static final class Cursor implements Iterator<Change<Row>> {
        private final Supplier<String> subscription;
        private final String position;
        private final Net net;
        private final int part;
        private final @Nullable ReadOrigin origin;
        private int next;

        Cursor(Supplier<String> subscription, String position, Net net, int part, @Nullable ReadOrigin origin) {
            this.subscription = subscription;
            this.position = position;
            this.net = net;
            this.part = part;
            this.origin = origin;
        }

        @Override
        public boolean hasNext() {
            return next < net.size();
        }

        @Override
        public Change<Row> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            int index = next++;
            return new NetChange(subscription, position, origin, part, index, net.get(index));
        }
    }

    private record NetChange(
            Supplier<String> subscriber,
            String position,
            @Nullable ReadOrigin origin,
            int part,
            int index,
            Effect effect)
            implements Change<Row> {

        /** Made of what the source repeats when it sends the transaction again, which the sequence is not. */
        @Override
        public String id() {
            return subscription() + "@" + position + ":" + part + "." + index
                    + (origin == null ? "" : "~" + origin.stamp());
        }

        @Override
        public String subscription() {
            return subscriber.get();
        }

        @Override
        public Kind kind() {
            return effect().kind;
        }

        @Override
        public Cause cause() {
            if (origin != null) {
                return origin.causeOf(kind());
            }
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
            @Nullable Object[] cells = effect.previous();
            return cells == null ? null : effect.shape.row(cells);
        }

        /** Holds no row value, so that it is safe to log. */
        @Override
        public String toString() {
            return kind() + " " + id();
        }
    }
}
