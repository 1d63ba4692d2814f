package io.rowcast.internal.result;

import io.rowcast.Row;
import io.rowcast.internal.type.Cells;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.vm.Doubt;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A view of cells. Rows are equal when they have the same columns and values, so a key can be a map's key. */
public final class ResultRow implements Row {

    private final RowLayout layout;
    private final @Nullable Object[] cells;

    public ResultRow(RowLayout layout, @Nullable Object[] cells) {
        this.layout = layout;
        this.cells = cells;
    }

    public RowLayout layout() {
        return layout;
    }

    /** All cells, hidden ones too. Not to be changed. */
    public @Nullable Object[] cells() {
        return cells;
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
        return JavaValues.convert(value, type, () -> layout.format(position, value))
                .or(() -> Optional.ofNullable(layout.values().toJava(value, type))
                        .flatMap(meant -> JavaValues.convert(meant, type, meant::toString)))
                .orElseThrow(() -> new IllegalArgumentException("The value of column '" + name + "', of type "
                        + layout.types().get(position) + ", does not fit " + type.getName()));
    }

    @Override
    public @Nullable Object get(int position) {
        Object cell = cells[Objects.checkIndex(position, layout.names().size())];
        if (cell instanceof Doubt || Cells.isMissing(cell)) {
            throw new IllegalArgumentException("The source did not send the old value of column '"
                    + layout.names().get(position) + "'");
        }
        boolean holdsBytes = cell instanceof byte[]
                || (cell instanceof SqlArray
                        && layout.types().get(position).elementType().kind() == TypeKind.BYTEA);
        return holdsBytes ? copyOfBytes(cell) : cell;
    }

    @Override
    public List<String> columns() {
        return IntStream.range(0, layout.names().size()).allMatch(this::isKnown)
                ? layout.names()
                : known().mapToObj(layout.names()::get).toList();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ResultRow that
                && layout.names().equals(that.layout.names())
                && Cells.sameAll(visible(), that.visible());
    }

    @Override
    public int hashCode() {
        return Cells.hashAll(visible());
    }

    @Override
    public String toString() {
        return known().mapToObj(position -> {
                    Object cell = cells[position];
                    return layout.names().get(position) + "=" + (cell == null ? null : layout.format(position, cell));
                })
                .collect(Collectors.joining(", ", "{", "}"));
    }

    /** The same cells serve every subscriber, and nothing else in them can be changed. */
    private static @Nullable Object copyOfBytes(@Nullable Object cell) {
        if (cell instanceof SqlArray array) {
            return new SqlArray(array.stream().map(ResultRow::copyOfBytes).toList(), array.lowerBound());
        }
        return cell instanceof byte[] bytes ? bytes.clone() : cell;
    }

    /** The cells that a subscriber may see. Not to be changed. */
    public @Nullable Object[] visible() {
        return cells.length == layout.names().size()
                ? cells
                : Arrays.copyOf(cells, layout.names().size());
    }

    private IntStream known() {
        return IntStream.range(0, layout.names().size()).filter(this::isKnown);
    }

    private boolean isKnown(int position) {
        return ResultShape.doubtAt(cells, position) == null;
    }

    private int positionOf(String name) {
        int exact = layout.names().indexOf(name);
        if (exact >= 0) {
            return exact;
        }
        for (int position = 0; position < layout.names().size(); position++) {
            if (layout.names().get(position).equalsIgnoreCase(name)) {
                return position;
            }
        }
        throw new IllegalArgumentException("There is no column '" + name + "' among " + layout.names());
    }
}
