package io.rowcast.engine;

import io.rowcast.Change;
import io.rowcast.Tier;
import io.rowcast.internal.compile.RetainedQuery;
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
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A result of tier RETAIN. It claims its scans, has them loaded, and is attached to the dataflow once they are all live. Its
 * subscribers start from what the engine holds, so those who come later need no read.
 */
final class RetainedResult extends StartingPoint implements StorableResult, Outlet.Watcher {
    final Retainable asked;
    final Query query;
    final boolean isRowwise;
    final RetainedAudience audience;

    /** Its place in the stage; else -1. */
    int slot = -1;

    private final Retention retention;
    private final ResultScans scans;
    private @Nullable Outlet outlet;
    private @Nullable ChangedKeys changedKeys;
    /** Keeps whoever waits for reads waiting, until its members have started. */
    private long debt;

    /** Null unless it has been in doubt since this position. */
    private @Nullable String exactUntil;

    private boolean muted;
    private boolean disposed;

    RetainedResult(Reads reads, Retainable asked, Query query) {
        super(reads);
        this.asked = asked;
        this.query = query;
        this.isRowwise = asked.compiled().plan().isRowwise();
        this.retention = reads.retention();
        this.audience = new RetainedAudience(this, asked.compiled().shape());
        this.scans = new ResultScans(this, asked.compiled().scans());
    }

    ResultShape shape() {
        return asked.compiled().shape();
    }

    long quota() {
        return asked.quota();
    }

    long bytes() {
        return outlet == null ? scans.bytes() : outlet.bytes() + audience.withheld.bytes();
    }

    boolean isRunning() {
        return outlet != null;
    }

    boolean isOverQuota() {
        return bytes() > quota();
    }

    boolean isBroken() {
        return outlet != null && outlet.isBroken();
    }

    boolean isIncomplete() {
        return outlet != null && outlet.isIncomplete();
    }

    Doubt.@Nullable Failure failure() {
        return outlet == null ? null : outlet.failure();
    }

    boolean isInDoubt() {
        return isIncomplete() || failure() != null;
    }

    @Override
    boolean needsReadToStart() {
        return !scans.haveBeenRead();
    }

    /** Those who are about to be told of one. */
    List<ReadingSubscriber> audienceOfFailure() {
        audience.expectFailure();
        releaseWaiters();
        return Stream.concat(audience.members().stream(), waiting().stream()).toList();
    }

    /** Takes the next step towards starting its members. */
    void proceed() {
        if (disposed) {
            return;
        }
        if (!scans.areClaimed()) {
            retention.claimLater(this);
        } else if (scans.areLive()) {
            retention.startLater(this);
        } else if (isNeeded() && scans.needRead()) {
            want();
        }
    }

    /** Call while no transaction is open: a new store would see only a part of that. */
    void claim(RetainedTables tables) {
        if (isNeeded() && !scans.areClaimed() && !scans.areSaved()) {
            scans.claim(tables);
            proceed();
        }
    }

    /** Goes on from the rows that were restored, if they all have been. */
    void wake(RetainedTables tables) {
        scans.reclaim(tables, changedKeys != null);
        retention.startLater(this);
    }

    /** Starts the members whose fences a position has passed. Returns whether others wait for a later one. */
    boolean start(String position, Publisher publisher) {
        if (!scans.areLive()) {
            if (!audience.members().isEmpty()) {
                lose("GAP", "its stored rows no longer fit its tables or the limits, so changes are missed", publisher);
            } else if (hasWaiting()) {
                proceed();
            }
            return false;
        }
        if (outlet == null && !attach(publisher)) {
            return false;
        }
        noteDoubt();
        boolean inDoubt = isRowwise ? isIncomplete() : isInDoubt();
        List<ReadingSubscriber> unhindered = waiting().stream()
                .filter(member -> !inDoubt || (isRowwise && !member.options.snapshot()))
                .toList();
        List<ReadingSubscriber> members = unhindered.stream()
                .filter(member -> member.isCaughtUp(position))
                .toList();
        startFrom(shape(), this::forEachRow, members, publisher, (member, snapshot) -> {
            audience.add(member);
            member.install(null, shape(), snapshot, publisher);
        });
        audience.settle(publisher, reads.origin(Change.Cause.WRITE, Change.Cause.WRITE));
        if (!hasWaiting()) {
            releaseWaiters();
        }
        return members.size() < unhindered.size();
    }

    /** Call once what its outlet gave has been published. */
    void afterChanges(Publisher publisher, @Nullable ReadOrigin origin) {
        if (outlet == null) {
            return;
        }
        audience.settle(publisher, origin);
        if (isOverQuota()) {
            retire(false, true, publisher);
            return;
        }
        noteDoubt();

        if (hasWaiting()) {
            retention.startLater(this);
        }
    }

    void beginTruncation() {
        if (outlet != null && isRowwise) {
            retention.stage().add(this, Delta.RESET);
            muted = true;
        } else if (outlet != null) {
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
        String lastValid = ofAll && published && exactUntil == null ? publisher.position() : lastValid();
        Overrun overrun = new Overrun(limit + " at " + publisher.position(), lastValid, retention.limitsOf(asked));
        List<ReadingSubscriber> following = audience.members();
        boolean hadBegun = scans.haveBeenRead();
        boolean seamless = published
                && outlet != null
                && !isInDoubt()
                && following.stream().anyMatch(member -> member.options.rereadAllowed())
                && reads.rereads().pastQuota(asked, query).takeOver(shape(), this::forEachRow);
        List<ReadingSubscriber> members =
                Stream.concat(following.stream(), waiting().stream()).toList();
        detach();
        members.forEach(member -> member.overrun(overrun, hadBegun, seamless, publisher));
        reads.rereads().dropIfUnused(asked);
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
        if (outlet != null) {
            retention.dataflow().detach(outlet);
            outlet = null;
        }
        reads.queue().cancel(this);
        scans.leave();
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
        scans.setDurable(keys != null && outlet != null);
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
        scans.write(out);
    }

    @Override
    public boolean isBlank() {
        return !scans.areClaimed() && !scans.areSaved();
    }

    @Override
    public void restore(DataInput summary, Iterator<Map.Entry<RowKey, byte[]>> rows) throws IOException {
        scans.read(summary);
        rows.forEachRemaining(row -> audience.withheld.restore(row.getKey(), row.getValue()));
        retention.wakeLater(this);
    }

    @Override
    public void resume(ReadingSubscriber member, Publisher publisher) {
        audience.add(member);
    }

    @Override
    void awaitedBySomeone() {
        if (debt == 0) {
            debt = reads.queue().owe();
        }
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
        return isNeeded() ? scans.startRead(retention.loads()) : null;
    }

    @Override
    void dispose() {
        disposed = true;
        detach();
        releaseWaiters();
        retention.remove(this);
    }

    private boolean attach(Publisher publisher) {
        RetainedQuery compiled = asked.compiled();
        // A transaction may go past the quota, as long as it comes back.
        long limit = quota() + Math.min(quota(), Long.MAX_VALUE - quota());

        outlet = retention.dataflow().attach(compiled.flow(), compiled.selected(), scans::scanOf, limit, this);
        boolean overQuota = isBroken() || isOverQuota();
        if (overQuota || retention.heap().isExceeded()) {
            retire(!overQuota, !isBroken() && audience.withheld.isEmpty(), publisher);
            return false;
        }
        if (scans.setDurable(changedKeys != null)) {
            touch();
        }
        return true;
    }

    private void forEachRow(Consumer<@Nullable Object[]> rows) {
        Objects.requireNonNull(outlet).forEachRow(rows);
    }

    /** The next checkpoint names it when that changes, which is how a ledger learns of it. */
    private void noteDoubt() {
        if (isInDoubt() != (exactUntil != null)) {
            exactUntil = isInDoubt() ? lastValid() : null;
            touch();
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
