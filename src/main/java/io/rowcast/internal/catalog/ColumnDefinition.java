package io.rowcast.internal.catalog;

import io.rowcast.internal.type.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * A table's column.
 *
 * @param generated whether the database computes it from other columns
 * @param expression how it does so, in the database's own SQL; null if the text would not tell all, as when it
 *     calls a user's function
 * @param label its name as it was declared, where the stored one has lost its case
 */
public record ColumnDefinition(
        String name,
        SqlType type,
        boolean nullable,
        boolean generated,
        @Nullable String expression,
        String label) {

    public ColumnDefinition(
            String name, SqlType type, boolean nullable, boolean generated, @Nullable String expression) {
        this(name, type, nullable, generated, expression, name);
    }
}
