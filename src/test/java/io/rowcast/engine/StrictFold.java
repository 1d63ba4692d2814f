package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A result built from its batches, as a subscriber would. It fails on any change that does not fit what it holds. */
final class StrictFold {

    private final Function<Row, List<@Nullable String>> print;
    private final Map<Object, List<@Nullable String>> rows = new LinkedHashMap<>();
    private final Set<Object> seen = new HashSet<>();
    private long sequence;

    /** The function turns a row into something that can be compared. A key of one column stands as its value. */
    StrictFold(Function<Row, List<@Nullable String>> print) {
        this.print = print;
    }

    /** The same rows, for the batches of a restored engine. */
    StrictFold restarted() {
        StrictFold copy = new StrictFold(print);
        copy.rows.putAll(rows);
        return copy;
    }

    /** In the order in which they came. */
    Map<Object, List<@Nullable String>> rows() {
        return Collections.unmodifiableMap(rows);
    }

    /** Applies a batch, except to the keys whose changes the engine may have replaced by a failure. */
    void apply(ChangeBatch<Row> batch, Set<?> failedKeys) {
        assertThat(batch.sequence()).as("sequence").isEqualTo(++sequence);
        for (Change<Row> change : batch.changes()) {
            if (change.kind() == Change.Kind.RESET) {
                rows.clear();
                seen.clear();
                continue;
            }
            Object key = change.key().columns().size() == 1 ? change.key().get(0) : change.key();
            assertThat(seen.add(key))
                    .as("key %s is once in its transaction", key)
                    .isTrue();
            if (!failedKeys.contains(key)) {
                apply(change, key);
            }
        }
        if (batch.complete()) {
            seen.clear();
        }
    }

    /** Sets one row, as a subscriber would after reading it again. Null removes it. */
    void repair(Object key, @Nullable List<@Nullable String> row) {
        rows.compute(key, (same, stale) -> row);
    }

    private void apply(Change<Row> change, Object key) {
        List<@Nullable String> row = print.apply(Objects.requireNonNull(change.row()));
        switch (change.kind()) {
            case INSERTED ->
                assertThat(rows.put(key, row))
                        .as("row held before INSERTED %s", key)
                        .isNull();
            case DELETED ->
                assertThat(rows.remove(key))
                        .as("row held before DELETED %s", key)
                        .isEqualTo(row);
            default ->
                assertThat(rows.put(key, row))
                        .as("row held before UPDATED %s", key)
                        .isEqualTo(print.apply(Objects.requireNonNull(change.previous())))
                        .isNotEqualTo(row);
        }
    }
}
