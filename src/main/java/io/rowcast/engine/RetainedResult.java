package io.rowcast.engine;

import io.rowcast.Change;
import io.rowcast.RowcastException;
import io.rowcast.Tier;
import io.rowcast.internal.compile.CompiledQuery;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.result.ChangedKeys;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.retain.Outlet;
import io.rowcast.internal.stage.ReadOrigin;
import io.rowcast.internal.vm.Doubt;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A result of tier RETAIN. Its subscribers start from what the engine holds, so those who come later need no read. */
final class RetainedResult extends StartingPoint implements StorableResult, Outlet.Watcher {
    final Retainable asked;
    final Query query;
    final boolean isRowwise;
    final RetainedAudience audience;

    /** Its place in the stage; else -1. */
    int slot = -1;

    private final Retention retention;
    private final RetainedParts parts;
    private @Nullable ChangedKeys changedKeys;
    /** Keeps whoever waits for reads waiting, until its members have started and its memberships have taken effect. */
    private long debt;
    /** Null unless it has been in doubt since this position. */
    private @Nullable String exactUntil;
    /** Whether all the rows that its followers hold are withheld as gone, until it has those of its new memberships. */
    private boolean rebinding;
    /** Whether rows that it had were not restored. */
    private boolean rowsLost;

    private boolean muted;
    private boolean disposed;

    RetainedResult(Reads reads, Retainable asked, Query query) {
        super(reads);
        this.asked = asked;
        this.query = query;
        this.isRowwise = asked.compiled().plan().isRowwise() && asked.memberships() == null;
        this.retention = reads.retention();
        this.audience = new RetainedAudience(this, asked.compiled().shape());
        this.parts = new RetainedParts(this, retention.dataflow());
    }

    ResultShape shape() {
        return asked.compiled().shape();
    }

    @Nullable
    Viewer viewer() {
        return asked.viewer();
    }

    long quota() {
        return asked.quota();
    }

    long bytes() {
        return parts.bytes() + audience.withheld.bytes();
    }

    boolean isRunning() {
        return parts.own().isAttached();
    }

    boolean isOverQuota() {
        return bytes() > quota();
    }

    boolean isBroken() {
        return parts.isBroken();
    }

    boolean isIncomplete() {
        return parts.isIncomplete();
    }

    Doubt.@Nullable Failure failure() {
        return parts.failure();
    }

    boolean isInDoubt() {
        return rebinding || parts.isStale() || isIncomplete() || failure() != null;
    }

    @Nullable
    CompiledQuery asFilter() {
        return parts.asFilter();
    }

    /** Those who are about to be told of one. */
    List<ReadingSubscriber> audienceOfFailure() {
        audience.expectFailure();
        releaseWaiters();
        return Stream.concat(audience.members().stream(), waiting().stream()).toList();
    }

    /** Takes the next step towards starting its members. */
    void proceed() {
        RetainedPart next = parts.next();
        if (disposed) {
            return;
        }
        if (!next.isClaimed()) {
            retention.claimLater(this);
        } else if (next.isLive()) {
            retention.startLater(this);
        } else if (isNeeded() && next.needsRead()) {
            want();
        }
    }

    /** Call while no transaction is open: a new store would see only a part of that. */
    void claim(RetainedTables tables) {
        if (isNeeded() && !parts.next().isClaimed() && !parts.isSaved() && !rowsLost) {
            parts.next().claim(tables);
            proceed();
        }
    }

    /** Goes on from the rows that were restored, if they all have been. */
    void wake(RetainedTables tables) {
        rowsLost = !parts.wake(tables, !rebinding, changedKeys != null);
    }

    /** Call once all have woken. Until then, rows that it lets go of may be another's. */
    void endWaking() {
        if (rowsLost && audience.members().isEmpty()) {
            detach();
        } else if (rowsLost) {
            retention.startLater(this);
        } else {
            proceed();
        }
    }

    /** Starts the members whose fences a position has passed. Returns whether others wait for a later one. */
    boolean start(String position, Publisher publisher) {
        if (rowsLost) {
            lose("GAP", "its stored rows no longer fit its tables or the limits, so changes are missed", publisher);
            return false;
        }
        if (!attachLive(publisher)) {
            return false;
        }
        ReadOrigin origin = reads.origin(Change.Cause.WRITE, Change.Cause.WRITE);
        audience.settle(publisher, origin);
        noteDoubt();
        boolean inDoubt = isRowwise ? isIncomplete() : isInDoubt();
        List<ReadingSubscriber> unhindered = waiting().stream()
                .filter(member -> !inDoubt || (isRowwise && !member.options.snapshot()))
                .toList();
        List<ReadingSubscriber> members = unhindered.stream()
                .filter(member -> member.isCaughtUp(position))
                .toList();
        startFrom(shape(), parts.own()::forEachRow, members, publisher, (member, snapshot) -> {
            audience.add(member);
            if (inDoubt) {
                audience.spare(member, parts.own().writtenBeforeNow());
            }
            member.install(null, shape(), snapshot, publisher);
        });
        audience.settle(publisher, origin);
        if (!hasWaiting()) {
            releaseWaiters();
        }
        return members.size() < unhindered.size();
    }

    /** Call once what its outlet gave has been published or withheld. */
    void afterChanges(Publisher publisher, @Nullable ReadOrigin origin) {
        if (parts.isStale() && (!rebind(publisher) || !attachLive(publisher))) {
            noteDoubt();
            return;
        }
        if (!isRunning()) {
            return;
        }
        audience.settle(publisher, origin);
        if (isOverQuota()) {
            retire(false, true, publisher);
            return;
        }
        noteDoubt();
        if (hasWaiting() || debt != 0) {
            retention.startLater(this);
        }
    }

    void beginTruncation() {
        if (isRunning() && isRowwise) {
            retention.stage().add(this, Delta.RESET);
            muted = true;
        } else if (isRunning()) {
            touched();
            audience.truncated = true;
        }
    }

    void endTruncation() {
        muted = false;
    }

    /**
     * Lets its members go on as REREAD, or stops them.
     *
     * @param ofAll whether it is the room for all results that has run out
     * @param published whether those that go on have been given all its changes so far
     */
    void retire(boolean ofAll, boolean published, Publisher publisher) {
        String limit = ofAll
                ? "the rows of all retained results took more than "
                        + retention.heap().limit() + " bytes"
                : "the rows that it needs took more than its quota of " + quota() + " bytes";
        // The room for all is judged after everybody has been given the transaction.
        retire(
                limit,
                ofAll && published && exactUntil == null ? publisher.position() : lastValid(),
                published,
                publisher);
    }

    /** Forgets its rows, and has its members start afresh. */
    void lose(String code, String message, Publisher publisher) {
        List<ReadingSubscriber> following = audience.members();
        detach();
        for (ReadingSubscriber member : following) {
            member.readFailed(publisher, code, message);
            if (member.isListening()) {
                member.restart(publisher);
            }
        }
    }

    /** Gives up its nodes and its scans. It claims them anew for those who wait. */
    void detach() {
        reads.disinherit(this);
        reads.queue().cancel(this);
        rebinding = false;
        rowsLost = false;
        parts.leave();
        audience.withheld.clear();
        audience.truncated = false;
        exactUntil = null;
        touch();
        proceed();
    }

    @Override
    public void touched() {
        retention.stage().touch(this);
    }

    @Override
    public void accept(Delta delta) {
        if (!muted) {
            retention.stage().add(this, delta);
        }
    }

    @Override
    public Tier tier() {
        return Tier.RETAIN;
    }

    @Override
    public void track(@Nullable ChangedKeys keys) {
        changedKeys = keys;
        audience.withheld.track(keys);
        parts.setDurable(keys != null);
    }

    @Override
    public void forEachKey(Consumer<RowKey> keys) {
        audience.withheld.forEachKey(keys);
    }

    @Override
    public byte @Nullable [] stored(RowKey key) {
        return audience.withheld.stored(key);
    }

    @Override
    public void writeSummary(DataOutput out) throws IOException {
        out.writeBoolean(rebinding);
        parts.write(out, RetainedPart::saved);
    }

    @Override
    public void writeSummaryForHeir(DataOutput out) throws IOException {
        out.writeBoolean(rebinding);
        parts.write(out, RetainedPart::stores);
    }

    @Override
    public boolean isBlank() {
        return parts.isBlank();
    }

    @Override
    public void restore(DataInput summary, Iterator<Map.Entry<RowKey, byte[]>> rows) throws IOException {
        rebinding = summary.readBoolean();
        parts.read(summary);
        rows.forEachRemaining(row -> audience.withheld.restore(row.getKey(), row.getValue()));
        retention.wakeLater(this);
    }

    @Override
    public void resume(ReadingSubscriber member, Publisher publisher) {
        audience.add(member);
        if (rebinding) {
            owe();
        }
    }

    @Override
    boolean needsReadToStart() {
        return !parts.isSaved() && !parts.own().hasBeenRead();
    }

    @Override
    boolean isNeeded() {
        return super.isNeeded() || (rebinding && !audience.members().isEmpty());
    }

    @Override
    void awaitedBySomeone() {
        owe();
        proceed();
    }

    @Override
    void releaseWaiters() {
        long ticket = debt;
        debt = 0;
        reads.queue().settle(ticket);
    }

    @Override
    void drop(ReadingSubscriber member) {
        audience.remove(member);
        super.drop(member);
    }

    @Override
    @Nullable
    FencedRead startRead() {
        return isNeeded() ? parts.next().startRead(retention.loads()) : null;
    }

    @Override
    void dispose() {
        disposed = true;
        detach();
        releaseWaiters();
        retention.remove(this);
    }

    /** Attaches each part whose turn it is and whose scans are live. Returns whether it is running then. */
    private boolean attachLive(Publisher publisher) {
        while (!isRunning()) {
            RetainedPart part = parts.next();
            if (!part.isLive()) {
                if (isNeeded()) {
                    proceed();
                }
                return false;
            }
            part.attach(retention.dataflow());
            if (rebinding && isRunning() && !isBroken()) {
                part.forEachRow(row -> audience.withheld.add(row, 1));
                rebinding = false;
                touch();
            }
            boolean overQuota = isBroken() || isOverQuota();
            if (overQuota || retention.heap().isExceeded()) {
                retire(!overQuota, !isBroken(), publisher);
                return false;
            }
            if (parts.setDurable(changedKeys != null)) {
                touch();
            }
            if (!rebind(publisher)) {
                return false;
            }
        }
        return true;
    }

    /** Follows its memberships. Returns false if they are too large for that. */
    private boolean rebind(Publisher publisher) {
        boolean wasRunning = isRunning();
        try {
            if (parts.rebind(row -> audience.withheld.add(row, -1))) {
                rebinding |= wasRunning;
                reads.queue().cancel(this);
                touch();
                if (isNeeded() && !parts.own().isLive()) {
                    owe();
                }
            }
            return true;
        } catch (RowcastException tooLarge) {
            retire(tooLarge.detail(), lastValid(), false, publisher);
            return false;
        }
    }

    private void retire(String limit, String lastValid, boolean published, Publisher publisher) {
        Overrun overrun = new Overrun(limit + " at " + publisher.position(), lastValid, retention.limitsOf(asked));
        List<ReadingSubscriber> following = audience.members();
        boolean hadBegun = !needsReadToStart();
        boolean seamless = published
                && isRunning()
                && !isInDoubt()
                && audience.withheld.isEmpty()
                && following.stream().anyMatch(member -> member.options.rereadAllowed())
                && reads.rereads().pastQuota(asked, query).takeOver(shape(), parts.own()::forEachRow);
        List<ReadingSubscriber> members =
                Stream.concat(following.stream(), waiting().stream()).toList();
        long ticket = debt;
        debt = 0;
        detach();
        members.forEach(member -> member.overrun(overrun, hadBegun, seamless, publisher));
        reads.queue().handOver(ticket, reads.rereads().find(asked));
        reads.rereads().dropIfUnused(asked);
    }

    /** The next checkpoint names it when that changes, which is how a ledger learns of it. */
    private void noteDoubt() {
        boolean inDoubt = (isRunning() || rebinding) && isInDoubt();
        if (inDoubt != (exactUntil != null)) {
            exactUntil = inDoubt ? lastValid() : null;
            touch();
        }
    }

    private void owe() {
        if (debt == 0) {
            debt = reads.queue().owe();
        }
    }

    private String lastValid() {
        return exactUntil == null ? retention.position() : exactUntil;
    }

    private void touch() {
        if (changedKeys != null) {
            changedKeys.touch();
        }
    }
}
