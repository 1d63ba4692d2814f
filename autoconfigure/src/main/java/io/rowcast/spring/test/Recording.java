package io.rowcast.spring.test;

import io.rowcast.Change;
import io.rowcast.Row;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What one subscription has delivered during a test. A change that comes again counts once. Thread-safe. */
final class Recording<T> {

    static final int MAX_CHANGES = 100_000;

    private final Map<String, Change<T>> byId = new LinkedHashMap<>();
    private int taken;
    private boolean overflowed;

    /** The caller vouches for their row type. */
    @SuppressWarnings("unchecked")
    synchronized void add(List<? extends Change<?>> changes) {
        for (Change<?> change : changes) {
            if (byId.size() < MAX_CHANGES || byId.containsKey(change.id())) {
                byId.put(change.id(), (Change<T>) change);
            } else {
                overflowed = true;
            }
        }
    }

    /** Those that no earlier call has returned. */
    synchronized List<Change<T>> takeNew() {
        requireAll();
        List<Change<T>> fresh = byId.values().stream().skip(taken).toList();
        taken = byId.size();
        return fresh;
    }

    /** The result that all the changes add up to. */
    synchronized List<T> rows() {
        requireAll();
        // On a table without a key, equal rows share one.
        Map<List<@Nullable Object>, List<Change<T>>> result = new LinkedHashMap<>();
        for (Change<T> change : byId.values()) {
            if (change.kind() == Change.Kind.RESET) {
                result.clear();
                continue;
            }
            List<@Nullable Object> key = cells(change.key());
            List<Change<T>> equal = result.computeIfAbsent(key, absent -> new ArrayList<>());
            if (change.kind() != Change.Kind.INSERTED && !equal.isEmpty()) {
                equal.remove(0);
            }
            if (change.kind() != Change.Kind.DELETED) {
                equal.add(change);
            } else if (equal.isEmpty()) {
                result.remove(key);
            }
        }
        return result.values().stream().flatMap(List::stream).map(Change::row).toList();
    }

    private void requireAll() {
        if (overflowed) {
            throw new AssertionError("The subscription has delivered more than the " + MAX_CHANGES
                    + " changes that a test can hold. Count them in a consumer of your own");
        }
    }

    /** Equal for equal rows. */
    static List<@Nullable Object> cells(Row row) {
        return IntStream.range(0, row.columns().size())
                .mapToObj(row::get)
                .map(cell -> cell instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : cell)
                .toList();
    }
}
