package io.rowcast.engine;

import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.result.Bytes;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.result.ChangedKeys;
import io.rowcast.internal.result.RowKey;
import it.unimi.dsi.fastutil.objects.Object2ObjectOpenHashMap;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The durable subscriptions of an engine, and what has changed in them since the last checkpoint.
 *
 * <p>A state has an entry for each member. If the engine keeps its result, it also has a summary and an entry for each row. A
 * result that several states share is written to each. The rows that tier RETAIN holds are {@link SavedRows states of their own}.
 */
final class Checkpoints {

    static final int FORMAT = 1;

    // The first byte of a key. Restoring takes them in this order.
    static final byte MEMBER = 1;
    static final byte SUMMARY = 2;
    static final byte ROW = 3;
    static final byte TABLE = 4;
    static final byte TABLE_ROW = 5;

    private final Map<String, State> states = new Object2ObjectOpenHashMap<>();
    private final IdentityHashMap<StorableResult, Tracked> tracked = new IdentityHashMap<>();

    private Set<ReadingSubscriber> changedMembers = new LinkedHashSet<>();
    private Set<Tracked> changedResults = new LinkedHashSet<>();
    private final Set<SavedRows> changedRows = new LinkedHashSet<>();
    private List<Consumer<StateSink>> removals = new ArrayList<>();

    /** Refuses a subscription that would write over another's entries. */
    void requireRoomFor(Durability durability, @Nullable SharedResult result, @Nullable Object inspected) {
        State state = states.get(durability.state());
        if (state != null) {
            ReadingSubscriber other = state.any();
            if (!Objects.equals(other.result, result) || !Objects.equals(other.options.identity(), inspected)) {
                throw ErrorCode.DUPLICATE_ID.exception("state '" + state.name + "' belongs to a different query");
            }
            if (state.has(durability.member())) {
                throw ErrorCode.DUPLICATE_ID.exception("state '" + state.name + "' has that member already");
            }
        }
    }

    void add(ReadingSubscriber member, long fingerprint) {
        states.computeIfAbsent(durabilityOf(member).state(), name -> new State(name, fingerprint))
                .add(member);
        changed(member);
    }

    /** Something has happened to a subscriber that may have to be stored. */
    void changed(ReadingSubscriber member) {
        State state = member.options.durability() == null
                ? null
                : states.get(durabilityOf(member).state());
        if (state == null || !member.isRegistered()) {
            return;
        }
        changedMembers.add(member);
        StorableResult kept = member.keptResult();
        // The re-read that served earlier members may have ended with them.
        if (kept != null && (state.tracked == null || !state.tracked.result.equals(kept))) {
            untrack(state);
            Tracked result = tracked.computeIfAbsent(kept, Tracked::new);
            state.tracked = result;
            result.states.add(state);
            result.unwritten.add(state);
            changedResults.add(result);
        }
    }

    void remove(ReadingSubscriber member) {
        Durability durability = durabilityOf(member);
        State state = Objects.requireNonNull(states.get(durability.state()));
        changedMembers.remove(member);
        removals.add(sink -> sink.remove(state.name, memberKey(durability.member())));
        if (!state.remove(member)) {
            states.remove(state.name);
            removeResult(state.name);
            untrack(state);
        }
    }

    void changed(SavedRows rows) {
        changedRows.add(rows);
    }

    void forget(SavedRows rows) {
        changedRows.remove(rows);
    }

    /** Comes first in the next checkpoint. */
    void removeLater(Consumer<StateSink> removal) {
        removals.add(removal);
    }

    /** What the action unregisters stays in the store. */
    void keepingEntries(Runnable action) {
        int earlier = removals.size();
        action.run();
        removals.subList(earlier, removals.size()).clear();
    }

    /** Its stored result is of no use. */
    void removeResult(String state) {
        removals.add(sink -> {
            sink.remove(state, new byte[] {SUMMARY});
            sink.removeAll(state, new byte[] {ROW});
        });
    }

    /** The store has this member as it is. */
    void restored(ReadingSubscriber member) {
        changedMembers.remove(member);
    }

    /** The store has this member's result as it is. */
    void restoredResultOf(ReadingSubscriber member) {
        State state = stateOf(member);
        Tracked result = Objects.requireNonNull(state.tracked);
        result.unwritten.remove(state);
        result.keys.clear();
        result.restored = true;
        if (result.unwritten.isEmpty()) {
            changedResults.remove(result);
        }
    }

    /** Whether this member's result has been restored from another state, and has not changed since. */
    boolean isRestored(ReadingSubscriber member) {
        Tracked result = stateOf(member).tracked;
        return result != null && result.restored;
    }

    /** Whether a durable subscription relies on it. */
    boolean keeps(StorableResult result) {
        return tracked.containsKey(result);
    }

    /** Whether it has been restored, and has not changed since. */
    boolean isRestored(StorableResult result) {
        Tracked kept = tracked.get(result);
        return kept != null && kept.restored;
    }

    long fingerprintOf(ReadingSubscriber member) {
        return stateOf(member).fingerprint;
    }

    boolean hasChanges() {
        return !changedMembers.isEmpty() || !changedResults.isEmpty() || !changedRows.isEmpty() || !removals.isEmpty();
    }

    /** If the sink throws, the next call writes it all again. */
    void write(StateSink sink) {
        removals.forEach(removal -> removal.accept(sink));
        for (ReadingSubscriber member : changedMembers) {
            State state = stateOf(member);
            sink.put(state.name, memberKey(durabilityOf(member).member()), state.stamped(member::write));
        }
        changedResults.forEach(result -> result.write(sink));
        changedRows.forEach(rows -> rows.write(sink));
        changedResults.forEach(Tracked::written);
        changedRows.forEach(SavedRows::written);
        changedRows.clear();
        // New ones, since a set that once held a million would be as slow to clear ever after.
        removals = new ArrayList<>();
        changedMembers = new LinkedHashSet<>();
        changedResults = new LinkedHashSet<>();
    }

    /** The value is null for a row that has gone. */
    static void writeRow(StateSink sink, String state, byte kind, RowKey key, byte @Nullable [] value) {
        byte[] storedKey = Bytes.of(out -> {
            out.writeByte(kind);
            CellCodec.writeCells(out, key.cells());
        });
        if (value == null) {
            sink.remove(state, storedKey);
        } else {
            sink.put(state, storedKey, value);
        }
    }

    static Durability durabilityOf(ReadingSubscriber member) {
        return Objects.requireNonNull(member.options.durability());
    }

    private State stateOf(ReadingSubscriber member) {
        return Objects.requireNonNull(states.get(durabilityOf(member).state()));
    }

    private void untrack(State state) {
        Tracked result = state.tracked;
        if (result != null) {
            result.unwritten.remove(state);
            result.states.remove(state);
            if (result.states.isEmpty()) {
                result.result.track(null);
                tracked.remove(result.result);
                changedResults.remove(result);
            }
        }
    }

    private static byte[] memberKey(long member) {
        return ByteBuffer.allocate(1 + Long.BYTES).put(MEMBER).putLong(member).array();
    }

    /** Most have one member, and a set for each of a million would cost more than they do. */
    private static final class State {

        final String name;
        final long fingerprint;

        @Nullable
        Tracked tracked;

        private @Nullable ReadingSubscriber only;
        private @Nullable Map<Long, ReadingSubscriber> several;

        State(String name, long fingerprint) {
            this.name = name;
            this.fingerprint = fingerprint;
        }

        ReadingSubscriber any() {
            return several == null
                    ? Objects.requireNonNull(only)
                    : several.values().iterator().next();
        }

        boolean has(long member) {
            return several == null ? durabilityOf(any()).member() == member : several.containsKey(member);
        }

        void add(ReadingSubscriber member) {
            if (only == null && several == null) {
                only = member;
                return;
            }
            if (several == null) {
                several = new LinkedHashMap<>(Map.of(durabilityOf(any()).member(), any()));
                only = null;
            }
            several.put(durabilityOf(member).member(), member);
        }

        /** Returns whether any is left. */
        boolean remove(ReadingSubscriber member) {
            return several != null && several.remove(durabilityOf(member).member()) != null && !several.isEmpty();
        }

        byte[] stamped(Bytes.Writing contents) {
            return Bytes.of(out -> {
                out.writeByte(FORMAT);
                out.writeLong(fingerprint);
                contents.write(out);
            });
        }
    }

    private final class Tracked {

        final StorableResult result;
        final ChangedKeys keys;
        final Set<State> states = new LinkedHashSet<>();

        /** Those that have none of its rows yet. */
        final Set<State> unwritten = new LinkedHashSet<>();

        boolean restored;

        Tracked(StorableResult result) {
            this.result = result;
            this.keys = new ChangedKeys(() -> {
                restored = false;
                changedResults.add(this);
            });
            result.track(keys);
        }

        void write(StateSink sink) {
            for (State state : states) {
                sink.put(state.name, new byte[] {SUMMARY}, state.stamped(out -> {
                    out.writeUTF(result.tier().name());
                    result.writeSummary(out);
                }));
                if (keys.isAll() || unwritten.contains(state)) {
                    sink.removeAll(state.name, new byte[] {ROW});
                    result.forEachKey(key -> writeRow(state, key, sink));
                } else {
                    keys.keys().forEach(key -> writeRow(state, key, sink));
                }
            }
        }

        void written() {
            keys.clear();
            unwritten.clear();
        }

        private void writeRow(State state, RowKey key, StateSink sink) {
            Checkpoints.writeRow(sink, state.name, ROW, key, result.stored(key));
        }
    }
}
