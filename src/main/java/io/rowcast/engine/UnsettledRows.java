package io.rowcast.engine;

import io.rowcast.Change;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.read.ReadStatement;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.stage.Effect;
import io.rowcast.internal.stage.EffectSink;
import io.rowcast.internal.stage.ReadOrigin;
import io.rowcast.internal.vm.Doubt;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one MATCH subscription whose last change had no answer, each with what the subscriber still holds of it. A
 * row is settled by its next change that has an answer or, if a cell was missing, by a read of its key.
 */
final class UnsettledRows extends Demand {
    private static final int MAX_ROWS = 10_000;

    private final ReadingSubscriber subscriber;
    private final ResultShape shape;
    private final Map<RowKey, Unsettled> rows = new LinkedHashMap<>();
    private final Deque<Debt> debts = new ArrayDeque<>(0);
    private long lastSerial;
    private int keysInARead = FoundRows.MAX_KEYS;
    private int failingRows;
    private boolean failingWithoutKey;
    private @Nullable Fence lastRead;

    UnsettledRows(Reads reads, ReadingSubscriber subscriber, ResultShape shape) {
        super(reads);
        this.subscriber = subscriber;
        this.shape = shape;
    }

    boolean isEmpty() {
        return rows.isEmpty() && !failingWithoutKey;
    }

    boolean hasFailingRows() {
        return failingRows > 0 || failingWithoutKey;
    }

    /** Stores keep these bytes. */
    void write(DataOutput out) throws IOException {
        out.writeBoolean(failingWithoutKey);
        Fence.write(out, lastRead);
        out.writeInt(rows.size());
        for (Map.Entry<RowKey, Unsettled> entry : rows.entrySet()) {
            Unsettled row = entry.getValue();
            CellCodec.writeCells(out, entry.getKey().cells());
            CellCodec.writeCell(out, row.held);
            CellCodec.writeCell(out, row.doubt);
            out.writeUTF(row.position);
            out.writeLong(row.transactionId);
            Fence.write(out, row.readAt);
        }
    }

    /** Takes up what {@link #write} wrote, and returns itself. */
    UnsettledRows read(DataInput in) throws IOException {
        failingWithoutKey = in.readBoolean();
        lastRead = Fence.read(in);
        for (int left = in.readInt(); left > 0; left--) {
            put(
                    new RowKey(CellCodec.readCells(in)),
                    new Unsettled(
                            (Object[]) CellCodec.readCell(in),
                            (Doubt) CellCodec.readCell(in),
                            in.readUTF(),
                            in.readLong(),
                            ++lastSerial,
                            Fence.read(in)));
        }
        keepReadingWhatIsMissing();
        return this;
    }

    EffectSink follow(Publisher publisher) {
        if (lastRead != null && lastRead.isPassedBy(publisher.position())) {
            rows.values().removeIf(row -> row.readAt != null);
            lastRead = null;
        }
        return new Settling(publisher);
    }

    @Override
    boolean isNeeded() {
        return unread().findAny().isPresent();
    }

    @Override
    FencedRead startRead() {
        return new KeyRead(unread().sorted(Comparator.comparingLong(row -> row.getValue().serial))
                .limit(keysInARead)
                .map(Map.Entry::getKey)
                .toList());
    }

    @Override
    void releaseWaiters() {
        releaseWaitersBefore(Long.MAX_VALUE);
    }

    private void releaseWaitersBefore(long serial) {
        while (!debts.isEmpty() && debts.element().lastSerial < serial) {
            reads.queue().settle(debts.remove().ticket);
        }
    }

    private Stream<Map.Entry<RowKey, Unsettled>> unread() {
        return rows.entrySet().stream().filter(row -> row.getValue().doubt instanceof Doubt.Missing);
    }

    private void put(RowKey key, @Nullable Unsettled row) {
        Unsettled former = row == null ? rows.remove(key) : rows.put(key, row);
        failingRows += (isFailing(row) ? 1 : 0) - (isFailing(former) ? 1 : 0);
    }

    private void keepReadingWhatIsMissing() {
        if (isNeeded()) {
            want();
        } else {
            reads.queue().withdraw(this);
        }
        if (!debts.isEmpty()) {
            releaseWaitersBefore(
                    unread().mapToLong(row -> row.getValue().serial).min().orElse(Long.MAX_VALUE));
        }
    }

    private static boolean isFailing(@Nullable Unsettled row) {
        return row != null && row.doubt instanceof Doubt.Failure;
    }

    /**
     * A row as the subscriber holds it, and the transaction that last changed it.
     *
     * @param held null if it is not in the subscriber's result
     * @param serial orders the rows by when the subscriber fell behind on each
     * @param readAt set in place of the doubt once it has been read: the stream may still bring what that read saw
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Unsettled(
            @Nullable Object @Nullable [] held,
            @Nullable Doubt doubt,
            String position,
            long transactionId,
            long serial,
            @Nullable Fence readAt) {}

    /** The ticket of a read that could not take all rows, and the last row that its waiters are owed. */
    private record Debt(long ticket, long lastSerial) {}

    /** Passes one transaction's effects on, but for those on unsettled rows. */
    private final class Settling implements EffectSink {
        private final Publisher publisher;
        private final Batcher batcher;
        private boolean failureReported;
        private boolean lostTrack;
        private boolean oldRowMissing;

        Settling(Publisher publisher) {
            this.publisher = publisher;
            this.batcher = new Batcher(publisher, shape, List.of(subscriber), null);
        }

        @Override
        public void take(Effect effect) {
            if (isReplacedBySnapshot()) {
                return;
            }
            if (effect.isReset()) {
                rows.clear();
                failingRows = 0;
                failingWithoutKey = false;
            }
            if (effect.doubt() == null && rows.isEmpty()) {
                batcher.take(effect);
            } else if (!shape.hasUniqueKey() || shape.keyDoubt(effect.cells()) != null) {
                takeWithoutKey(effect);
            } else {
                take(shape.keyOf(effect.cells()), effect);
            }
        }

        @Override
        public void end() {
            if (!isReplacedBySnapshot()) {
                batcher.end();
            }
            if (!subscriber.isListening()) {
                return;
            }
            if (oldRowMissing && subscriber.options.rereadAllowed()) {
                subscriber.reread(
                        "the source has sent a change to " + shape.table().name()
                                + " without the whole old row, so changes are found by comparing answers");
            }
            if (lostTrack && subscriber.options.viewer() != null) {
                subscriber.restartAfterLoss("a change lacked what says who may see its row", publisher);
            } else if (lostTrack) {
                subscriber.restart(publisher);
            } else {
                keepReadingWhatIsMissing();
                subscriber.mend(publisher);
            }
        }

        private void take(RowKey key, Effect effect) {
            Unsettled known = rows.get(key);
            if (known == null && effect.doubt() == null) {
                batcher.take(effect);
            } else if (known != null) {
                if (known.readAt == null || !known.readAt.covers(publisher.position(), publisher.transactionId())) {
                    settle(key, known.held, effect.after());
                }
            } else if (lacksOldRow(effect)) {
                unanswered(effect);
            } else {
                // A row that has failed ever since the subscription began was never in its result.
                Effect before = effect.before();
                settle(key, before == null || before.doubt() != null ? null : before.cells(), effect.after());
            }
        }

        private void settle(RowKey key, @Nullable Object @Nullable [] held, @Nullable Effect after) {
            if (after == null || after.doubt() == null) {
                put(key, null);
                Effect change = Effect.between(shape, held, after == null ? null : after.cells());
                if (change != null) {
                    batcher.take(change);
                }
                return;
            }
            reportIfFailure(after);
            Unsettled known = rows.get(key);
            if (rows.size() < MAX_ROWS || known != null) {
                long serial = known != null && known.doubt instanceof Doubt.Missing ? known.serial : ++lastSerial;
                put(
                        key,
                        new Unsettled(
                                held, after.doubt(), publisher.position(), publisher.transactionId(), serial, null));
            } else if (!lostTrack) {
                lostTrack = true;
                subscriber.markFailing();
                publisher.report(
                        subscriber,
                        ErrorCode.LIMIT_EXCEEDED.name(),
                        "more than " + MAX_ROWS + " rows fail or lack a cell, which is the limit. A RESET follows");
            }
        }

        /** Nothing says which of the subscriber's rows a mended one was. */
        private void takeWithoutKey(Effect effect) {
            if (effect.doubt() instanceof Doubt.Missing) {
                unanswered(effect);
            } else if (effect.after() == null) {
                lostTrack = true;
            } else {
                failingWithoutKey = true;
                reportIfFailure(effect);
            }
        }

        private void unanswered(Effect effect) {
            if (subscriber.options.snapshot()) {
                lostTrack = true;
                oldRowMissing = true;
            } else if (subscriber.options.viewer() != null) {
                // The row may be one that the caller must not even know the key of.
                lostTrack = true;
            } else {
                publisher.report(subscriber, effect);
            }
        }

        private void reportIfFailure(Effect step) {
            if (step.doubt() instanceof Doubt.Failure && !failureReported) {
                failureReported = true;
                subscriber.markFailing();
                publisher.report(subscriber, step);
            }
        }

        /** Then the rest of the transaction is left out, so that no batch claims to be complete. */
        private boolean isReplacedBySnapshot() {
            return lostTrack && subscriber.options.snapshot();
        }

        /** Whether a missing old cell decides if the row was in the result, or if it has changed. */
        private boolean lacksOldRow(Effect effect) {
            Effect before = effect.before();
            Effect after = effect.after();
            return before != null
                    && (before.doubt() instanceof Doubt.Missing
                            || (before.doubt() == null && after != null && after.doubt() == null));
        }
    }

    private final class KeyRead extends FencedRead {
        private final List<RowKey> keys;
        /** The read sees what unsettled the rows up to this one, since that was dispatched before it. */
        private final long lastSerialSeen = lastSerial;

        private final FoundRows found;

        KeyRead(List<RowKey> keys) {
            super(UnsettledRows.this);
            readAsOwnerOf(Objects.requireNonNull(subscriber.result));
            this.keys = keys;
            this.found = new FoundRows(keys);
        }

        @Override
        public List<Registration> starting() {
            return List.of();
        }

        @Override
        public void add(@Nullable String[] texts) {
            @Nullable Object[] row = shape.layout().parse(texts);
            found.add(shape.keyOf(row), row);
        }

        @Override
        ReadStatement writeStatement() {
            return reads.selectByKeys(subscriber.query, shape, keys);
        }

        @Override
        void publish(Fence read, Publisher publisher) {
            ReadOrigin origin = reads.origin(Change.Cause.WRITE, Change.Cause.WRITE);
            Batcher batcher = new Batcher(publisher, shape, List.of(subscriber), origin);
            keysInARead = found.keysThatFit();
            for (RowKey key : keys.stream().filter(found::answers).toList()) {
                Unsettled row = rows.get(key);
                if (row != null && row.doubt instanceof Doubt.Missing && row.serial <= lastSerialSeen) {
                    put(key, afterRead(row, found.get(key), read));
                    Effect change = Effect.between(shape, row.held, found.get(key));
                    if (change != null) {
                        batcher.take(change);
                    }
                }
            }
            lastRead = read;
            batcher.end();
            if (subscriber.isListening()) {
                debts.add(new Debt(reads.queue().takeTicket(this), lastSerialSeen));
                keepReadingWhatIsMissing();
                subscriber.readSucceeded(publisher);
            }
        }

        /** A row that has changed again is delivered too, or one that never rests would never be. It stays unsettled. */
        private Unsettled afterRead(Unsettled row, @Nullable Object @Nullable [] cells, Fence read) {
            return read.covers(row.position, row.transactionId)
                    ? new Unsettled(cells, null, row.position, row.transactionId, row.serial, read)
                    : new Unsettled(cells, row.doubt, row.position, row.transactionId, ++lastSerial, null);
        }

        @Override
        List<ReadingSubscriber> audience() {
            return List.of(subscriber);
        }

        @Override
        void release() {
            found.clear();
        }
    }
}
