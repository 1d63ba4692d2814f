package io.rowcast.spring.internal.store.run;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Reads consecutive runs as one: in the order of the keys, and without what a later operation has undone. */
public final class RunMerge {

    private static final Comparator<RunReader> ORDER = (a, b) -> {
        int byKey = Arrays.compareUnsigned(a.key, b.key);
        if (byKey != 0) {
            return byKey;
        }
        int byKind = Boolean.compare(a.operation != Run.REMOVE_ALL, b.operation != Run.REMOVE_ALL);
        return byKind != 0 ? byKind : Integer.compare(b.age, a.age);
    };

    private final PriorityQueue<RunReader> readers = new PriorityQueue<>(ORDER);
    private final boolean fromBase;

    /** The removed prefixes of the current key, the longest last. */
    private final Deque<Removed> removed = new ArrayDeque<>();

    private byte @Nullable [] decided;
    private @Nullable RunReader current;

    /** @param fromBase whether no run comes before these, so that removals have nothing left to remove */
    public RunMerge(List<RunReader> runs, boolean fromBase) {
        this.fromBase = fromBase;
        runs.stream().filter(RunReader::next).forEach(readers::add);
    }

    /** The reader that stands on the next operation; null at the end. */
    @Nullable
    public RunReader next() {
        while (true) {
            if (current != null && current.next()) {
                readers.add(current);
            }
            RunReader first = readers.poll();
            current = first;
            if (first == null || counts(first)) {
                return first;
            }
        }
    }

    public void writeTo(RunWriter run) {
        for (RunReader entry = next(); entry != null; entry = next()) {
            if (entry.operation == Run.PUT) {
                run.put(entry.key, entry.value());
            } else {
                run.add(entry.operation, entry.key);
            }
        }
        run.finish();
    }

    private boolean counts(RunReader reader) {
        while (!removed.isEmpty() && !Run.startsWith(reader.key, removed.getLast().prefix)) {
            removed.removeLast();
        }
        Removed cover = removed.peekLast();
        if (reader.operation == Run.REMOVE_ALL) {
            if (cover == null || cover.age < reader.age) {
                removed.addLast(new Removed(reader.key, reader.age));
            }
            return !fromBase && cover == null;
        }
        if (Arrays.equals(decided, reader.key)) {
            return false;
        }
        decided = reader.key;
        if (reader.operation == Run.REMOVE) {
            return !fromBase && cover == null;
        }
        return cover == null || cover.age <= reader.age;
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Removed(byte[] prefix, int age) {}
}
