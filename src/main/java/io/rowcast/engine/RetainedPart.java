package io.rowcast.engine;

import io.rowcast.internal.compile.RetainedQuery;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.retain.Dataflow;
import io.rowcast.internal.retain.Outlet;
import io.rowcast.internal.retain.ScanSpec;
import io.rowcast.internal.vm.Doubt;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One query of a retained result, which is its own or a membership's. It claims its scans, has them loaded, and is attached to
 * the dataflow once they are all live.
 */
final class RetainedPart {
    final RetainedResult result;

    private final Query query;
    private final RetainedQuery compiled;
    private final List<ScanSpec> specs;
    private final Outlet.Watcher watcher;

    private List<SharedScan> claimed = List.of();
    private @Nullable Outlet outlet;
    private boolean durable;

    RetainedPart(RetainedResult result, Query query, RetainedQuery compiled, Outlet.Watcher watcher) {
        this.result = result;
        this.query = query;
        this.compiled = compiled;
        this.specs = compiled.scans();
        this.watcher = watcher;
    }

    boolean isClaimed() {
        return !claimed.isEmpty();
    }

    boolean isLive() {
        return isClaimed() && claimed.stream().allMatch(shared -> shared.scan.isLive());
    }

    boolean isAttached() {
        return outlet != null;
    }

    boolean hasBeenRead() {
        return isClaimed() && claimed.stream().allMatch(SharedScan::hasBeenRead);
    }

    boolean needsRead() {
        return claimed.stream().anyMatch(SharedScan::needsRead);
    }

    long bytes() {
        return outlet != null
                ? outlet.bytes()
                : claimed.stream().mapToLong(shared -> shared.scan.bytes()).sum();
    }

    boolean isBroken() {
        return outlet != null && outlet.isBroken();
    }

    /** Whether it is attached, and has exactly its rows. */
    boolean isSound() {
        return isAttached() && !isBroken() && !isIncomplete() && failure() == null;
    }

    boolean isIncomplete() {
        return outlet != null && outlet.isIncomplete();
    }

    /** Of a query on one table: as {@link MissingCells#writtenBeforeNow}. */
    Predicate<RowKey> writtenBeforeNow() {
        return claimed.get(0).rows.missing.writtenBeforeNow();
    }

    Doubt.@Nullable Failure failure() {
        return outlet == null ? null : outlet.failure();
    }

    void forEachRow(Consumer<@Nullable Object[]> rows) {
        Objects.requireNonNull(outlet).forEachRow(rows);
    }

    void claim(RetainedTables tables) {
        Viewer caller = result.viewer();
        Viewer viewer = caller == null || query.equals(result.query) ? caller : caller.insideRules();
        claimIn(specs.stream().map(spec -> tables.choose(spec, viewer)).toList());
    }

    /** Claims its scans in the stores that they were saved in, which have their rows. Returns false if one is gone. */
    boolean reclaim(RetainedTables tables, List<Long> saved) {
        List<SharedRows> stores = new ArrayList<>();
        for (int i = 0; saved.size() == specs.size() && i < saved.size(); i++) {
            Stream.ofNullable(tables.find(specs.get(i), saved.get(i))).forEach(stores::add);
        }
        if (stores.size() == specs.size()) {
            claimIn(stores);
            claimed.forEach(SharedScan::activate);
        }
        return isClaimed();
    }

    /**
     * Claims its scans beside those of the same query with other binds.
     *
     * @param narrower whether the other's scans surely want all the rows that its own do
     */
    void claimBeside(RetainedPart other, boolean narrower) {
        if (other.isClaimed()) {
            claimIn(other.claimed.stream().map(shared -> shared.rows).toList());
            if (narrower && other.isLive()) {
                claimed.forEach(SharedScan::activate);
            }
        }
    }

    /** The read of the first scan that needs one; null if there is none, or it must wait. */
    @Nullable
    FencedRead startRead(ScanLoads loads) {
        for (int i = 0; i < claimed.size(); i++) {
            SharedScan shared = claimed.get(i);
            shared.activateIfCovered();
            if (shared.needsRead()) {
                return loads.admit(result) ? new ScanRead(this, query, shared, i) : null;
            }
        }
        return null;
    }

    void attach(Dataflow dataflow) {
        // A transaction may go past the quota, as long as it comes back.
        long limit = result.quota() + Math.min(result.quota(), Long.MAX_VALUE - result.quota());
        outlet = dataflow.attach(
                compiled.flow(), compiled.selected(), spec -> claimed.get(specs.indexOf(spec)).scan, limit, watcher);
    }

    /** Says whether its rows are saved, which they can be only while it is live. Returns whether this changes anything. */
    boolean setDurable(boolean wanted) {
        boolean changes = durable != (wanted && isLive());
        if (changes) {
            durable = !durable;
            claimed.forEach(shared -> shared.countDurableUser(durable ? 1 : -1));
        }
        return changes;
    }

    /** The fingerprint of the store of each scan; none unless its rows are saved. */
    List<Long> saved() {
        return durable ? stores() : List.of();
    }

    /** The same, whether or not they are saved; none unless it is live. */
    List<Long> stores() {
        return isLive()
                ? claimed.stream().map(shared -> shared.rows.saved.fingerprint).toList()
                : List.of();
    }

    void leave(Dataflow dataflow) {
        if (outlet != null) {
            dataflow.detach(outlet);
            outlet = null;
        }
        setDurable(false);
        List<SharedScan> former = claimed;
        claimed = List.of();
        former.forEach(shared -> shared.leave(this));
    }

    private void claimIn(List<SharedRows> stores) {
        claimed = IntStream.range(0, specs.size())
                .mapToObj(i -> stores.get(i).claim(specs.get(i), this))
                .toList();
    }
}
