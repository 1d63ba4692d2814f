package io.rowcast.engine;

import io.rowcast.internal.compile.SnapshotOrder;
import io.rowcast.internal.fold.Lifetime;
import io.rowcast.internal.read.RereadPlan;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a request lets the engine use the database, and what planning has found. Immutable. */
final class ReadOptions {
    static final ReadOptions NONE = new ReadOptions();

    private boolean reads;
    private boolean snapshot;
    private boolean rereadAllowed;
    private @Nullable Fence start;
    private @Nullable RereadPlan plan;
    private @Nullable String reason;
    private Lifetime lifetime = Lifetime.UNLIMITED;
    private @Nullable Durability durability;
    private long quota;
    private @Nullable Retainable retained;
    private @Nullable SnapshotOrder order;
    private @Nullable Viewer viewer;

    private ReadOptions() {}

    boolean reads() {
        return reads;
    }

    boolean snapshot() {
        return snapshot;
    }

    boolean rereadAllowed() {
        return rereadAllowed;
    }

    @Nullable
    Fence start() {
        return start;
    }

    @Nullable
    RereadPlan plan() {
        return plan;
    }

    @Nullable
    String reason() {
        return reason;
    }

    Lifetime lifetime() {
        return lifetime;
    }

    @Nullable
    Durability durability() {
        return durability;
    }

    /** 0 for the engine's. */
    long quota() {
        return quota;
    }

    @Nullable
    Retainable retained() {
        return retained;
    }

    /** That of a query whose result is shared with those that differ only in it. */
    @Nullable
    SnapshotOrder order() {
        return order;
    }

    /** Null for the application's own. */
    @Nullable
    Viewer viewer() {
        return viewer;
    }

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
            return viewer == null ? plan.identity() : List.of(plan.identity(), viewer);
        }
        return retained != null ? retained : order;
    }

    ReadOptions enabled() {
        return reads ? this : with(copy -> copy.reads = true);
    }

    ReadOptions withSnapshot() {
        return with(copy -> copy.snapshot = true);
    }

    ReadOptions allowingReread() {
        return with(copy -> copy.rereadAllowed = true);
    }

    ReadOptions after(Fence fence) {
        return with(copy -> copy.start = fence);
    }

    ReadOptions lasting(Lifetime newLifetime) {
        return with(copy -> copy.lifetime = newLifetime);
    }

    ReadOptions storedIn(Durability newDurability) {
        return with(copy -> copy.durability = newDurability);
    }

    ReadOptions limitedTo(long bytes) {
        return with(copy -> copy.quota = bytes);
    }

    ReadOptions retaining(Retainable wanted) {
        return with(copy -> copy.retained = wanted);
    }

    ReadOptions orderedBy(SnapshotOrder newOrder) {
        return with(copy -> copy.order = newOrder);
    }

    ReadOptions viewedBy(Viewer newViewer) {
        return with(copy -> copy.viewer = newViewer);
    }

    ReadOptions inspected(RereadPlan newPlan, String newReason) {
        return with(copy -> {
            copy.snapshot |= newPlan.aggregates();
            copy.plan = newPlan;
            copy.reason = newReason;
        });
    }

    private ReadOptions with(Consumer<ReadOptions> change) {
        ReadOptions copy = new ReadOptions();
        copy.reads = reads;
        copy.snapshot = snapshot;
        copy.rereadAllowed = rereadAllowed;
        copy.start = start;
        copy.plan = plan;
        copy.reason = reason;
        copy.lifetime = lifetime;
        copy.durability = durability;
        copy.quota = quota;
        copy.retained = retained;
        copy.order = order;
        copy.viewer = viewer;
        change.accept(copy);
        return copy;
    }
}
