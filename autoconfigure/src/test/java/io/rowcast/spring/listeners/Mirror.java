package io.rowcast.spring.listeners;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A consumer that keeps a copy of the result, and notes every batch that does not fit it. */
final class Mirror<T> implements Consumer<ChangeBatch<T>> {

    private final Map<String, T> rows = new LinkedHashMap<>();
    private final List<Change<T>> changes = new ArrayList<>();
    private final List<String> misfits = new ArrayList<>();
    private long sequence;
    private boolean allowsDiscards;

    /** One for a subscription whose rules change. That discards its backlog, so batches may be missing before a RESET. */
    static <T> Mirror<T> allowingDiscards() {
        Mirror<T> mirror = new Mirror<>();
        mirror.allowsDiscards = true;
        return mirror;
    }

    @Override
    public synchronized void accept(ChangeBatch<T> batch) {
        if (allowsDiscards && batch.changes().get(0).kind() == Change.Kind.RESET) {
            sequence = Math.max(sequence, batch.sequence() - 1);
        }
        if (batch.sequence() != ++sequence) {
            misfits.add("batch " + batch.sequence() + " in the place of " + sequence);
        }
        for (Change<T> change : batch.changes()) {
            changes.add(change);
            String key = text(change.key());
            if (change.kind() == Change.Kind.RESET) {
                rows.clear();
            } else if (rows.containsKey(key) == (change.kind() == Change.Kind.INSERTED)) {
                misfits.add(change.kind() + " " + key);
            } else if (change.kind() == Change.Kind.DELETED) {
                rows.remove(key);
            } else {
                rows.put(key, change.row());
            }
        }
    }

    synchronized List<T> rows() {
        assertThat(misfits).isEmpty();
        return new ArrayList<>(rows.values());
    }

    /** A {@link Row}'s cells are joined by spaces. */
    List<String> texts() {
        return rows().stream().map(Mirror::text).toList();
    }

    synchronized List<Change<T>> changes() {
        return List.copyOf(changes);
    }

    /** Each change's kind and row: {@code INSERTED 1 red}. */
    List<String> history() {
        return changes().stream()
                .map(change -> change.kind() + (change.kind() == Change.Kind.RESET ? "" : " " + text(change.row())))
                .toList();
    }

    private static String text(Object value) {
        return value instanceof Row row
                ? IntStream.range(0, row.columns().size())
                        .mapToObj(i -> String.valueOf(row.get(i)))
                        .collect(Collectors.joining(" "))
                : String.valueOf(value);
    }
}
