package io.rowcast.engine;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.ReplicaIdentity;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.sql.Analyzer;
import io.rowcast.internal.type.Cells;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table of a {@link Catalog}, and the factory of its row changes. Immutable and thread-safe.
 *
 * <p>A row is given as one cell for each column, in order. A cell is null, {@link RowChange#MISSING}, a Java value that
 * fits the column without loss, or a string with the database's text for the value. Anything else is a {@link
 * RowcastException} that names the column. A missing cell of a generated column is computed from the others, where
 * the engine can do so exactly.
 */
public final class Table {

    private final TableDefinition definition;
    private final int number;
    private final String sqlName;
    private final ValueRules values;
    private final List<Column> columns;
    private final @Nullable GeneratedCells generated;

    Table(TableDefinition definition, int number, Dialect dialect, ValueRules values, Analyzer analyzer) {
        this.definition = definition;
        this.number = number;
        this.sqlName = dialect.quote(definition.name().schema()) + "."
                + dialect.quote(definition.name().name());
        this.values = values;
        this.columns = definition.columns().stream()
                .map(column -> new Column(column.name(), column.type(), column.generated()))
                .toList();
        this.generated = GeneratedCells.of(definition, analyzer);
    }

    /** Its schema's name as the database stores it, without quotes. */
    public String schema() {
        return definition.name().schema();
    }

    /** Its name as the database stores it, without quotes. */
    public String name() {
        return definition.name().name();
    }

    /** Its schema and name, quoted for use in SQL. */
    public String sqlName() {
        return sqlName;
    }

    /** Its columns, in the order of a row's cells. */
    public List<Column> columns() {
        return columns;
    }

    /** The primary key's columns; empty without one. */
    public List<Column> key() {
        return definition.key().stream().map(columns::get).toList();
    }

    /** Whether the database logged all of an old row when the catalog was read: {@code REPLICA IDENTITY FULL}. */
    public boolean logsOldRows() {
        return definition.identity() == ReplicaIdentity.FULL;
    }

    /** Whether it logged at least an old row's primary key, which another replica identity may leave out. */
    public boolean logsOldKeys() {
        return definition.identity() != ReplicaIdentity.OTHER;
    }

    /** Whether a table of another catalog has the same name, columns and key, so that this one is not out of date. */
    boolean isDefinedAs(Table other) {
        return sqlName.equals(other.sqlName)
                && definition.key().equals(other.definition.key())
                && outline().equals(other.outline());
    }

    /** A new row. */
    public RowChange insert(@Nullable Object... row) {
        return new RowChange(this, null, completed(cells(row)));
    }

    /**
     * A changed row. A missing cell of the new row means "unchanged", and is taken from the old row.
     *
     * @param before null when the source sent no old row, which says that the key did not change
     */
    public RowChange update(@Nullable Object @Nullable [] before, @Nullable Object[] after) {
        @Nullable Object[] added = cells(after);
        @Nullable Object[] removed = before == null ? keyOnly(completed(added)) : cells(before);
        for (int i = 0; i < added.length; i++) {
            if (Cells.isMissing(added[i]) && !columns.get(i).generated()) {
                added[i] = removed[i];
            }
        }
        return new RowChange(this, completed(removed), completed(added));
    }

    /** A removed row. Cells that the source did not send are {@link RowChange#MISSING}. */
    public RowChange delete(@Nullable Object... row) {
        return new RowChange(this, completed(cells(row)), null);
    }

    /** The removal of all its rows. */
    public RowChange truncate() {
        return new RowChange(this, null, null);
    }

    @Override
    public String toString() {
        return definition.name().toString();
    }

    TableDefinition definition() {
        return definition;
    }

    /** Its position in the catalog, by which the engine finds its subscriptions without a look-up. */
    int number() {
        return number;
    }

    boolean hasGeneratedColumns() {
        return columns.stream().anyMatch(Column::generated);
    }

    /** Whether a missing cell of this column is computed, given the cells that its expression reads. */
    boolean computes(int position) {
        return generated != null && generated.computes(position);
    }

    /** Without what depends on a session's search path. */
    private List<List<Object>> outline() {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> List.<Object>of(
                        columns.get(i).name(),
                        columns.get(i).type(),
                        columns.get(i).modifiers(),
                        columns.get(i).labels(),
                        columns.get(i).generated(),
                        definition.columns().get(i).nullable()))
                .toList();
    }

    private @Nullable Object[] completed(@Nullable Object[] row) {
        if (generated != null) {
            generated.complete(row);
        }
        return row;
    }

    private @Nullable Object[] keyOnly(@Nullable Object[] row) {
        @Nullable Object[] image = new @Nullable Object[row.length];
        Arrays.fill(image, Cells.MISSING);
        for (int position : definition.key()) {
            image[position] = row[position];
        }
        return image;
    }

    private @Nullable Object[] cells(@Nullable Object[] row) {
        if (row.length != columns.size()) {
            throw ErrorCode.INVALID_VALUE.exception(
                    this + " has " + columns.size() + " columns, but the row has " + row.length + " cells");
        }
        @Nullable Object[] cells = new @Nullable Object[row.length];
        for (int i = 0; i < row.length; i++) {
            Object cell = row[i];
            ColumnDefinition column = definition.columns().get(i);
            try {
                cells[i] = cell == null || Cells.isMissing(cell) ? cell : values.convert(column.type(), cell);
            } catch (EvaluationException e) {
                throw ErrorCode.INVALID_VALUE.exception(
                        "column " + column.name() + " of " + this + ": " + e.getMessage(), e);
            } catch (RowcastException refusal) {
                throw ErrorCode.about("column " + column.name() + " of " + this, refusal);
            }
        }
        return cells;
    }
}
