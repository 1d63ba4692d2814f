package io.rowcast.internal.result;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the rows of one result, or their keys, have in common.
 *
 * @param names of the cells that a subscriber may see, which come first
 * @param types of all cells, hidden ones too
 */
public record RowLayout(List<String> names, List<SqlType> types, ValueRules values) {
    /**
     * Reads a row from the database's text.
     *
     * @throws RowcastException if it has another number of cells, or one is not of its type
     */
    public @Nullable Object[] parse(@Nullable String[] texts) {
        if (texts.length != types.size()) {
            throw ErrorCode.INVALID_VALUE.exception("the result has " + types.size() + " columns, but a row has "
                    + texts.length + " cells. If the schema has changed, subscribe again after a restart");
        }
        @Nullable Object[] cells = new Object[texts.length];
        for (int i = 0; i < cells.length; i++) {
            String text = texts[i];
            try {
                cells[i] = text == null ? null : values.parse(types.get(i), text);
            } catch (EvaluationException e) {
                throw ErrorCode.INVALID_VALUE.exception("column " + (i + 1) + " of a row: " + e.getMessage(), e);
            }
        }
        return cells;
    }

    boolean hidesCells() {
        return types.size() > names.size();
    }

    String format(int position, Object value) {
        return values.format(types.get(position), value);
    }
}
