package io.rowcast.spring.internal.delivery;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.spring.internal.mapping.RowMappingException;
import java.util.AbstractList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** One batch on its way to a recipient. Rows are mapped anew for each call, so that none sees what another did to an entity. */
public final class BatchDelivery {

    private final Recipient recipient;
    private final ChangeBatch<Row> batch;
    private final FailureReporter failures;
    private final Telemetry telemetry;
    private boolean reportedUnanswered;
    private int next;

    public BatchDelivery(Recipient recipient, ChangeBatch<Row> batch, FailureReporter failures, Telemetry telemetry) {
        this.recipient = recipient;
        this.batch = batch;
        this.failures = failures;
        this.telemetry = telemetry;
    }

    String position() {
        return batch.position();
    }

    /**
     * Makes the next call, and says whether it was the last. After a failure it goes on from the change that failed.
     *
     * @param closed asked just before the call, which is then left out
     */
    boolean step(BooleanSupplier closed) throws Throwable {
        Caller unlessClosed = call -> {
            if (!closed.getAsBoolean()) {
                call.make();
            }
        };
        if (recipient.changes() != null && next < batch.changes().size()) {
            change(next, unlessClosed);
            next++;
            return false;
        }
        whole(0, unlessClosed);
        return !closed.getAsBoolean();
    }

    /** Hands one change to the receiver of changes. The caller is not used if there is nothing to hand over. */
    public void change(int index, Caller caller) throws Throwable {
        Recipient.Receiver<Change<?>> receiver = recipient.changes();
        Change<Row> change = batch.changes().get(index);
        if (receiver != null && isAnswered(change)) {
            alone(() -> {
                Change<?> mapped = MappedChange.of(change, recipient.mapper());
                telemetry.call(batch, 1, () -> caller.call(() -> receiver.receive(mapped)));
            });
        }
    }

    /** The same for the receiver of batches, and the changes from an index on. */
    public void whole(int from, Caller caller) throws Throwable {
        Recipient.Receiver<ChangeBatch<?>> receiver = recipient.batches();
        if (receiver == null) {
            return;
        }
        List<Change<Row>> changes =
                batch.changes().stream().skip(from).filter(this::isAnswered).toList();
        if (!changes.isEmpty()) {
            alone(() -> {
                ChangeBatch<?> mapped = MappedBatch.of(batch, batch.sequence(), map(changes));
                // Those that went to the receiver of changes have been counted.
                int count = recipient.changes() == null ? changes.size() : 0;
                telemetry.call(batch, count, () -> caller.call(() -> receiver.receive(mapped)));
            });
        }
    }

    /** A call that outlasted a stop may still be running when the subscription goes on. */
    private void alone(Call call) throws Throwable {
        recipient.calling().lockInterruptibly();
        try {
            call.make();
        } finally {
            recipient.calling().unlock();
        }
    }

    private List<Change<Object>> map(List<Change<Row>> changes) {
        try {
            return changes.stream()
                    .map(change -> MappedChange.of(change, recipient.mapper()))
                    .toList();
        } catch (RowMappingException e) {
            if (recipient.changes() == null) {
                throw e;
            }
            // The change itself has been parked. The batch's event must fail only if somebody reads it.
            return new AbstractList<>() {
                @Override
                public Change<Object> get(int index) {
                    throw e;
                }

                @Override
                public int size() {
                    return changes.size();
                }
            };
        }
    }

    /** No retry can supply a cell that the log lacks, so such a change is reported like any other unanswered one. */
    private boolean isAnswered(Change<Row> change) {
        boolean answered = recipient.canMap(change);
        if (!answered && !reportedUnanswered) {
            reportedUnanswered = true;
            failures.report(FailureReporter.unanswered(
                    batch.subscription(), "the whole row, which the row type needs", batch.position()));
        }
        return answered;
    }

    /** A call of a listener. */
    @FunctionalInterface
    public interface Call {

        void make() throws Throwable;
    }

    /** Makes a call whose rows have been mapped, with whatever must surround it. */
    @FunctionalInterface
    public interface Caller {

        void call(Call call) throws Throwable;
    }
}
