package io.rowcast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable row whose columns carry the names that the database would give them. */
public interface Row {

    /**
     * The value of the first column with that name, or null for SQL NULL. An exact match wins over one that ignores
     * case.
     *
     * @throws IllegalArgumentException if there is no such column
     */
    @Nullable
    Object get(String name);

    /**
     * The same value as another Java type, such as a wider number, an enum or a {@code String}.
     *
     * @throws IllegalArgumentException if there is no such column, or the value does not fit the type
     */
    <T> @Nullable T get(String name, Class<T> type);

    /**
     * The value at a position in the select list, counted from 0.
     *
     * @throws IllegalArgumentException if the source did not send that cell
     */
    @Nullable
    Object get(int position);

    /** Column names, in order. An old row lacks those that the source did not send. */
    List<String> columns();
}
