package io.rowcast.spring.internal.delivery;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One batch on its way to a recipient. After a failure it goes on from the change that failed. */
final class BatchDelivery {

    private final Recipient recipient;
    private final ChangeBatch<Row> batch;
    private final FailureReporter failures;
    private @Nullable List<Change<Row>> changes;
    private int next;

    BatchDelivery(Recipient recipient, ChangeBatch<Row> batch, FailureReporter failures) {
        this.recipient = recipient;
        this.batch = batch;
        this.failures = failures;
    }

    String position() {
        return batch.position();
    }

    /**
     * Makes the next call, and says whether it was the last. Rows are mapped anew for each, so that no attempt sees what an
     * earlier one did to an entity.
     *
     * @param closed asked just before the call, which is then left out
     */
    boolean step(BooleanSupplier closed) throws Throwable {
        // A call that outlasted a stop may still be running when the subscription goes on.
        recipient.calling().lockInterruptibly();
        try {
            return call(closed);
        } finally {
            recipient.calling().unlock();
        }
    }

    private boolean call(BooleanSupplier closed) throws Throwable {
        if (changes == null) {
            changes = mappable();
        }
        Recipient.Receiver<Change<?>> single = recipient.changes();
        if (single != null && next < changes.size()) {
            Change<?> change = MappedChange.of(changes.get(next), recipient.mapper());
            if (!closed.getAsBoolean()) {
                single.receive(change);
                next++;
            }
            return false;
        }
        Recipient.Receiver<ChangeBatch<?>> whole = recipient.batches();
        if (whole != null && !changes.isEmpty()) {
            List<Change<Object>> mapped = changes.stream()
                    .map(change -> MappedChange.of(change, recipient.mapper()))
                    .toList();
            if (closed.getAsBoolean()) {
                return false;
            }
            whole.receive(MappedBatch.of(batch, batch.sequence(), mapped));
        }
        return true;
    }

    /** No retry can supply a cell that the log lacks, so such a change is reported like any other unanswered one. */
    private List<Change<Row>> mappable() {
        List<Change<Row>> mappable =
                batch.changes().stream().filter(recipient::canMap).toList();
        if (mappable.size() < batch.changes().size()) {
            failures.report(FailureReporter.unanswered(
                    batch.subscription(), "the whole row, which the row type needs", batch.position()));
        }
        return mappable;
    }
}
