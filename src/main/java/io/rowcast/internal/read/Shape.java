package io.rowcast.internal.read;

import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.plan.WindowPlan;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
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

    /** These rows, once for each window that a column's time is in. */
    Shape inWindows(String time, Dialect dialect) {
        if (!complete) {
            return new Shape(columns, false, null, false);
        }
        int position = positionOf(time);
        SqlType own = position < 0 ? null : columns.get(position).type();
        SqlType type = own != null && own.kind() == TypeKind.DATE ? SqlType.TIMESTAMP : own;
        List<Column> all = new ArrayList<>(columns);
        all.add(new Column(dialect.storedName(WindowPlan.START), type));
        all.add(new Column(dialect.storedName(WindowPlan.END), type));
        List<Integer> withStart = key == null
                ? null
                : Stream.concat(key.stream(), Stream.of(columns.size())).toList();
        return new Shape(all, true, withStart, keyNeverNull);
    }

    boolean namesAllColumns() {
        return complete && columns.stream().allMatch(column -> column.name() != null);
    }
}
