package io.rowcast.engine;

import io.rowcast.internal.queue.HeldChanges;
import io.rowcast.internal.queue.SpooledSnapshot;
import io.rowcast.internal.read.ReadStatement;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.stage.EffectSink;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The snapshots of one MATCH result in one order. Changes are held only while one is being read: it must see all earlier ones. */
final class Snapshots extends StartingPoint {
    private final OrderedResult result;

    Snapshots(Reads reads, OrderedResult result) {
        super(reads);
        this.result = result;
    }

    /** Where a transaction's effects go for a member that waits for its snapshot. */
    EffectSink hold(ReadingSubscriber member, Publisher publisher) {
        if (current instanceof SnapshotRead read && isStarting(member)) {
            return read.hold(publisher);
        }
        // If the last read failed, this change may have mended the cause.
        want();
        return EffectSink.NONE;
    }

    @Override
    void drop(ReadingSubscriber member) {
        super.drop(member);
        if (!hasWaiting()) {
            reads.queue().withdraw(this);
        }
    }

    @Override
    FencedRead startRead() {
        return new SnapshotRead(admitWaiting().get(0).query);
    }

    @Override
    void dispose() {
        reads.forgetSnapshotsOf(result);
    }

    private final class SnapshotRead extends FencedRead {
        private final Query query;
        private final ResultShape shape = result.rows().shape();
        private final SpooledSnapshot snapshot;
        private final HeldChanges held;
        private @Nullable Publisher lastHeld;

        SnapshotRead(Query query) {
            super(Snapshots.this);
            readAsOwnerOf(result.rows());
            this.query = query;
            this.snapshot = reads.newSnapshot(shape);
            this.held = new HeldChanges(reads.space(), shape);
        }

        /** Each starting member asks, and the first one's sink serves them all. */
        EffectSink hold(Publisher publisher) {
            if (publisher == lastHeld) {
                return EffectSink.NONE;
            }
            lastHeld = publisher;
            noteHeld(publisher);
            return held.hold(publisher.position(), publisher.transactionId());
        }

        @Override
        public List<Registration> starting() {
            return List.copyOf(audience());
        }

        @Override
        public void add(@Nullable String[] row) {
            snapshot.add(shape.layout().parse(row));
        }

        @Override
        Table table() {
            return result.rows().table;
        }

        @Override
        void addTableRow(@Nullable Object[] row) {
            result.rows().select(row, snapshot::add);
        }

        @Override
        ReadStatement writeStatement() {
            return reads.select(query);
        }

        @Override
        boolean hasOverflowed() {
            return held.hasOverflowed();
        }

        @Override
        void publish(Fence read, Publisher publisher) {
            snapshot.finish();
            List<ReadingSubscriber> members = audience();
            startEach(members, member -> member.install(read, shape, snapshot, publisher));
            try {
                held.replay((position, transactionId) -> {
                    publisher.moveTo(position, transactionId);
                    return EffectSink.all(members.stream()
                            .map(member -> member.follow(publisher, shape))
                            .toList());
                });
            } catch (UncheckedIOException lost) {
                members.stream().filter(Subscriber::isListening).forEach(member -> member.restart(publisher));
            }
        }

        @Override
        List<ReadingSubscriber> audience() {
            return Snapshots.this.starting();
        }

        @Override
        void release() {
            putBackStarting();
            snapshot.close();
            held.close();
        }
    }
}
