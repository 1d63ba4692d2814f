package io.rowcast.engine;

import io.rowcast.internal.queue.Allowance;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** An engine's loads. Until their stores take them they share no rows, so only a few may be under way. */
final class ScanLoads {
    private static final int MAX_LOADS = 256;
    /** No more start once they hold this share of the room. */
    private static final int SHARE = 8;

    /** Apart from the stores' heap, so that no result that is running loses its room to a load. */
    final Allowance own;

    private final Allowance heap;
    private final Set<ScanLoad> loads = new LinkedHashSet<>();
    private final Set<RetainedResult> blocked = new LinkedHashSet<>();
    /** Whether one has found no room because of others, and so must be the only one. */
    private boolean oneAtATime;

    ScanLoads(Allowance heap) {
        this.heap = heap;
        this.own = new Allowance(heap.limit());
    }

    /** Whether the stores could not take all that has been loaded. Thread-safe. */
    boolean isFull() {
        return own.used() > heap.limit() - heap.used();
    }

    void add(ScanLoad load) {
        loads.add(load);
    }

    void remove(ScanLoad load) {
        loads.remove(load);
    }

    boolean isEmpty() {
        return loads.isEmpty();
    }

    /** Whether the result may start one. If not, it is {@linkplain #unblockOne asked again}. */
    boolean admit(RetainedResult result) {
        if (isCrowded()) {
            blocked.add(result);
            return false;
        }
        return true;
    }

    /** Returns whether there was one that may go on now. */
    boolean unblockOne() {
        if (blocked.isEmpty() || isCrowded()) {
            oneAtATime &= !blocked.isEmpty() || !loads.isEmpty();
            return false;
        }
        RetainedResult oldest = blocked.iterator().next();
        blocked.remove(oldest);
        oldest.proceed();
        return true;
    }

    void forget(RetainedResult result) {
        blocked.remove(result);
    }

    /** A load has found no room. Returns whether it may if it is tried again, without the others. */
    boolean thinOut(boolean startedAlone) {
        boolean hadCompany = !startedAlone || loads.size() > 1;
        oneAtATime |= hadCompany;
        return hadCompany;
    }

    boolean awaitsCommit() {
        return !loads.isEmpty() && loads.stream().anyMatch(ScanLoad::isInstalled);
    }

    void catchUp(Predicate<Fence> reached) {
        if (!loads.isEmpty()) {
            List.copyOf(loads).forEach(load -> load.catchUp(reached));
        }
    }

    private boolean isCrowded() {
        return !loads.isEmpty() && (oneAtATime || loads.size() >= MAX_LOADS || own.used() > heap.limit() / SHARE);
    }
}
