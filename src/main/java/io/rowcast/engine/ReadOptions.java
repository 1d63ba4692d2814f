package io.rowcast.engine;

import io.rowcast.internal.fold.Lifetime;
import io.rowcast.internal.read.RereadPlan;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How a request lets the engine use the database. */
record ReadOptions(
        boolean reads,
        boolean snapshot,
        boolean rereadAllowed,
        @Nullable Fence start,
        @Nullable RereadPlan plan,
        @Nullable String reason,
        Lifetime lifetime,
        @Nullable Durability durability) {
    static final ReadOptions NONE = new ReadOptions(false, false, false, null, null, null, Lifetime.UNLIMITED, null);

    /** Whether one subscription can serve both requests, if they have the same result. */
    boolean isLike(ReadOptions other) {
        return reads == other.reads
                && snapshot == other.snapshot
                && rereadAllowed == other.rereadAllowed
                && Objects.equals(durability, other.durability)
                && Objects.equals(identity(), other.identity());
    }

    /** Of an inspected query; otherwise null. */
    @Nullable
    Object identity() {
        return plan == null ? null : plan.identity();
    }

    ReadOptions enabled() {
        return new ReadOptions(true, snapshot, rereadAllowed, start, plan, reason, lifetime, durability);
    }

    ReadOptions withSnapshot() {
        return new ReadOptions(reads, true, rereadAllowed, start, plan, reason, lifetime, durability);
    }

    ReadOptions allowingReread() {
        return new ReadOptions(reads, snapshot, true, start, plan, reason, lifetime, durability);
    }

    ReadOptions after(Fence fence) {
        return new ReadOptions(reads, snapshot, rereadAllowed, fence, plan, reason, lifetime, durability);
    }

    ReadOptions lasting(Lifetime newLifetime) {
        return new ReadOptions(reads, snapshot, rereadAllowed, start, plan, reason, newLifetime, durability);
    }

    ReadOptions storedIn(Durability newDurability) {
        return new ReadOptions(reads, snapshot, rereadAllowed, start, plan, reason, lifetime, newDurability);
    }

    ReadOptions inspected(RereadPlan newPlan, String newReason) {
        return new ReadOptions(
                reads,
                snapshot || newPlan.aggregates(),
                rereadAllowed,
                start,
                newPlan,
                newReason,
                lifetime,
                durability);
    }
}
