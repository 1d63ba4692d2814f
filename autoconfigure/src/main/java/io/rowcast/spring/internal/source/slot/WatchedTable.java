package io.rowcast.spring.internal.source.slot;

import io.rowcast.RowcastException;
import io.rowcast.engine.Column;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.setup.postgres.CaptureTarget;
import io.rowcast.spring.internal.setup.postgres.TableLook;
import io.rowcast.spring.internal.setup.postgres.TableNotes;
import io.rowcast.spring.internal.setup.postgres.TableState;
import io.rowcast.spring.internal.source.LenientRows;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;

/** Holds one table's messages against the catalog and the database, while the table may be altered. */
public final class WatchedTable {

    /** The oids of key types whose values are never stored out of line. */
    private static final Set<String> INLINE_TYPES = Stream.of(Oid.INT2, Oid.INT4, Oid.INT8, Oid.UUID)
            .map(String::valueOf)
            .collect(Collectors.toUnmodifiableSet());

    private final Table table;
    private final TableState atStart;
    private final CaptureTarget target;
    private final Transactions transactions;

    private TableState state;
    private @Nullable Layout layout;

    /** Lays out wal2json's rows again, whose names do not show that a later look has found the table altered. */
    private @Nullable Consumer<TableNotes> afterLook;

    private @Nullable TableNotes laidOutBy;

    /** The partition that the next row is of, if the stream has just said so. */
    private @Nullable String partition;

    private @Nullable TableNotes indexed;
    private Set<String> partitions = Set.of();

    private WatchedTable(Table table, TableState atStart, SlotRun run) {
        this.table = table;
        this.atStart = atStart;
        this.target = run.target();
        this.transactions = run.transactions();
        this.state = atStart;
    }

    public static List<WatchedTable> of(SlotRun run) {
        return run.target().tables().entrySet().stream()
                .map(entry -> new WatchedTable(entry.getKey(), entry.getValue(), run))
                .toList();
    }

    public Table table() {
        return table;
    }

    public long oid() {
        return atStart.oid();
    }

    /** For a stream that shows the table under another name. */
    public Discontinuity renamedTo(String schema, String name) {
        return Discontinuity.altered("table " + table + " has been renamed to " + schema + "." + name);
    }

    /**
     * Takes the names of the rows that follow a description of pgoutput's, after which the table may be another. The current
     * transaction must be visible.
     */
    public void layOut(List<String> names) throws SQLException {
        transactions.checkSchema();
        if (partition != null) {
            requirePartition(partition);
            partition = null;
        }
        try (SqlSession session = target.connections().session()) {
            state = TableState.read(session, table.schema(), table.name())
                    .orElseThrow(() -> Discontinuity.altered("table " + table + " has been dropped or renamed"));
        }
        layout = new Layout(table, notes(), names, true, true);
    }

    /** Takes the names that wal2json's next rows have, which may be a partition's, and may leave some out. */
    public void layOutUndescribed(List<String> names, boolean whole) {
        boolean complete = whole && !target.partialOldRows().contains(table);
        laidOutBy = null;
        afterLook = notes -> {
            // A partition that was attached may have its columns in another order.
            boolean ordered = notes.look().partitions().values().stream().allMatch(TableLook.Partition::born);
            layout = new Layout(table, notes, names, complete, ordered);
            laidOutBy = notes;
        };
    }

    /** The rows of a partition that no look has seen have been logged, and their going has not. */
    @SuppressWarnings("ReferenceEquality") // Notes are replaced when they change.
    public void requirePartition(String plainName) {
        TableNotes notes = notes();
        if (notes != indexed) {
            indexed = notes;
            partitions = notes.look().partitionNames();
        }
        if (!partitions.contains(plainName) && transactions.position() > notes.rowsChangedAt()) {
            throw target.schema().vanished(table, plainName);
        }
    }

    /**
     * Makes the changes for rows of the last layout, in the catalog's order. A cell that may be another column's, or that does
     * not fit its own, is not known. The engine reads such a row again, or says that it cannot answer.
     */
    @SuppressWarnings("ReferenceEquality") // Notes are replaced when they change.
    public List<RowChange> changes(
            @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after, boolean update)
            throws SQLException {
        if (afterLook != null && laidOutBy != notes()) {
            afterLook.accept(notes());
        }
        if (layout != null) {
            layout.correct(before, transactions.position());
            layout.correct(after, transactions.position());
        }
        try {
            return LenientRows.changes(table, before, after, update);
        } catch (RowcastException misfit) {
            // A new label of an enum comes without a description.
            transactions.checkSchema();
            LenientRows.forgetMisfits(table, before);
            LenientRows.forgetMisfits(table, after);
            return LenientRows.changes(table, before, after, update);
        }
    }

    /** Must follow a truncation, which is of the table itself, whatever was described after that. */
    public void changed() {
        partition = null;
    }

    boolean isPartitioned() {
        return notes().look().partitioned();
    }

    void described(@Nullable String itsPartition) {
        partition = itsPartition;
    }

    /**
     * In a key-only old row, the cells that were left out look like NULL.
     *
     * @param successor the new row of an update; null for a delete
     */
    public @Nullable Object[] oldRow(
            @Nullable Object[] cells, @Nullable Object @Nullable [] successor, long transactionId) {
        if (!state.hadFullIdentityIn(transactionId)
                && !holdsMoreThanKeys(cells)
                && (successor == null || !keepsItsKey(cells, successor))) {
            for (int i = 0; i < cells.length; i++) {
                cells[i] = Objects.requireNonNullElse(cells[i], RowChange.MISSING);
            }
        }
        return cells;
    }

    /** For an update without an old row. Null says that the primary key is unchanged, which not every index vouches for. */
    public @Nullable Object @Nullable [] absentOldRow() {
        if (!state.omitsPrimaryKey() && !atStart.omitsPrimaryKey()) {
            return null;
        }
        @Nullable Object[] cells = new Object[table.columns().size()];
        Arrays.fill(cells, RowChange.MISSING);
        return cells;
    }

    private boolean holdsMoreThanKeys(@Nullable Object[] cells) {
        List<Column> columns = table.columns();
        return IntStream.range(0, cells.length)
                .anyMatch(i -> isValue(cells[i])
                        && !state.keyColumns().contains(columns.get(i).name()));
    }

    /** An update logs a key-only old row only if the key has changed, or is stored out of line. */
    private boolean keepsItsKey(@Nullable Object[] before, @Nullable Object[] after) {
        boolean hasKey = false;
        for (int i = 0; i < before.length; i++) {
            String column = table.columns().get(i).name();
            Object cell = before[i];
            if (cell != null && state.keyColumns().contains(column)) {
                if (!(isValue(cell)
                        && cell.equals(after[i])
                        && INLINE_TYPES.contains(state.columnTypes().getOrDefault(column, "")))) {
                    return false;
                }
                hasKey = true;
            }
        }
        return hasKey;
    }

    @SuppressWarnings("ReferenceEquality") // The marker is compared by identity.
    private static boolean isValue(@Nullable Object cell) {
        return cell != null && cell != RowChange.MISSING;
    }

    private TableNotes notes() {
        return target.schema().notesOf(table);
    }
}
