package io.rowcast.engine;

import io.rowcast.internal.type.Cells;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a change, for tests outside this package. A cell is the database's text, null, or {@link #MISSING}.
 *
 * @param before null for an insert or a truncation
 * @param after null for a delete or a truncation
 */
public record RowImages(
        Table table,
        @Nullable List<@Nullable String> before,
        @Nullable List<@Nullable String> after) {

    public static final String MISSING = "?";

    public static RowImages of(Catalog catalog, RowChange change) {
        return new RowImages(
                change.table(),
                print(catalog, change.table(), change.delta().removed()),
                print(catalog, change.table(), change.delta().added()));
    }

    @Override
    public String toString() {
        return table.name() + " " + before + " -> " + after;
    }

    private static @Nullable List<@Nullable String> print(
            Catalog catalog, Table table, @Nullable Object @Nullable [] row) {
        if (row == null) {
            return null;
        }
        List<@Nullable String> printed = new ArrayList<>();
        for (Column column : table.columns()) {
            Object cell = row[printed.size()];
            printed.add(
                    cell == null
                            ? null
                            : Cells.isMissing(cell) ? MISSING : catalog.values().format(column.sqlType(), cell));
        }
        return printed;
    }
}
