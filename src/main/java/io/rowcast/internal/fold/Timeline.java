package io.rowcast.internal.fold;

import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A fold's groups by when their windows end, and how far closing and expiry have come. Neither ever goes back. */
final class Timeline {

    private final Lifetime lifetime;
    private final NavigableMap<Instant, Set<Group>> byEnd = new TreeMap<>();

    private Instant closedUpTo = Instant.MIN;
    private Instant expiredUpTo = Instant.MIN;

    Timeline(Lifetime lifetime) {
        this.lifetime = lifetime;
    }

    void add(Instant end, Group group) {
        byEnd.computeIfAbsent(end, first -> new ObjectLinkedOpenHashSet<>(1)).add(group);
    }

    void remove(Instant end, Group group) {
        byEnd.computeIfPresent(end, (same, groups) -> groups.remove(group) && groups.isEmpty() ? null : groups);
    }

    void write(DataOutput out) throws IOException {
        for (Instant mark : List.of(closedUpTo, expiredUpTo)) {
            out.writeLong(mark.getEpochSecond());
            out.writeInt(mark.getNano());
        }
    }

    /** Goes to where {@link #write} found it. */
    void read(DataInput in, Consumer<Group> closed) throws IOException {
        closeUpTo(Instant.ofEpochSecond(in.readLong(), in.readInt()), closed);
        expiredUpTo = Instant.ofEpochSecond(in.readLong(), in.readInt());
    }

    Instant lateUpTo() {
        return closedUpTo.isAfter(expiredUpTo) ? closedUpTo : expiredUpTo;
    }

    boolean closes() {
        return lifetime.closeAfter() != null;
    }

    /** Whether a window is in the result. */
    boolean isEmitted(Instant end) {
        return lifetime.closeAfter() == null || !end.isAfter(closedUpTo);
    }

    void close(Instant now, Consumer<Group> closed) {
        closeUpTo(before(now, lifetime.closeAfter()), closed);
    }

    private void closeUpTo(Instant to, Consumer<Group> closed) {
        Instant from = closedUpTo;
        if (to.isAfter(from)) {
            closedUpTo = to;
            byEnd.subMap(from, false, to, true).values().forEach(groups -> groups.forEach(closed));
        }
    }

    void expire(Instant now, boolean evenUnemitted, Consumer<Group> expired) {
        Instant to = before(now, lifetime.retention());
        if (!evenUnemitted && !isEmitted(to)) {
            to = closedUpTo;
        }
        if (to.isAfter(expiredUpTo)) {
            expiredUpTo = to;
            Collection<Set<Group>> due = byEnd.headMap(to, true).values();
            due.forEach(groups -> groups.forEach(expired));
            due.clear();
        }
    }

    private static Instant before(Instant now, @Nullable Duration delay) {
        return delay == null ? Instant.MIN : now.minus(delay);
    }
}
