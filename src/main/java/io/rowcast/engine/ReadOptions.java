package io.rowcast.engine;

import io.rowcast.internal.fold.Lifetime;
import io.rowcast.internal.read.RereadPlan;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a request lets the engine use the database.
 *
 * @param quota 0 for the engine's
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
        @Nullable Retainable retained) {

    static final ReadOptions NONE =
            new ReadOptions(false, false, false, null, null, null, Lifetime.UNLIMITED, null, 0, null);

    /** Whether one subscription can serve both requests, if they have the same result. */
    boolean isLike(ReadOptions other) {
        return reads == other.reads
                && snapshot == other.snapshot
                && rereadAllowed == other.rereadAllowed
                && Objects.equals(durability, other.durability)
                && Objects.equals(identity(), other.identity());
    }

    /** Of a query that is inspected or retained; otherwise null. */
    @Nullable
    Object identity() {
        return plan == null ? retained : plan.identity();
    }

    ReadOptions enabled() {
        return new ReadOptions(
                true, snapshot, rereadAllowed, start, plan, reason, lifetime, durability, quota, retained);
    }

    ReadOptions withSnapshot() {
        return new ReadOptions(reads, true, rereadAllowed, start, plan, reason, lifetime, durability, quota, retained);
    }

    ReadOptions allowingReread() {
        return new ReadOptions(reads, snapshot, true, start, plan, reason, lifetime, durability, quota, retained);
    }

    ReadOptions after(Fence fence) {
        return new ReadOptions(
                reads, snapshot, rereadAllowed, fence, plan, reason, lifetime, durability, quota, retained);
    }

    ReadOptions lasting(Lifetime newLifetime) {
        return new ReadOptions(
                reads, snapshot, rereadAllowed, start, plan, reason, newLifetime, durability, quota, retained);
    }

    ReadOptions storedIn(Durability newDurability) {
        return new ReadOptions(
                reads, snapshot, rereadAllowed, start, plan, reason, lifetime, newDurability, quota, retained);
    }

    ReadOptions limitedTo(long bytes) {
        return new ReadOptions(
                reads, snapshot, rereadAllowed, start, plan, reason, lifetime, durability, bytes, retained);
    }

    ReadOptions retaining(Retainable wanted) {
        return new ReadOptions(
                reads, snapshot, rereadAllowed, start, plan, reason, lifetime, durability, quota, wanted);
    }

    ReadOptions inspected(RereadPlan newPlan, String newReason) {
        boolean withRows = snapshot || newPlan.aggregates();
        return new ReadOptions(
                reads, withRows, rereadAllowed, start, newPlan, newReason, lifetime, durability, quota, retained);
    }
}
