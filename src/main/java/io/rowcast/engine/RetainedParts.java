package io.rowcast.engine;

import io.rowcast.internal.compile.CompiledQuery;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.retain.Dataflow;
import io.rowcast.internal.retain.Outlet;
import io.rowcast.internal.vm.Doubt;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The queries of one retained result: those of its caller's memberships, if any, and then its own, which is bound to their
 * values. They are loaded in that order.
 */
final class RetainedParts {
    /** Each value is an entry of the index. */
    private static final int MAX_MEMBERS = 10_000;

    private final RetainedResult result;
    private final Dataflow dataflow;
    private final @Nullable Memberships memberships;
    private final List<RetainedPart> sets = new ArrayList<>();
    private RetainedPart own;

    /** What its own query is bound to; null until all memberships are attached. */
    private @Nullable List<Set<RowKey>> bound;

    private boolean setsChanged;

    /** What its memberships weigh, if they were all attached and exact when last asked, and no round has reached them since; else -1. */
    private long soundSetBytes = -1;
    /** From a restore until it wakes: what each part had {@link RetainedPart#saved}. */
    private List<List<Long>> saved = List.of();

    RetainedParts(RetainedResult result, Dataflow dataflow) {
        this.result = result;
        this.dataflow = dataflow;
        this.memberships = result.asked.memberships();
        this.own = new RetainedPart(result, result.query, result.asked.compiled(), result);
        if (memberships != null) {
            Outlet.Watcher watcher = new SetWatcher();
            memberships.sets().forEach(set -> sets.add(new RetainedPart(result, set.query(), set.compiled(), watcher)));
        }
    }

    RetainedPart own() {
        return own;
    }

    /** The first that is not attached, or else its own. */
    RetainedPart next() {
        for (RetainedPart set : sets) {
            if (!set.isAttached()) {
                return set;
            }
        }
        return own;
    }

    boolean isBlank() {
        return !isSaved() && !(sets.isEmpty() ? own : sets.get(0)).isClaimed();
    }

    boolean isSaved() {
        return !saved.isEmpty();
    }

    /** Whether its own query may be bound to other values than its memberships have. */
    boolean isStale() {
        return memberships != null && (bound == null || setsChanged);
    }

    long bytes() {
        return own.bytes() + (areSetsSound() ? soundSetBytes : setBytes());
    }

    boolean isBroken() {
        return own.isBroken() || (!areSetsSound() && sets.stream().anyMatch(RetainedPart::isBroken));
    }

    boolean isIncomplete() {
        return own.isIncomplete() || (!areSetsSound() && sets.stream().anyMatch(RetainedPart::isIncomplete));
    }

    Doubt.@Nullable Failure failure() {
        Doubt.Failure failure = own.failure();
        for (int i = 0; failure == null && !areSetsSound() && i < sets.size(); i++) {
            failure = sets.get(i).failure();
        }
        return failure;
    }

    /**
     * Binds its own query to what its memberships hold now, once they are all attached. Returns whether that is something new.
     *
     * @param formerRows is given the rows that it had under the former values
     * @throws RowcastException if a set is too large
     */
    boolean rebind(Consumer<@Nullable Object[]> formerRows) {
        if (memberships == null || !isStale() || !next().equals(own)) {
            return false;
        }
        List<Set<RowKey>> before = bound;
        List<Set<RowKey>> now = sets.stream().map(RetainedParts::membersOf).toList();
        if (now.equals(before)) {
            setsChanged = false;
            return false;
        }
        RetainedPart former = own;
        own = new RetainedPart(result, result.query, memberships.bind().apply(valuesOf(now)), result);
        bound = now;
        setsChanged = false;
        if (former.isAttached()) {
            former.forEachRow(formerRows);
        }
        own.claimBeside(
                former,
                before != null
                        && IntStream.range(0, now.size())
                                .allMatch(i -> before.get(i).containsAll(now.get(i))));
        former.leave(dataflow);
        return true;
    }

    /** Its own query as a filter on what its memberships hold now; null if it has none, or is more than a filter. */
    @Nullable
    CompiledQuery asFilter() {
        Function<List<List<Object>>, CompiledQuery> bind = memberships == null ? null : memberships.bindFilter();
        return bind == null || bound == null ? null : bind.apply(valuesOf(bound));
    }

    /** Returns whether this changes what is saved. */
    boolean setDurable(boolean durable) {
        boolean changed = own.setDurable(durable && own.isAttached());
        for (RetainedPart set : sets) {
            changed |= set.setDurable(durable && set.isAttached());
        }
        return changed;
    }

    /**
     * Goes on from the rows that were restored. Returns false if some that it had are gone.
     *
     * @param hadRows whether its own query's must be among them
     */
    boolean wake(RetainedTables tables, boolean hadRows, boolean durable) {
        List<List<Long>> stores = saved;
        saved = List.of();
        for (int i = 0; i < sets.size(); i++) {
            RetainedPart set = sets.get(i);
            if (!set.reclaim(tables, stores.get(i))) {
                return false;
            }
            set.attach(dataflow);
            set.setDurable(durable);
        }
        if (isBroken() || sets.stream().anyMatch(set -> countOf(set) > MAX_MEMBERS)) {
            return false;
        }
        rebind(row -> {});
        boolean found = own.reclaim(tables, stores.get(sets.size()));
        own.setDurable(durable);
        return found || !hadRows;
    }

    void leave() {
        own.leave(dataflow);
        sets.forEach(set -> set.leave(dataflow));
        bound = null;
        setsChanged = false;
        soundSetBytes = -1;
        saved = List.of();
    }

    /** Stores keep these bytes. */
    void write(DataOutput out, Function<RetainedPart, List<Long>> storesOf) throws IOException {
        for (int i = 0; i <= sets.size(); i++) {
            List<Long> stores = isSaved() ? saved.get(i) : storesOf.apply(i < sets.size() ? sets.get(i) : own);
            CellCodec.writeCells(out, stores.toArray());
        }
    }

    void read(DataInput in) throws IOException {
        List<List<Long>> all = new ArrayList<>();
        for (int i = 0; i <= sets.size(); i++) {
            all.add(Arrays.stream(CellCodec.readCells(in)).map(Long.class::cast).toList());
        }
        saved = all;
    }

    /** Each change of its own rows asks this several times, and few come with a change of a membership. */
    private boolean areSetsSound() {
        if (soundSetBytes < 0 && sets.stream().allMatch(RetainedPart::isSound)) {
            soundSetBytes = setBytes();
        }
        return soundSetBytes >= 0;
    }

    private long setBytes() {
        return sets.stream().mapToLong(RetainedPart::bytes).sum();
    }

    private static Set<RowKey> membersOf(RetainedPart set) {
        Set<RowKey> members = new LinkedHashSet<>();
        set.forEachRow(row -> {
            if (row[0] != null && members.add(new RowKey(new Object[] {row[0]})) && members.size() > MAX_MEMBERS) {
                throw ErrorCode.LIMIT_EXCEEDED.exception(
                        "a membership of its caller had more than " + MAX_MEMBERS + " values");
            }
        });
        return members;
    }

    private static long countOf(RetainedPart set) {
        long[] count = {0};
        set.forEachRow(row -> count[0] += row[0] == null ? 0 : 1);
        return count[0];
    }

    private static List<List<Object>> valuesOf(List<Set<RowKey>> sets) {
        return sets.stream()
                .map(set -> set.stream()
                        .map(member -> Objects.requireNonNull(member.cells()[0]))
                        .toList())
                .toList();
    }

    private final class SetWatcher implements Outlet.Watcher {
        @Override
        public void touched() {
            soundSetBytes = -1;
            result.touched();
        }

        @Override
        public void accept(Delta delta) {
            setsChanged = true;
        }
    }
}
