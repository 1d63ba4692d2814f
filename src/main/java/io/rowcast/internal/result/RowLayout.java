package io.rowcast.internal.result;

import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.type.SqlType;
import java.util.List;

/**
 * What the rows of one result, or their keys, have in common.
 *
 * @param names of the cells that a subscriber may see, which come first
 */
record RowLayout(List<String> names, List<SqlType> types, ValueRules values) {

    String format(int position, Object value) {
        return values.format(types.get(position), value);
    }
}
