package io.rowcast.engine;

import io.rowcast.internal.compile.SnapshotOrder;
import io.rowcast.internal.fold.Lifetime;
import io.rowcast.internal.read.RereadPlan;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a request lets the engine use the database.
 *
 * @param quota 0 for the engine's
 * @param order that of a query whose result is shared with those that differ only in it
 */
record ReadOptions(
        boolean reads,
        boolean snapshot,
        boolean rereadAllowed,
        @Nullable Fence start,
        @Nullable RereadPlan plan,
        @Nullable String reason,
        Lifetime lifetime,
        @Nullable Durability durability,
        long quota,
        @Nullable Retainable retained,
        @Nullable SnapshotOrder order) {

    static final ReadOptions NONE =
            new ReadOptions(false, false, false, null, null, null, Lifetime.UNLIMITED, null, 0, null, null);

    /** Whether one subscription can serve both requests, if they have the same result. */
    boolean isLike(ReadOptions other) {
        return reads == other.reads
                && snapshot == other.snapshot
                && rereadAllowed == other.rereadAllowed
                && Objects.equals(durability, other.durability)
                && Objects.equals(identity(), other.identity());
    }

    /** What its shared result does not tell of a query: all of one that is inspected or retained, and else its order. */
    @Nullable
    Object identity() {
        if (plan != null) {
            return plan.identity();
        }
        return retained != null ? retained : order;
    }

    ReadOptions enabled() {
        return new ReadOptions(
                true, snapshot, rereadAllowed, start, plan, reason, lifetime, durability, quota, retained, order);
    }

    ReadOptions withSnapshot() {
        return new ReadOptions(
                reads, true, rereadAllowed, start, plan, reason, lifetime, durability, quota, retained, order);
    }

    ReadOptions allowingReread() {
        return new ReadOptions(
                reads, snapshot, true, start, plan, reason, lifetime, durability, quota, retained, order);
    }

    ReadOptions after(Fence fence) {
        return new ReadOptions(
                reads, snapshot, rereadAllowed, fence, plan, reason, lifetime, durability, quota, retained, order);
    }

    ReadOptions lasting(Lifetime newLifetime) {
        return new ReadOptions(
                reads, snapshot, rereadAllowed, start, plan, reason, newLifetime, durability, quota, retained, order);
    }

    ReadOptions storedIn(Durability newDurability) {
        return new ReadOptions(
                reads, snapshot, rereadAllowed, start, plan, reason, lifetime, newDurability, quota, retained, order);
    }

    ReadOptions limitedTo(long bytes) {
        return new ReadOptions(
                reads, snapshot, rereadAllowed, start, plan, reason, lifetime, durability, bytes, retained, order);
    }

    ReadOptions retaining(Retainable wanted) {
        return new ReadOptions(
                reads, snapshot, rereadAllowed, start, plan, reason, lifetime, durability, quota, wanted, order);
    }

    ReadOptions orderedBy(SnapshotOrder newOrder) {
        return new ReadOptions(
                reads, snapshot, rereadAllowed, start, plan, reason, lifetime, durability, quota, retained, newOrder);
    }

    ReadOptions inspected(RereadPlan newPlan, String newReason) {
        boolean withRows = snapshot || newPlan.aggregates();
        return new ReadOptions(
                reads,
                withRows,
                rereadAllowed,
                start,
                newPlan,
                newReason,
                lifetime,
                durability,
                quota,
                retained,
                order);
    }
}
