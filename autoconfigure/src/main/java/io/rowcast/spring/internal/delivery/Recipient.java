package io.rowcast.spring.internal.delivery;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.spring.internal.mapping.RowMapper;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Where one subscription's results go: each change to one receiver, then the whole batch to another.
 *
 * @param width the number of columns in a complete row
 * @param transaction in which a durable subscription's calls and acknowledgements commit together
 * @param collapses whether a durable subscription's waiting batches are given as one
 * @param calling held while rows are mapped and received
 */
public record Recipient(
        String subscription,
        RowMapper mapper,
        int width,
        @Nullable Receiver<Change<?>> changes,
        @Nullable Receiver<ChangeBatch<?>> batches,
        @Nullable ListenerTransaction transaction,
        boolean collapses,
        Lock calling) {

    public Recipient(
            String subscription,
            RowMapper mapper,
            int width,
            @Nullable Receiver<Change<?>> changes,
            @Nullable Receiver<ChangeBatch<?>> batches) {
        this(subscription, mapper, width, changes, batches, null, false, new ReentrantLock());
    }

    /** The same receivers, for a query that has been planned again. */
    public Recipient with(RowMapper newMapper, int newWidth) {
        return new Recipient(subscription, newMapper, newWidth, changes, batches, transaction, collapses, calling);
    }

    public Recipient in(@Nullable ListenerTransaction newTransaction) {
        return new Recipient(subscription, mapper, width, changes, batches, newTransaction, collapses, calling);
    }

    public Recipient collapsing() {
        return new Recipient(subscription, mapper, width, changes, batches, transaction, true, calling);
    }

    /** Whether the row type can be made: only a {@link Row} can say that it lacks a cell. */
    boolean canMap(Change<Row> change) {
        return mapper.equals(RowMapper.UNMAPPED) || (isComplete(change.row()) && isComplete(change.previous()));
    }

    private boolean isComplete(@Nullable Row row) {
        return row == null || row.columns().size() == width;
    }

    /** A listener, which has handled the value when it returns normally. */
    @FunctionalInterface
    public interface Receiver<T> {

        void receive(T value) throws Throwable;
    }
}
