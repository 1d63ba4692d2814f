package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A store for a {@link DurableEngine} that fails when told to, and builds each result strictly from the batches it keeps. */
final class FaultyStore {

    enum Fault {
        NONE,
        /** The write breaks off, and the caller knows that nothing was stored. */
        ROLLBACK,
        /** Nothing is stored, and the caller cannot tell. */
        LOST_COMMIT,
        /** All is stored, and the caller cannot tell. */
        LOST_REPLY
    }

    enum Answer {
        COMMITTED,
        ROLLED_BACK,
        CONFLICT,
        UNKNOWN
    }

    final List<SubscriptionFailure> failures = new ArrayList<>();
    long revision;
    int lastWrites;

    private Map<Key, byte[]> entries = new HashMap<>();
    private final Map<String, Map<String, String>> results = new HashMap<>();
    private final Map<String, Long> sequences = new HashMap<>();

    Answer persist(Preparation preparation, Fault fault) {
        if (preparation.expectedRevision() != revision) {
            return Answer.CONFLICT;
        }
        StorageTransaction transaction = new StorageTransaction(fault == Fault.ROLLBACK);
        try {
            preparation.writeTo(transaction);
        } catch (UncheckedIOException brokeOff) {
            return Answer.ROLLED_BACK;
        }
        if (fault != Fault.LOST_COMMIT) {
            entries = transaction.changed;
            lastWrites = transaction.writes;
            revision = preparation.revision();
            failures.addAll(preparation.failures());
            preparation.batches().forEach(this::apply);
        }
        return fault == Fault.NONE ? Answer.COMMITTED : Answer.UNKNOWN;
    }

    StoredEntries load() {
        StoredEntries stored = new StoredEntries();
        entries.forEach((key, value) -> stored.put(key.state, HexFormat.of().parseHex(key.hex), value.clone()));
        return stored;
    }

    Set<String> states() {
        return entries.keySet().stream().map(Key::state).collect(Collectors.toSet());
    }

    long bytes() {
        return entries.entrySet().stream()
                .filter(entry -> !entry.getKey().state.equals(Envelope.STATE))
                .mapToLong(entry -> entry.getKey().hex.length() / 2 + entry.getValue().length)
                .sum();
    }

    /** Sorted, and each as its cells with commas between them. */
    List<String> rows(String id) {
        return results.getOrDefault(id, Map.of()).values().stream().sorted().toList();
    }

    void forget(String id) {
        results.remove(id);
        sequences.remove(id);
    }

    void apply(ChangeBatch<Row> batch) {
        assertThat(batch.sequence()).isEqualTo(sequences.merge(batch.subscription(), 1L, Long::sum));
        Map<String, String> rows = results.computeIfAbsent(batch.subscription(), id -> new HashMap<>());
        for (Change<Row> change : batch.changes()) {
            switch (change.kind()) {
                case RESET -> rows.clear();
                case DELETED -> assertThat(rows.remove(print(change.key()))).isEqualTo(print(change.row()));
                default ->
                    assertThat(rows.put(print(change.key()), print(change.row())))
                            .isEqualTo(change.previous() == null ? null : print(change.previous()));
            }
        }
    }

    static String print(Row row) {
        return IntStream.range(0, row.columns().size())
                .mapToObj(i -> String.valueOf((Object) row.get(i)))
                .collect(Collectors.joining(","));
    }

    private record Key(String state, String hex) {
        Key(String state, byte[] key) {
            this(state, HexFormat.of().formatHex(key));
        }
    }

    private final class StorageTransaction implements StateSink {
        final Map<Key, byte[]> changed = new HashMap<>(entries);
        final boolean breaksOff;
        int writes;

        StorageTransaction(boolean breaksOff) {
            this.breaksOff = breaksOff;
        }

        @Override
        public void put(String state, byte[] key, byte[] value) {
            writes++;
            changed.put(new Key(state, key), value);
            if (breaksOff) {
                throw new UncheckedIOException(new IOException("The disk is full"));
            }
        }

        @Override
        public void remove(String state, byte[] key) {
            writes++;
            changed.remove(new Key(state, key));
        }

        @Override
        public void removeAll(String state, byte[] prefix) {
            writes++;
            String start = HexFormat.of().formatHex(prefix);
            changed.keySet().removeIf(key -> key.state.equals(state) && key.hex.startsWith(start));
        }
    }
}
