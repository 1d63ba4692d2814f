package io.rowcast.internal.read;

import io.rowcast.internal.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the rows of a table, view or subquery.
 *
 * @param columns the first of its columns, or all
 * @param complete whether they are all
 * @param key positions of columns whose values no two rows share; null if unknown
 * @param keyNeverNull whether that is a primary key
 */
record Shape(
        List<Column> columns, boolean complete, @Nullable List<Integer> key, boolean keyNeverNull) {

    static final Shape UNKNOWN = new Shape(List.of(), false, null, false);

    /** Either part may be unknown. */
    record Column(@Nullable String name, @Nullable SqlType type) {}

    int positionOf(String name) {
        for (int i = 0; i < columns.size(); i++) {
            if (name.equals(columns.get(i).name())) {
                return i;
            }
        }
        return -1;
    }

    boolean namesAllColumns() {
        return complete && columns.stream().allMatch(column -> column.name() != null);
    }
}
