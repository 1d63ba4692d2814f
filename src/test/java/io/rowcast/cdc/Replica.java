package io.rowcast.cdc;

import static io.rowcast.engine.RowImages.MISSING;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.engine.RowImages;
import io.rowcast.engine.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tables built from their changes, as the engine would. It fails on an old row that it does not hold. */
final class Replica {

    /** The columns in which a cell was found not to be known, and those in which one was found to be wrong. */
    final Set<String> missing = new TreeSet<>();

    final Set<String> wrong = new TreeSet<>();

    private final Map<String, List<List<@Nullable String>>> tables = new HashMap<>();

    void apply(RowImages change) {
        List<List<@Nullable String>> rows = rowsOf(change.table());
        List<@Nullable String> before = change.before();
        List<@Nullable String> after = change.after() == null ? null : new ArrayList<>(change.after());
        if (before == null && after == null) {
            rows.clear();
        }
        if (before != null) {
            List<List<@Nullable String>> meant =
                    rows.stream().filter(row -> agree(row, before)).distinct().toList();
            assertThat(meant).as("the rows that %s may mean", change).hasSize(1);
            rows.remove(meant.get(0));
            for (int i = 0; after != null && i < after.size(); i++) {
                after.set(i, MISSING.equals(after.get(i)) ? meant.get(0).get(i) : after.get(i));
            }
        }
        if (after != null) {
            rows.add(after);
        }
    }

    void compare(Table table, List<List<@Nullable String>> expected) {
        List<List<@Nullable String>> ours = sorted(rowsOf(table));
        List<List<@Nullable String>> theirs = sorted(expected);
        if (ours.size() != theirs.size()) {
            wrong.add(table.name());
            return;
        }
        for (int row = 0; row < ours.size(); row++) {
            for (int i = 0; i < table.columns().size(); i++) {
                String cell = ours.get(row).get(i);
                if (!Objects.equals(cell, theirs.get(row).get(i))) {
                    (MISSING.equals(cell) ? missing : wrong)
                            .add(table.name() + "." + table.columns().get(i).name());
                }
            }
        }
    }

    private List<List<@Nullable String>> rowsOf(Table table) {
        return tables.computeIfAbsent(table.name(), name -> new ArrayList<>());
    }

    private static boolean agree(List<@Nullable String> held, List<@Nullable String> sent) {
        return IntStream.range(0, held.size())
                .allMatch(i -> MISSING.equals(held.get(i))
                        || MISSING.equals(sent.get(i))
                        || Objects.equals(held.get(i), sent.get(i)));
    }

    private static List<List<@Nullable String>> sorted(List<List<@Nullable String>> rows) {
        return rows.stream().sorted(Comparator.comparing(Object::toString)).toList();
    }
}
