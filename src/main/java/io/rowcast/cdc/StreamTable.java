package io.rowcast.cdc;

import static io.rowcast.engine.RowChange.MISSING;

import io.rowcast.RowcastException;
import io.rowcast.engine.Column;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.Table;
import io.rowcast.internal.bridge.LiveSchema;
import io.rowcast.internal.error.ErrorCode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the row changes of one table, and of those that it is a partition of. Rows are in the catalog's column order. */
@SuppressWarnings("ReferenceEquality") // The two markers are compared by identity.
final class StreamTable {

    /** A cell whose value the stream does not tell. Unlike a missing one, it may have changed. */
    static final Object UNKNOWN = new Object();

    private final Table table;
    private final List<Column> columns;
    private final boolean wanted;
    private final boolean borrowed;
    private final @Nullable LiveSchema live;
    private final Map<String, Integer> positions = new HashMap<>();
    private final List<StreamTable> partitions = new ArrayList<>();
    private @Nullable StreamTable parent;

    /** For each of the parent's columns, its position here. */
    private int[] parentsColumns = {};

    StreamTable(Table table, boolean wanted, boolean borrowed, @Nullable LiveSchema live) {
        this.live = live;
        this.borrowed = borrowed;
        this.table = table;
        this.columns = table.columns();
        this.wanted = wanted;
        for (int i = 0; i < columns.size(); i++) {
            positions.put(columns.get(i).name(), i);
            if (borrowed) {
                positions.putIfAbsent(StreamTables.folded(columns.get(i).name()), i);
            }
        }
    }

    void attachTo(StreamTable whole) {
        parent = whole;
        whole.partitions.add(this);
        parentsColumns = whole.columns.stream()
                .mapToInt(column -> positionOf(column.name()))
                .toArray();
    }

    Table table() {
        return table;
    }

    Column column(int position) {
        return columns.get(position);
    }

    @Nullable
    StreamTable parent() {
        return parent;
    }

    /** The DDL of SQLite or H2 cannot say whether a stream has them. */
    boolean surelyHasOldRows() {
        return table.logsOldRows() && !borrowed;
    }

    /** Whether its rows may have been logged under another schema than the catalog's. */
    boolean isLive() {
        return live != null;
    }

    boolean isWanted() {
        return wanted;
    }

    boolean isNeeded() {
        return wanted || (parent != null && parent.isNeeded());
    }

    boolean isInPartitionTree() {
        return parent != null || !partitions.isEmpty();
    }

    /** Whether all its rows are in these tables. */
    boolean isCoveredBy(Set<StreamTable> some) {
        return some.contains(this)
                || (!partitions.isEmpty() && partitions.stream().allMatch(each -> each.isCoveredBy(some)));
    }

    /** -1 for a column that the catalog lacks. */
    int positionOf(String column) {
        int exact = positions.getOrDefault(column, -1);
        return exact < 0 && borrowed ? positions.getOrDefault(StreamTables.folded(column), -1) : exact;
    }

    @Nullable
    Object[] rowOf(@Nullable Object cell) {
        @Nullable Object[] row = new Object[columns.size()];
        Arrays.fill(row, cell);
        return row;
    }

    /** A row to fill in, for a stream that sends every column that it knows of, apart from generated ones. */
    @Nullable
    Object[] unknownRow() {
        @Nullable Object[] row = new Object[columns.size()];
        for (int i = 0; i < row.length; i++) {
            row[i] = columns.get(i).generated() ? MISSING : UNKNOWN;
        }
        return row;
    }

    /** A row with only the other's primary key. */
    @Nullable
    Object[] keyOf(@Nullable Object[] row) {
        @Nullable Object[] key = rowOf(MISSING);
        for (Column column : table.key()) {
            int position = positionOf(column.name());
            key[position] = row[position];
        }
        return key;
    }

    RowcastException about(int position, RowcastException refusal) {
        return ErrorCode.about("column " + columns.get(position).name() + " of " + table, refusal);
    }

    void insert(@Nullable Object[] row, Feed feed) {
        emit(null, known(row), false, feed);
    }

    void delete(@Nullable Object[] row, Feed feed) {
        emit(known(row), null, false, feed);
    }

    /** @param before null if the primary key is unchanged and no more is known */
    void update(@Nullable Object @Nullable [] before, @Nullable Object[] after, Feed feed) {
        if (!hasUnknown(after)) {
            emit(before == null ? null : known(before), after, true, feed);
            return;
        }
        // The engine would take a missing cell to be unchanged. It nets these two into one change.
        @Nullable Object[] old = known(before == null ? keyOf(after) : before);
        for (int i = 0; i < after.length; i++) {
            if (after[i] == MISSING && !columns.get(i).generated()) {
                after[i] = old[i];
            }
        }
        delete(old, feed);
        insert(after, feed);
    }

    private void emit(
            @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after, boolean update, Feed feed) {
        try {
            if (wanted && live != null) {
                for (RowChange change : live.changes(table, before, after, update)) {
                    feed.change(change);
                }
            } else if (wanted && after != null) {
                feed.change(update ? table.update(before, after) : table.insert(after));
            } else if (wanted && before != null) {
                feed.change(table.delete(before));
            }
        } catch (RowcastException refusal) {
            // The engine's code for a text that it cannot read advises a re-read, which no stream can do.
            throw refusal.code().equals(ErrorCode.NEEDS_REREAD.name()) && !feed.isInSink()
                    ? ErrorCode.INVALID_VALUE.exception(refusal.detail(), refusal)
                    : refusal;
        }
        if (parent != null && parent.isNeeded()) {
            parent.emit(asParents(before), asParents(after), update, feed);
        }
    }

    private @Nullable Object @Nullable [] asParents(@Nullable Object @Nullable [] row) {
        if (row == null) {
            return null;
        }
        @Nullable Object[] moved = new Object[parentsColumns.length];
        for (int i = 0; i < moved.length; i++) {
            moved[i] = parentsColumns[i] < 0 ? MISSING : row[parentsColumns[i]];
        }
        return moved;
    }

    private static boolean hasUnknown(@Nullable Object[] row) {
        for (Object cell : row) {
            if (cell == UNKNOWN) {
                return true;
            }
        }
        return false;
    }

    static @Nullable Object[] known(@Nullable Object[] row) {
        for (int i = 0; i < row.length; i++) {
            if (row[i] == UNKNOWN) {
                row[i] = MISSING;
            }
        }
        return row;
    }
}
