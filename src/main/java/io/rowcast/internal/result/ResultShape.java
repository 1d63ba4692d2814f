package io.rowcast.internal.result;

import io.rowcast.Row;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.type.Cells;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.vm.Doubt;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a result's rows: the selected cells, then any key cells that the query hides. Immutable.
 *
 * <p>A cell without an answer is a {@link Doubt}. In a row that is the table's own it is {@link Cells#MISSING}.
 */
public final class ResultShape {

    private final TableDefinition table;
    private final RowLayout layout;
    private final int[] key;
    private final boolean wildcard;
    private final OpaqueKeys opaqueKeys;

    /** It has no names if subscribers get an opaque key. */
    private final RowLayout keyLayout;

    /**
     * Describes rows.
     *
     * @param types of all cells, hidden ones too
     * @param key the positions of the key's cells; without a primary key, all of them
     */
    public ResultShape(
            TableDefinition table,
            List<String> names,
            List<SqlType> types,
            List<Integer> key,
            boolean wildcard,
            ValueRules values,
            OpaqueKeys opaqueKeys) {
        this.table = table;
        this.layout = new RowLayout(List.copyOf(names), List.copyOf(types), values);
        this.key = key.stream().mapToInt(Integer::intValue).toArray();
        this.wildcard = wildcard;
        this.opaqueKeys = opaqueKeys;
        List<String> keyNames = types.size() > names.size()
                ? List.of()
                : table.key().stream().map(this::columnName).toList();
        this.keyLayout = new RowLayout(keyNames, key.stream().map(types::get).toList(), values);
    }

    /** Why a cell has no answer, if it has none. */
    public static @Nullable Doubt doubtAt(@Nullable Object[] row, int position) {
        Object cell = row[position];
        if (Cells.isMissing(cell)) {
            return new Doubt.Missing(position);
        }
        return cell instanceof Doubt doubt ? doubt : null;
    }

    public TableDefinition table() {
        return table;
    }

    public String columnName(int tablePosition) {
        return table.columns().get(tablePosition).name();
    }

    /** Whether a key names at most one row. If not, equal rows share a key. */
    public boolean hasUniqueKey() {
        return !table.key().isEmpty();
    }

    /** Whether every column is selected, so that any update of a row in the result is one of the result. */
    public boolean isWildcard() {
        return wildcard;
    }

    public @Nullable Object[] keyCells(@Nullable Object[] row) {
        @Nullable Object[] cells = new Object[key.length];
        for (int i = 0; i < key.length; i++) {
            cells[i] = row[key[i]];
        }
        return cells;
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
        @Nullable Object[] cells = keyCells(row);
        if (!keyLayout.names().isEmpty()) {
            return new ResultRow(keyLayout, cells);
        }
        List<@Nullable String> parts = new ArrayList<>(List.of(table.name().toString()));
        for (int i = 0; i < cells.length; i++) {
            Object cell = cells[i];
            parts.add(cell == null ? null : keyLayout.format(i, cell));
        }
        RowLayout opaque = new RowLayout(List.of("rowcast_key"), List.of(SqlType.TEXT), layout.values());
        return new ResultRow(opaque, new Object[] {opaqueKeys.of(parts)});
    }
}
