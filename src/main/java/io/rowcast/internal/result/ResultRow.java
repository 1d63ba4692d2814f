package io.rowcast.internal.result;

import io.rowcast.Row;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.type.Cells;
import io.rowcast.internal.type.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A view of cells. Rows are equal when they have the same columns and values, so a key can be a map's key. */
final class ResultRow implements Row {

    private final List<String> names;
    private final List<SqlType> types;
    private final @Nullable Object[] cells;
    private final ValueRules values;

    ResultRow(List<String> names, List<SqlType> types, @Nullable Object[] cells, ValueRules values) {
        this.names = names;
        this.types = types;
        this.cells = cells;
        this.values = values;
    }

    @Override
    public @Nullable Object get(String name) {
        return get(positionOf(name));
    }

    @Override
    public <T> @Nullable T get(String name, Class<T> type) {
        int position = positionOf(name);
        Object value = get(position);
        if (value == null) {
            return null;
        }
        return JavaValues.convert(value, type, () -> values.format(types.get(position), value))
                .orElseThrow(() -> new IllegalArgumentException("The value of column '" + name + "', of type "
                        + types.get(position) + ", does not fit " + type.getName()));
    }

    @Override
    public @Nullable Object get(int position) {
        Objects.checkIndex(position, names.size());
        if (!isKnown(position)) {
            throw new IllegalArgumentException(
                    "The source did not send the old value of column '" + names.get(position) + "'");
        }
        // The same cells serve every subscriber.
        return cells[position] instanceof byte[] bytes ? bytes.clone() : cells[position];
    }

    @Override
    public List<String> columns() {
        return IntStream.range(0, names.size()).allMatch(this::isKnown)
                ? names
                : known().mapToObj(names::get).toList();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ResultRow that && names.equals(that.names) && Cells.sameAll(visible(), that.visible());
    }

    @Override
    public int hashCode() {
        return Cells.hashAll(visible());
    }

    @Override
    public String toString() {
        return known().mapToObj(position -> {
                    Object cell = cells[position];
                    return names.get(position) + "=" + (cell == null ? null : values.format(types.get(position), cell));
                })
                .collect(Collectors.joining(", ", "{", "}"));
    }

    private @Nullable Object[] visible() {
        return cells.length == names.size() ? cells : Arrays.copyOf(cells, names.size());
    }

    private IntStream known() {
        return IntStream.range(0, names.size()).filter(this::isKnown);
    }

    private boolean isKnown(int position) {
        return ResultShape.doubtAt(cells, position) == null;
    }

    private int positionOf(String name) {
        int exact = names.indexOf(name);
        if (exact >= 0) {
            return exact;
        }
        for (int position = 0; position < names.size(); position++) {
            if (names.get(position).equalsIgnoreCase(name)) {
                return position;
            }
        }
        throw new IllegalArgumentException("There is no column '" + name + "' among " + names);
    }
}
