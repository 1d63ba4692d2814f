package io.rowcast.engine;

import io.rowcast.internal.dialect.ReadSession;
import io.rowcast.internal.read.ReadStatement;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.result.RowLayout;
import io.rowcast.internal.type.Cells;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The versions of rows that some transactions in a row remove and add. Those that a snapshot has tell how many of them it sees. */
final class RowVersions {

    private static final int KEYS_AT_ONCE = 500;

    private final Reads reads;
    private final List<Transaction> transactions;

    /** For each table whose rows can be looked up: its key, then the columns in which the versions of a row differ. */
    private final Map<Table, List<Integer>> telling = new HashMap<>();

    /** Whether each version exists before the first transaction. */
    private final Map<Version, Boolean> atFirst = new HashMap<>();

    RowVersions(Reads reads, List<Transaction> transactions) {
        this.reads = reads;
        this.transactions = transactions;
        List<RowChange> changes = transactions.stream()
                .flatMap(transaction -> Arrays.stream(transaction.changes()))
                .toList();
        changes.stream().collect(Collectors.groupingBy(RowChange::table)).forEach(this::chooseColumns);
        for (RowChange change : changes) {
            removed(change).forEach(version -> atFirst.putIfAbsent(version, true));
            added(change).forEach(version -> atFirst.putIfAbsent(version, false));
        }
    }

    /**
     * A number of the first transactions after which the tables are as the snapshot shows them; -1 if that cannot be told. It is
     * never more than the snapshot sees.
     *
     * @param only the one table that matters; null if all do
     */
    int seenBy(ReadSession.Probe snapshot, @Nullable Table only) throws SQLException {
        Set<Version> shown = new HashSet<>();
        for (Table table : telling.keySet()) {
            lookUp(table, snapshot, shown);
        }
        if (!atFirst.keySet().containsAll(shown)) {
            return -1;
        }
        Set<Version> differing = atFirst.keySet().stream()
                .filter(version -> shown.contains(version) != Boolean.TRUE.equals(atFirst.get(version)))
                .collect(Collectors.toCollection(HashSet::new));
        int first = differing.isEmpty() ? 0 : -1;
        boolean passedUntold = false;
        for (int i = 0; i < transactions.size(); i++) {
            for (RowChange change : transactions.get(i).changes()) {
                Stream.concat(removed(change), added(change)).forEach(version -> toggle(differing, version));
                passedUntold |= first >= 0 && (only == null || only.equals(change.table())) && !isTold(change);
            }
            if (differing.isEmpty() && passedUntold) {
                return -1;
            }
            first = first < 0 && differing.isEmpty() ? i + 1 : first;
        }
        return first;
    }

    private static void toggle(Set<Version> versions, Version version) {
        if (!versions.remove(version)) {
            versions.add(version);
        }
    }

    /** Whether its whole effect shows in the versions. */
    private boolean isTold(RowChange change) {
        return telling.containsKey(change.table())
                && images(change).flatMap(Arrays::stream).noneMatch(Cells::isMissing);
    }

    private void chooseColumns(Table table, List<RowChange> changes) {
        List<Integer> key = table.definition().key();
        Map<RowKey, @Nullable Object[]> firstImages = new HashMap<>();
        BitSet differing = new BitSet();
        BitSet missing = new BitSet();
        changes.stream().flatMap(RowVersions::images).forEach(image -> {
            @Nullable Object[] first = firstImages.computeIfAbsent(cells(image, key), unseen -> image);
            for (int i = 0; i < image.length; i++) {
                if (Cells.isMissing(image[i])) {
                    missing.set(i);
                } else if (!Cells.same(image[i], first[i])) {
                    differing.set(i);
                }
            }
        });
        differing.andNot(missing);
        if (!key.isEmpty()
                && key.stream().noneMatch(missing::get)
                && changes.stream().noneMatch(change -> change.delta().isReset())) {
            telling.put(
                    table,
                    Stream.concat(key.stream(), differing.stream().boxed()).toList());
        }
    }

    private void lookUp(Table table, ReadSession.Probe snapshot, Set<Version> shown) throws SQLException {
        List<Integer> columns = Objects.requireNonNull(telling.get(table));
        List<Integer> key =
                Stream.iterate(0, i -> i + 1).limit(table.key().size()).toList();
        Set<RowKey> distinct = new LinkedHashSet<>();
        for (Version version : atFirst.keySet()) {
            if (version.table.equals(table)) {
                distinct.add(cells(version.cells.cells(), key));
            }
        }
        List<RowKey> keys = new ArrayList<>(distinct);
        RowLayout layout = reads.layoutOf(table, columns);
        for (int from = 0; from < keys.size(); from += KEYS_AT_ONCE) {
            ReadStatement statement = reads.selectByKeys(
                    table, columns, key, keys.subList(from, Math.min(keys.size(), from + KEYS_AT_ONCE)));
            snapshot.query(
                    statement.sql(),
                    statement.binds(),
                    row -> shown.add(new Version(table, new RowKey(layout.parse(row)))));
        }
    }

    private Stream<Version> removed(RowChange change) {
        return version(change.table(), change.delta().removed());
    }

    private Stream<Version> added(RowChange change) {
        return version(change.table(), change.delta().added());
    }

    private Stream<Version> version(Table table, @Nullable Object @Nullable [] image) {
        List<Integer> columns = telling.get(table);
        return image == null || columns == null ? Stream.of() : Stream.of(new Version(table, cells(image, columns)));
    }

    private static Stream<@Nullable Object[]> images(RowChange change) {
        return Stream.concat(
                Stream.ofNullable(change.delta().removed()),
                Stream.ofNullable(change.delta().added()));
    }

    private static RowKey cells(@Nullable Object[] row, List<Integer> positions) {
        @Nullable Object[] cells = new Object[positions.size()];
        Arrays.setAll(cells, i -> row[positions.get(i)]);
        return new RowKey(cells);
    }

    private record Version(Table table, RowKey cells) {}
}
