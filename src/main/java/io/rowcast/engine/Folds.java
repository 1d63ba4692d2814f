package io.rowcast.engine;

import io.rowcast.internal.fold.Eviction;
import io.rowcast.internal.fold.Fold;
import io.rowcast.internal.fold.FoldProgram;
import io.rowcast.internal.fold.GroupLimits;
import io.rowcast.internal.fold.Lifetime;
import io.rowcast.internal.queue.Allowance;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An engine's results that keep state, and the time by which their windows close and expire. */
final class Folds {

    static final int NOT_STEADY = -1;

    private final Reads reads;
    private final GroupLimits limits;

    private final Map<Eviction, Set<SharedFold>> evicting = new LinkedHashMap<>();
    private final Set<SharedFold> joined = new LinkedHashSet<>();

    /** Those whose fence the stream has not passed, in about the order in which it will. */
    private final Set<SharedFold> fenced = new LinkedHashSet<>();

    private @Nullable SharedFold[] bySlot = {};

    /** For each ungrouped fold that simply takes every transaction, its group among the shared totals. */
    private int[] steadyGroups = {};

    private @Nullable Instant time;

    /** No window closes or expires before then. */
    private Instant due = Instant.MIN;

    private final AtomicLong lateChanges = new AtomicLong();

    Folds(Reads reads, EngineSettings settings) {
        this.reads = reads;
        this.limits = new GroupLimits(settings.groupLimit(), new Allowance(settings.groupTotalBytes()));
    }

    /** The one that serves a subscriber. */
    SharedFold of(ReadingSubscriber subscriber, SharedResult result, FoldProgram program) {
        int slot = result.slot();
        if (slot >= bySlot.length) {
            bySlot = Arrays.copyOf(bySlot, slot + slot / 4 + 16);
            steadyGroups = Arrays.copyOf(steadyGroups, bySlot.length);
        }
        SharedFold shared = bySlot[slot];
        if (shared == null) {
            shared = new SharedFold(reads, result, subscriber.query, new Fold(program, limits));
            bySlot[slot] = shared;
            steadyGroups[slot] = NOT_STEADY;
            Eviction eviction = program.eviction();
            if (eviction != null) {
                evicting.computeIfAbsent(eviction, first -> new LinkedHashSet<>())
                        .add(shared);
                due = Instant.MIN;
            }
        }
        return shared;
    }

    void remove(SharedFold shared) {
        FoldProgram program = shared.fold.program();
        bySlot[shared.result.slot()] = null;
        steadyGroups[shared.result.slot()] = NOT_STEADY;
        joined.remove(shared);
        fenced.remove(shared);
        Eviction eviction = program.eviction();
        if (eviction != null) {
            evicting.computeIfPresent(
                    eviction, (same, folds) -> folds.remove(shared) && folds.isEmpty() ? null : folds);
        }
    }

    /** Null if it has been removed. */
    @Nullable
    SharedFold at(int slot) {
        return bySlot[slot];
    }

    int steadyGroup(int slot) {
        return steadyGroups[slot];
    }

    void setSteadyGroup(int slot, int group) {
        steadyGroups[slot] = group;
    }

    void addFenced(SharedFold shared) {
        fenced.add(shared);
    }

    /** Retires the fences that a commit has passed, so that each fold is steady before a change first reaches it. */
    void reached(String position) {
        if (!fenced.isEmpty()) {
            for (Iterator<SharedFold> oldest = fenced.iterator();
                    oldest.hasNext() && oldest.next().passFence(position); ) {
                oldest.remove();
            }
        }
    }

    /** None is in step with the stream any longer. */
    void readAllAgain() {
        Arrays.stream(bySlot).filter(Objects::nonNull).forEach(SharedFold::readAgain);
    }

    /** Some subscriber waits to start from this fold's state. */
    void joinedBySomeone(SharedFold shared) {
        joined.add(shared);
    }

    boolean hasJoiners() {
        return !joined.isEmpty();
    }

    /** Gives a snapshot to each subscriber who needs no read for it, and no more transactions. */
    void startJoiners(Publisher publisher) {
        for (SharedFold shared : List.copyOf(joined)) {
            if (!shared.startJoiners(publisher)) {
                joined.remove(shared);
            }
        }
    }

    /** Null until it has been given. */
    @Nullable
    Instant time() {
        return time;
    }

    void advance(Instant now, Publisher publisher) {
        if (time != null && !now.isAfter(time)) {
            return;
        }
        time = now;
        if (!now.isBefore(due)) {
            evicting.values().stream().flatMap(Set::stream).toList().forEach(shared -> shared.advance(now, publisher));
            due = Objects.requireNonNullElse(nextDeadline(now), Instant.MAX);
        }
    }

    @Nullable
    Instant nextDeadline(Instant after) {
        return evicting.keySet().stream()
                .map(eviction -> eviction.nextDeadline(after))
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    /** Those that some subscription has, and the unlimited one. */
    List<Lifetime> lifetimes() {
        return Stream.concat(
                        Stream.of(Lifetime.UNLIMITED),
                        evicting.keySet().stream().map(Eviction::lifetime))
                .distinct()
                .toList();
    }

    void countLate(long changes) {
        if (changes != 0) {
            lateChanges.addAndGet(changes);
        }
    }

    long lateChanges() {
        return lateChanges.get();
    }
}
