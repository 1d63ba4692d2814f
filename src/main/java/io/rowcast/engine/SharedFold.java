package io.rowcast.engine;

import io.rowcast.Change;
import io.rowcast.RowcastException;
import io.rowcast.Tier;
import io.rowcast.internal.compile.SnapshotOrder;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.fold.Changes;
import io.rowcast.internal.fold.Fold;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.result.Bytes;
import io.rowcast.internal.result.ChangedKeys;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.stage.ReadOrigin;
import io.rowcast.internal.vm.Doubt;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A fold and its subscribers. It is in step with the stream from when a read is installed until a transaction cannot be
 * applied. Then subscribers keep what they hold until the next read, and get the differences.
 */
final class SharedFold extends StartingPoint implements StorableResult {

    private static final ReadOrigin TRUNCATION = new ReadOrigin("t", Change.Cause.TRUNCATE, Change.Cause.TRUNCATE);

    final SharedResult result;
    final Query query;
    final Fold fold;

    /** Whether the source leaves out cells as a rule, so that subscribers expect re-reads. */
    private boolean rereads;

    private boolean inStep;
    private boolean blank = true;
    private boolean removed;
    private @Nullable ChangedKeys changedKeys;

    /** The transactions that the last read has counted. Null once the stream has passed them. */
    private @Nullable Fence fence;

    private @Nullable Changes staged;
    private @Nullable FoldRead reading;

    /** Whether subscribers have been told that the result is behind, or that a group fails. */
    private boolean failing;

    SharedFold(Reads reads, SharedResult result, Query query, Fold fold) {
        super(reads);
        this.result = result;
        this.query = query;
        this.fold = fold;
    }

    static List<ReadingSubscriber> followersOf(SharedResult result) {
        return result.subscribers().stream()
                .map(ReadingSubscriber.class::cast)
                .filter(ReadingSubscriber::isFollowing)
                .toList();
    }

    void expectRereads() {
        rereads = true;
    }

    /** Takes a delta of the open transaction, and returns whether it is the first. */
    boolean stage(Delta delta) {
        boolean first = staged == null;
        if (staged == null) {
            staged = fold.newChanges();
        }
        staged.accept(delta);
        return first;
    }

    void commitStaged(Publisher publisher) {
        Changes changes = Objects.requireNonNull(staged);
        discardStaged();
        commit(changes, publisher);
    }

    void discardStaged() {
        if (staged != null) {
            staged.close();
            staged = null;
        }
    }

    /** Takes the first so many deltas as the whole transaction that the publisher is at. */
    void commit(Delta[] deltas, int count, Publisher publisher) {
        FoldOutput output = output(publisher, null);
        if (inStep && fence == null && fold.applyAtOnce(deltas, count, output)) {
            output.end();
            tellState(publisher);
            return;
        }
        for (int i = 0; i < count; i++) {
            stage(deltas[i]);
        }
        commitStaged(publisher);
    }

    /** Takes the transaction that the publisher is at. */
    void commit(Changes changes, Publisher publisher) {
        if (removed || changes.isEmpty()) {
            return;
        }
        if (!inStep) {
            if (reading != null) {
                reading.hold(changes, publisher);
            } else {
                readAgain();
            }
            return;
        }
        passFence(publisher.position());
        if (fence != null && !fence.judges(publisher.transactionId())) {
            readAgain();
        } else if (fence == null || !fence.sees(publisher.transactionId())) {
            apply(changes, publisher);
        }
    }

    /** Returns whether it has no fence any longer. */
    boolean passFence(String position) {
        if (fence != null && fence.isPassedBy(position)) {
            fence = null;
            updateSteadiness();
        }
        return fence == null;
    }

    /** Takes what a read has found, and starts those for whom it began. */
    void install(Changes contents, Fence read, @Nullable Instant readAt, Publisher publisher) {
        reading = null;
        FoldOutput output = output(publisher, reads.origin(Change.Cause.WRITE, Change.Cause.WRITE));
        fold.apply(contents, followersOf(result).isEmpty() ? delta -> {} : output);
        inStep = true;
        fence = read;
        reads.folds().addFenced(this);
        touch();
        output.end();
        if (readAt != null) {
            advance(readAt, publisher);
        }
        tellState(publisher);
        start(starting(), publisher);
        if (hasWaiting()) {
            reads.folds().joinedBySomeone(this);
        }
    }

    void advance(Instant now, Publisher publisher) {
        if (removed || fold.program().eviction() == null) {
            return;
        }
        touch();
        if (inStep) {
            FoldOutput closed = output(publisher, reads.origin(Change.Cause.WRITE, Change.Cause.WRITE));
            fold.closeWindows(now, closed);
            closed.end();
        }
        FoldOutput expired = output(publisher, reads.origin(Change.Cause.EXPIRED, Change.Cause.EXPIRED));
        // A fold that has too many groups gets over it only if they go on expiring.
        fold.expireWindows(now, !inStep && failing, expired);
        expired.end();
        if (inStep) {
            tellState(publisher);
        }
    }

    /** Starts the waiting members whose fences the stream has passed, and returns whether others are left. */
    boolean startJoiners(Publisher publisher) {
        if (inStep) {
            start(
                    waiting().stream()
                            .filter(member -> member.isCaughtUp(reads.position()))
                            .toList(),
                    publisher);
        }
        return inStep && hasWaiting();
    }

    void onlyGroupFailed(@Nullable Object @Nullable [] shown, Publisher publisher) {
        fold.onlyGroupFailed(shown);
        tellState(publisher);
    }

    void readFailed() {
        failing = true;
    }

    void readEnded(FoldRead read) {
        putBackStarting();
        if (reading == read) {
            reading = null;
        }
    }

    @Override
    boolean needsReadToStart() {
        return !inStep;
    }

    boolean isRereading() {
        return rereads;
    }

    @Override
    public Tier tier() {
        return Tier.FOLD;
    }

    @Override
    public void track(@Nullable ChangedKeys keys) {
        changedKeys = keys;
        fold.track(keys);
        updateSteadiness();
    }

    @Override
    public void forEachKey(Consumer<RowKey> keys) {
        fold.forEachKey(keys);
    }

    @Override
    public byte @Nullable [] stored(RowKey key) {
        return fold.stored(key);
    }

    @Override
    public void writeSummary(DataOutput out) throws IOException {
        out.writeBoolean(inStep);
        Fence.write(out, fence);
        fold.writeSummary(out);
    }

    @Override
    public boolean isBlank() {
        return blank;
    }

    @Override
    public void restore(DataInput summary, Iterator<Map.Entry<RowKey, byte[]>> rows) throws IOException {
        try (Changes contents = fold.newContents()) {
            rows.forEachRemaining(row -> Bytes.read(row.getValue(), in -> {
                contents.addStored(row.getKey(), in);
                return contents;
            }));
            RowcastException noRoom = fold.reserve(contents);
            if (noRoom != null) {
                throw noRoom;
            }
            fold.apply(contents, delta -> {});
        }
        blank = false;
        inStep = summary.readBoolean();
        fence = Fence.read(summary);
        if (fence != null) {
            reads.folds().addFenced(this);
        }
        fold.readSummary(summary);
        failing = fold.failure() != null;
        if (inStep && hasWaiting()) {
            reads.queue().withdraw(this);
            reads.folds().joinedBySomeone(this);
        }
    }

    @Override
    public void resume(ReadingSubscriber member, Publisher publisher) {
        if (inStep) {
            tellState(member, publisher);
        } else {
            want();
        }
    }

    @Override
    void awaitedBySomeone() {
        if (inStep) {
            reads.folds().joinedBySomeone(this);
        } else if (reading == null || !reading.isWanted()) {
            want();
        }
    }

    @Override
    boolean isNeeded() {
        boolean needed = super.isNeeded();
        for (Subscriber one = result.first; !needed && !inStep && one != null; one = one.nextOfResult) {
            needed = ((ReadingSubscriber) one).isFollowing();
        }
        return needed;
    }

    @Override
    FencedRead startRead() {
        blank = false;
        touch();
        Instant now = reads.readTime();
        if (now != null && followersOf(result).isEmpty()) {
            fold.expireWindows(now, true, delta -> {});
        }
        admitWaiting();
        reading = new FoldRead(this, now);
        return reading;
    }

    @Override
    void dispose() {
        removed = true;
        cancel();
        fold.close();
        reads.folds().remove(this);
    }

    private void apply(Changes changes, Publisher publisher) {
        if (!changes.isComplete()) {
            fallBehind(whyIncomplete(changes), publisher);
            return;
        }
        RowcastException refusal = fold.reserve(changes);
        if (refusal != null) {
            fallBehind(refusal, publisher);
            return;
        }
        FoldOutput output = output(publisher, changes.isTruncation() ? TRUNCATION : null);
        reads.folds().countLate(fold.apply(changes, output));
        output.end();
        tellState(publisher);
    }

    /** Null if subscribers need not know. */
    private @Nullable RowcastException whyIncomplete(Changes changes) {
        Doubt doubt = changes.doubt();
        if (doubt instanceof Doubt.Missing missing) {
            return rereads
                    ? null
                    : ErrorCode.UNANSWERED.exception("a change to " + result.table + " lacks the cell of column '"
                            + result.shape().columnName(missing.column()) + "', so the result is read again");
        }
        if (doubt instanceof Doubt.Failure failure) {
            return ErrorCode.EVALUATION_FAILED.exception("for a row of " + result.table + ": " + failure.message());
        }
        return changes.overflow();
    }

    private void fallBehind(@Nullable RowcastException cause, Publisher publisher) {
        readAgain();
        if (cause != null) {
            failing = true;
            followersOf(result).forEach(member -> member.readFailed(publisher, cause.code(), cause.detail()));
        }
    }

    void readAgain() {
        if (inStep) {
            inStep = false;
            touch();
        }
        updateSteadiness();
        if (isNeeded()) {
            want();
        }
    }

    /** Reports that a group fails, or that nothing does any longer. */
    private void tellState(Publisher publisher) {
        if (failing || fold.failure() != null) {
            failing = fold.failure() != null;
            followersOf(result).forEach(member -> tellState(member, publisher));
        }
        updateSteadiness();
    }

    private void tellState(ReadingSubscriber member, Publisher publisher) {
        if (fold.failure() instanceof Doubt.Failure failure) {
            member.readFailed(publisher, ErrorCode.EVALUATION_FAILED.name(), "for a group: " + failure.message());
        } else {
            member.readSucceeded(publisher);
        }
    }

    private void touch() {
        if (changedKeys != null) {
            changedKeys.touch();
        }
    }

    private void updateSteadiness() {
        if (!removed && fold.program().isUngrouped()) {
            boolean steady = inStep && fence == null && !failing && changedKeys == null;
            reads.folds().setSteadyGroup(result.slot(), steady ? fold.onlyGroup() : Folds.NOT_STEADY);
        }
    }

    private void start(List<ReadingSubscriber> members, Publisher publisher) {
        Map<Optional<SnapshotOrder>, List<ReadingSubscriber>> byOrder = members.stream()
                .collect(Collectors.groupingBy(
                        member -> Optional.ofNullable(member.options.order()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        byOrder.forEach((order, alike) -> start(alike, order.orElse(null), publisher));
    }

    private void start(List<ReadingSubscriber> members, @Nullable SnapshotOrder order, Publisher publisher) {
        if (!removed) {
            Consumer<Consumer<@Nullable Object[]>> rows = fold::forEachRow;
            startFrom(
                    result.shape(),
                    order == null ? rows : order.sorted(rows),
                    members,
                    publisher,
                    (member, snapshot) -> {
                        member.install(null, result.shape(), snapshot, publisher);
                        tellState(member, publisher);
                    });
        }
    }

    private FoldOutput output(Publisher publisher, @Nullable ReadOrigin origin) {
        return new FoldOutput(result, fold.program(), publisher, origin);
    }
}
