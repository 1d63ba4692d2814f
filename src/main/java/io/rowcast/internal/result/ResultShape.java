package io.rowcast.internal.result;

import io.rowcast.Row;
import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.plan.WindowPlan;
import io.rowcast.internal.type.Cells;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.vm.Doubt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a result's rows: the selected cells, then any key cells that the query hides. Immutable.
 *
 * <p>A cell without an answer is a {@link Doubt}. In a row that is the table's own it is {@link Cells#MISSING}.
 */
public final class ResultShape {
    private final @Nullable TableDefinition table;
    private final RowLayout layout;
    private final int[] key;
    private final boolean uniqueKey;
    private final boolean wildcard;
    private final RowLayout keyLayout;

    /** Derives the key that subscribers get from the printed key cells; null if they may see those. */
    private final @Nullable Function<List<@Nullable String>, String> hideKey;

    private ResultShape(
            @Nullable TableDefinition table,
            RowLayout layout,
            List<Integer> key,
            List<String> keyNames,
            boolean uniqueKey,
            boolean wildcard,
            @Nullable Function<List<@Nullable String>, String> hideKey) {
        this.table = table;
        this.layout = layout;
        this.key = key.stream().mapToInt(Integer::intValue).toArray();
        this.uniqueKey = uniqueKey;
        this.wildcard = wildcard;
        this.keyLayout =
                new RowLayout(keyNames, key.stream().map(layout.types()::get).toList(), layout.values());
        this.hideKey = hideKey;
    }

    /**
     * Rows that the engine makes from a table's.
     *
     * @param key the positions of the key's cells; without a primary key, all of them
     * @param keyNames none without a primary key
     */
    public static ResultShape ofRows(
            TableDefinition table,
            RowLayout layout,
            List<Integer> key,
            List<String> keyNames,
            boolean wildcard,
            OpaqueKeys opaqueKeys) {
        boolean opaque = keyNames.isEmpty() || layout.hidesCells();
        String scope = table.name().toString();
        return new ResultShape(
                table, layout, key, keyNames, !keyNames.isEmpty(), wildcard, opaque ? opaqueKeys.within(scope) : null);
    }

    /** Groups that the engine makes from a table's rows. */
    public static ResultShape ofGroups(
            TableDefinition table, RowLayout layout, List<Integer> key, OpaqueKeys opaqueKeys) {
        return keyedBy(key, table, layout, opaqueKeys, "groups of " + table.name());
    }

    /**
     * Rows that the database gives for a query.
     *
     * @param key the positions of cells that tell all rows apart
     */
    public static ResultShape ofAnswer(String sql, RowLayout layout, List<Integer> key, OpaqueKeys opaqueKeys) {
        return keyedBy(key, null, layout, opaqueKeys, sql);
    }

    private static ResultShape keyedBy(
            List<Integer> key, @Nullable TableDefinition table, RowLayout layout, OpaqueKeys opaqueKeys, String scope) {
        boolean opaque =
                key.stream().anyMatch(position -> position >= layout.names().size());
        List<String> keyNames =
                opaque ? List.of() : key.stream().map(layout.names()::get).toList();
        return new ResultShape(table, layout, key, keyNames, true, false, opaque ? opaqueKeys.within(scope) : null);
    }

    /** Why a cell has no answer, if it has none. */
    public static @Nullable Doubt doubtAt(@Nullable Object[] row, int position) {
        Object cell = row[position];
        if (Cells.isMissing(cell)) {
            return new Doubt.Missing(position);
        }
        return cell instanceof Doubt doubt ? doubt : null;
    }

    /** The table that the rows are made from. The database's own answers have none, and no doubts. */
    public TableDefinition table() {
        return Objects.requireNonNull(table);
    }

    public RowLayout layout() {
        return layout;
    }

    public List<Integer> keyPositions() {
        return Arrays.stream(key).boxed().toList();
    }

    /** Of a cell that an expression has read: a table's or, past those, a window's. */
    public String columnName(int position) {
        List<ColumnDefinition> columns = table().columns();
        return position < columns.size() ? columns.get(position).name() : WindowPlan.START;
    }

    /** Whether a key names at most one row. If not, equal rows share a key. */
    public boolean hasUniqueKey() {
        return uniqueKey;
    }

    /** Whether every column is selected, so that any update of a row in the result is one of the result. */
    public boolean isWildcard() {
        return wildcard;
    }

    public RowKey keyOf(@Nullable Object[] row) {
        return new RowKey(Cells.pick(row, key));
    }

    public boolean sameKey(@Nullable Object[] left, @Nullable Object[] right) {
        for (int position : key) {
            if (!Cells.same(left[position], right[position])) {
                return false;
            }
        }
        return true;
    }

    /** Why a row's key is not known, if it is not. */
    public @Nullable Doubt keyDoubt(@Nullable Object[] row) {
        for (int position : key) {
            Doubt doubt = doubtAt(row, position);
            if (doubt != null) {
                return doubt;
            }
        }
        return null;
    }

    public ResultRow row(@Nullable Object[] cells) {
        return new ResultRow(layout, cells);
    }

    /** A row's key. It has no columns when there is no row, or a cell of the key is in doubt. */
    public Row key(@Nullable Object @Nullable [] row) {
        if (row == null || keyDoubt(row) != null) {
            return new ResultRow(new RowLayout(List.of(), List.of(), layout.values()), new Object[0]);
        }
        @Nullable Object[] cells = keyOf(row).cells();
        if (hideKey == null) {
            return new ResultRow(keyLayout, cells);
        }
        List<@Nullable String> parts = new ArrayList<>();
        for (int i = 0; i < cells.length; i++) {
            Object cell = cells[i];
            parts.add(
                    cell == null
                            ? null
                            : keyLayout.values().transmitted(keyLayout.types().get(i), cell));
        }
        RowLayout opaque = new RowLayout(List.of("rowcast_key"), List.of(SqlType.TEXT), layout.values());
        return new ResultRow(opaque, new Object[] {hideKey.apply(parts)});
    }
}
