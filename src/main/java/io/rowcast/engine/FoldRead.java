package io.rowcast.engine;

import io.rowcast.RowcastException;
import io.rowcast.internal.fold.Changes;
import io.rowcast.internal.fold.HeldTransactions;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.read.ReadStatement;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The bootstrap of a fold: the database adds up what each group holds, and the transactions since then are added to that. */
final class FoldRead extends FencedRead {

    private final SharedFold shared;
    private final @Nullable Instant startedAt;
    private final Instant lateUpTo;
    private final Changes contents;
    private final HeldTransactions held;

    FoldRead(SharedFold shared, @Nullable Instant startedAt) {
        super(shared);
        readAsOwnerOf(shared.result);
        this.shared = shared;
        this.startedAt = startedAt;
        this.lateUpTo = shared.fold.lateUpTo();
        this.contents = shared.fold.newContents();
        this.held = new HeldTransactions(reads.space(), shared.fold);
    }

    void hold(Changes changes, Publisher publisher) {
        noteHeld(publisher);
        held.hold(new HeldTransactions.Item(publisher.position(), publisher.transactionId(), changes));
    }

    @Override
    public List<Registration> starting() {
        return List.copyOf(shared.starting());
    }

    @Override
    public void add(@Nullable String[] row) {
        contents.addRead(row);
    }

    @Override
    Table table() {
        return shared.result.table;
    }

    @Override
    void addTableRow(@Nullable Object[] row) {
        shared.result.select(row, input -> contents.accept(Delta.certain(null, input)));
        RowcastException overflow = contents.overflow();
        if (overflow != null) {
            throw overflow;
        }
    }

    @Override
    public boolean isReread() {
        return shared.isRereading();
    }

    @Override
    ReadStatement writeStatement() {
        return reads.bootstrap(shared.query, lateUpTo.equals(Instant.MIN) ? null : lateUpTo);
    }

    @Override
    boolean hasOverflowed() {
        return held.hasOverflowed();
    }

    @Override
    @Nullable
    RowcastException reserve() {
        return shared.fold.reserve(contents);
    }

    @Override
    void failed(String code, String message, Publisher publisher) {
        shared.readFailed();
        super.failed(code, message, publisher);
    }

    @Override
    void publish(Fence read, Publisher publisher) {
        shared.install(contents, read, startedAt, publisher);
        try {
            for (HeldTransactions.Item item = held.poll(); item != null; item = held.poll()) {
                publisher.moveTo(item.position(), item.transactionId());
                shared.commit(item.changes(), publisher);
            }
        } catch (UncheckedIOException lost) {
            shared.readAgain();
        }
        Instant now = reads.folds().time();
        if (now != null) {
            shared.advance(now, publisher);
        }
        shared.startJoiners(publisher);
    }

    @Override
    List<ReadingSubscriber> audience() {
        return Stream.of(SharedFold.followersOf(shared.result), shared.starting(), shared.waiting())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    void release() {
        shared.readEnded(this);
        contents.close();
        held.close();
    }
}
