package io.rowcast.engine;

import io.rowcast.Change;
import io.rowcast.Tier;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.queue.SpooledSnapshot;
import io.rowcast.internal.result.Bytes;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.stage.Effect;
import io.rowcast.internal.stage.EffectSink;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A subscription whose caller answers reads. Once its snapshot is installed, the stream has passed its fence and no row is
 * unsettled, it is steady, and is published like any other.
 */
final class ReadingSubscriber extends Follower {
    final Query query;
    final ReadOptions options;

    private final Reads reads;
    private State state = State.JOINING;

    /** What it starts from, if it needs a read for that: its result's snapshots, its fold or its re-read. */
    private @Nullable StartingPoint source;

    private volatile @Nullable String rereadReason;

    /** The transactions that it must not be given. */
    private @Nullable Fence fence;

    private @Nullable UnsettledRows unsettled;
    private @Nullable Overrun overrun;
    private boolean joined;
    private boolean restarted;
    private boolean failing;
    private @Nullable String readFailure;

    ReadingSubscriber(
            Request request, @Nullable SharedResult result, @Nullable Session session, long serial, Reads reads) {
        super(request, result, session, serial);
        this.query = request.query();
        this.options = request.reads();
        this.reads = reads;
    }

    @Override
    public Tier tier() {
        if (rereadReason != null) {
            return Tier.REREAD;
        }
        return result == null ? Tier.RETAIN : result.tier();
    }

    @Override
    public @Nullable String reason() {
        return rereadReason;
    }

    @Override
    ReadOptions options() {
        return options;
    }

    @Override
    boolean isSteady() {
        return state == State.FOLLOWING && rereadReason == null && fence == null && unsettled == null && !failing;
    }

    @Override
    boolean isListening() {
        return isRegistered() && state != State.SUSPENDED;
    }

    @Override
    EffectSink follow(Publisher publisher, ResultShape shape) {
        if (source instanceof Reread reread) {
            reread.changedBy(publisher.position(), publisher.transactionId());
            return EffectSink.NONE;
        }
        if (state == State.WAITING && source instanceof Snapshots snapshots) {
            return snapshots.hold(this, publisher);
        }
        if (state != State.FOLLOWING) {
            return EffectSink.NONE;
        }
        if (source instanceof SharedFold) {
            return new Batcher(publisher, shape, List.of(this), null);
        }
        if (fence != null) {
            if (fence.isPassedBy(publisher.position())) {
                fence = null;
            } else if (!fence.judges(publisher.transactionId())) {
                restart(publisher);
                return EffectSink.NONE;
            } else if (fence.sees(publisher.transactionId())) {
                return EffectSink.NONE;
            }
        }
        if (unsettled == null) {
            unsettled = new UnsettledRows(reads, this, shape);
        }
        return unsettled.follow(publisher);
    }

    boolean awaitsRead() {
        boolean needsOne = source == null ? options.snapshot() : source.needsReadToStart();
        return needsOne && (state == State.JOINING || state == State.WAITING);
    }

    /** Whether it has started, and no failure, lost state or missing cell keeps it from following the transactions. */
    boolean isCurrent() {
        boolean lost = rereadReason == null && source instanceof SharedFold shared && shared.needsReadToStart();
        boolean inDoubt = source instanceof RetainedResult retained && retained.isInDoubt();
        return isFollowing() && !failing && !lost && !inDoubt;
    }

    boolean isFollowing() {
        return state == State.FOLLOWING;
    }

    /** Whether the stream, which has come to this position, has brought all that it must start from. */
    boolean isCaughtUp(String position) {
        return fence == null || fence.isPassedBy(position);
    }

    /** Has it served by a fold, which is read again and again if there is a reason. */
    void fold(SharedFold shared, @Nullable String reason) {
        source = shared;
        shared.join();
        rereadReason = reason;
        if (reason != null) {
            shared.expectRereads();
        }
    }

    /** Moves it to tier REREAD, before it starts or starts again. */
    void reread(String reason) {
        leaveSource();
        source = reads.rereads().of(this);
        source.join();
        rereadReason = reason;
    }

    /** Has it served from retained rows, if that is its tier. */
    void retainIfAsked() {
        Retainable wanted = options.retained();
        if (wanted != null && source == null) {
            source = reads.retention().of(wanted, query);
            source.join();
            overrun = null;
        }
    }

    /**
     * Its result is not retained any longer. It goes on as REREAD, or stops.
     *
     * @param hadBegun whether the result had been read, so that later commits were promised
     * @param seamless whether the re-read has what its followers hold for its last answer
     */
    void overrun(Overrun cause, boolean hadBegun, boolean seamless, Publisher publisher) {
        if (!isListening()) {
            return;
        }
        if (!options.rereadAllowed()) {
            stop(cause, publisher);
            return;
        }
        Reread reread = rereadPast(cause);
        if (isFollowing() && seamless) {
            reread.resume(this, publisher);
        } else if (isFollowing() || (hadBegun && !options.snapshot())) {
            restartAfterLoss(cause.reason(), publisher);
        } else {
            awaitRead();
        }
    }

    /** As {@link #restart}. Without a snapshot nothing makes up for what it misses, and it may not take the RESET. */
    void restartAfterLoss(String cause, Publisher publisher) {
        if (!options.snapshot()) {
            publisher.report(this, "GAP", cause + ", so changes are missed");
        }
        if (isRegistered()) {
            restart(publisher);
        }
    }

    /** Call once, while no transaction is open: it would see only a part of that. */
    void start() {
        joined = true;
        if (state == State.JOINING) {
            fence = options.start();
            awaitRead();
        }
    }

    /** Null if the engine keeps none of its rows. */
    @Nullable
    StorableResult keptResult() {
        return source instanceof StorableResult kept ? kept : null;
    }

    void write(DataOutput out) throws IOException {
        // One that sits out a transaction has a fence that sees it, if that is sent again.
        boolean joining = state == State.JOINING;
        new StoredMember(
                        true,
                        state == State.FOLLOWING || (joining && source == null && !options.snapshot()),
                        state == State.SUSPENDED,
                        restarted,
                        joining ? options.start() : fence,
                        rereadReason,
                        overrun,
                        unsettled == null ? null : Bytes.of(unsettled::write))
                .write(out);
    }

    /** One that had been moved to REREAD stays there, unless the limits have changed and a snapshot can bring it back. */
    void takeTierOf(StoredMember was) {
        Overrun cause = was.overrun();
        if (cause != null) {
            if (was.current()
                    && was.rereadReason() != null
                    && options.rereadAllowed()
                    && (stillApplies(cause) || !options.snapshot())) {
                rereadPast(cause);
            }
        } else if (was.current()
                && was.rereadReason() != null
                && source == null
                && options.rereadAllowed()
                && options.snapshot()) {
            reread(was.rereadReason());
            reads.steadinessChanged(this);
        }
    }

    /** In place of {@link #start}. Returns whether it is exactly as it was stored. */
    boolean resume(StoredMember was, boolean resultRestored, Publisher publisher) {
        joined = true;
        restarted = was.restarted();
        fence = was.fence();
        StorableResult kept = keptResult();
        boolean intact = was.current()
                && (kept == null
                        ? was.rereadReason() == null
                        : resultRestored && (was.rereadReason() != null || !(kept instanceof Reread)));
        // Without a snapshot and without state, a change of its tables takes nothing from it.
        boolean stateless = kept == null
                && !options.snapshot()
                && was.rereadReason() == null
                && was.unsettled() == null
                && options.viewer() == null;
        Overrun stop = was.rereadReason() == null ? was.overrun() : null;
        if (stop != null && was.current() && stillApplies(stop) && !options.rereadAllowed()) {
            stop(stop, publisher);
        } else if (stop != null) {
            restartAfterLoss("it had been past its quota since " + stop.lastValid(), publisher);
        } else if (was.suspended()) {
            suspend();
        } else if (!was.following()) {
            awaitRead();
        } else if (intact || stateless) {
            follow(was.unsettled(), kept, publisher);
        } else {
            restartAfterLoss("its stored state no longer fits its tables or the limits", publisher);
        }
        return intact && was.following();
    }

    /** Changes have been lost, so no fence from before means anything. */
    void lostTrack() {
        fence = null;
        reads.steadinessChanged(this);
    }

    /** Publishes a RESET, now or with the read that it starts from. */
    void restart(Publisher publisher) {
        if (!joined) {
            state = State.JOINING;
            return;
        }
        suspend();
        restarted = true;
        if (!awaitRead()) {
            publishReset(publisher, Objects.requireNonNull(result).shape());
            mend(publisher);
        } else if (source instanceof SharedFold shared) {
            shared.startJoiners(publisher);
        }
    }

    void suspend() {
        state = State.SUSPENDED;
        if (source != null) {
            source.drop(this);
        }
        if (unsettled != null) {
            unsettled.cancel();
            unsettled = null;
        }
        reads.steadinessChanged(this);
    }

    @Override
    void end() {
        suspend();
        if (options.durability() != null) {
            reads.checkpoints().remove(this);
        }
        leaveSource();
    }

    /** Starts from a read or a fold, with a snapshot if this subscriber asked for one. A fold minds the fence itself. */
    void install(@Nullable Fence read, ResultShape shape, @Nullable SpooledSnapshot snapshot, Publisher publisher) {
        state = State.FOLLOWING;
        fence = read;
        if (options.snapshot()) {
            Change.Cause cause = restarted ? Change.Cause.GAP : Change.Cause.SNAPSHOT;
            publisher.deliver(this, Objects.requireNonNull(snapshot), reads.origin(cause, Change.Cause.SNAPSHOT));
        } else if (restarted) {
            publishReset(publisher, shape);
        }
        readSucceeded(publisher);
    }

    void readFailed(Publisher publisher, String code, String message) {
        // What commits until a read succeeds is not delivered, and no snapshot makes up for it.
        restarted |= state == State.WAITING && !options.snapshot();
        reads.checkpoints().changed(this);
        String failure = code + message;
        if (!failure.equals(readFailure)) {
            readFailure = failure;
            markFailing();
            publisher.report(this, code, message);
        }
    }

    void readSucceeded(Publisher publisher) {
        readFailure = null;
        mend(publisher);
    }

    boolean isFailing() {
        return failing;
    }

    void markFailing() {
        failing = true;
    }

    /** Forgets what has been settled, and reports the recovery if no failure is left. */
    void mend(Publisher publisher) {
        if (unsettled != null && unsettled.isEmpty()) {
            unsettled.cancel();
            unsettled = null;
            readFailure = null;
        }
        if (failing && readFailure == null && (unsettled == null || !unsettled.hasFailingRows())) {
            failing = false;
            publisher.reportRecovery(this);
        }
        reads.steadinessChanged(this);
    }

    private void follow(byte @Nullable [] unsettledRows, @Nullable StorableResult kept, Publisher publisher) {
        state = State.FOLLOWING;
        if (kept != null) {
            kept.resume(this, publisher);
        } else if (unsettledRows != null) {
            ResultShape shape = Objects.requireNonNull(result).shape();
            unsettled = Bytes.read(unsettledRows, new UnsettledRows(reads, this, shape)::read);
            if (unsettled.hasFailingRows()) {
                markFailing();
                publisher.report(
                        this,
                        ErrorCode.EVALUATION_FAILED.name(),
                        "a row of " + shape.table().name() + " still fails");
            }
        }
        reads.steadinessChanged(this);
    }

    /** Returns whether it needs one. If not, it follows at once. */
    private boolean awaitRead() {
        retainIfAsked();
        if (source == null && options.snapshot()) {
            source = reads.snapshotsOf(OrderedResult.of(this));
            source.join();
        }
        state = source == null ? State.FOLLOWING : State.WAITING;
        if (source != null) {
            source.enqueue(this);
        }
        reads.steadinessChanged(this);
        return source != null;
    }

    private void stop(Overrun cause, Publisher publisher) {
        overrun = cause;
        markFailing();
        cause.report(this, publisher);
        suspend();
        leaveSource();
    }

    private Reread rereadPast(Overrun cause) {
        Reread reread = reads.rereads().pastQuota(Objects.requireNonNull(options.retained()), query);
        reread.join();
        leaveSource();
        source = reread;
        overrun = cause;
        rereadReason = cause.reason();
        reads.steadinessChanged(this);
        return reread;
    }

    private boolean stillApplies(Overrun cause) {
        Retainable wanted = options.retained();
        return wanted != null && cause.limits() == reads.retention().limitsOf(wanted);
    }

    private void publishReset(Publisher publisher, ResultShape shape) {
        Batcher batcher =
                new Batcher(publisher, shape, List.of(this), reads.origin(Change.Cause.GAP, Change.Cause.GAP));
        batcher.take(Effect.reset(shape));
        batcher.end();
    }

    private void leaveSource() {
        if (source != null) {
            source.drop(this);
            source.leave();
            source = null;
        }
    }

    private enum State {
        /** Registered during a transaction, which it sits out. */
        JOINING,
        /** For a read to start from. */
        WAITING,
        FOLLOWING,
        SUSPENDED
    }
}
