package io.rowcast.internal.catalog;

import io.rowcast.internal.type.SqlType;

/**
 * A table's column.
 *
 * @param generated whether the database computes it from other columns
 */
public record ColumnDefinition(String name, SqlType type, boolean nullable, boolean generated) {}
