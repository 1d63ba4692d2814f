package io.rowcast.spring.internal.source.slot;

import io.rowcast.engine.Column;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.CaptureTarget;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.setup.TableState;
import io.rowcast.spring.internal.source.CaptureException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;

/** Holds one table's messages against the catalog and the database, while the table may be altered. */
public final class WatchedTable {

    private static final Log LOG = LogFactory.getLog(WatchedTable.class);

    /** The oids of key types whose values are never stored out of line. */
    private static final Set<String> INLINE_TYPES = Stream.of(Oid.INT2, Oid.INT4, Oid.INT8, Oid.UUID)
            .map(String::valueOf)
            .collect(Collectors.toUnmodifiableSet());

    private final Table table;
    private final TableState atStart;
    private final StateReader states;

    private TableState state;
    private List<String> reportedLacking;

    /** A partial table's lack of a full identity has been reported by set-up. */
    private WatchedTable(Table table, TableState atStart, boolean partial, StateReader states) {
        this.table = table;
        this.atStart = atStart;
        this.states = states;
        this.state = atStart;
        this.reportedLacking = partial ? atStart.lackingFullIdentity() : List.of();
    }

    public static List<WatchedTable> of(CaptureTarget target) {
        StateReader states = table -> {
            try (SqlSession session = target.connections().session()) {
                return TableState.read(session, table.schema(), table.name());
            }
        };
        return target.tables().entrySet().stream()
                .map(entry -> new WatchedTable(
                        entry.getKey(),
                        entry.getValue(),
                        target.partialOldRows().contains(entry.getKey()),
                        states))
                .toList();
    }

    public Table table() {
        return table;
    }

    public long oid() {
        return atStart.oid();
    }

    /** For a stream that shows the table under another name. */
    public CaptureException renamedTo(String schema, String name) {
        return new CaptureException("table " + table + " has been renamed to " + schema + "." + name
                + ". Restart the application with subscriptions that fit the new schema.");
    }

    /** Whether it still has the name that it had at the start. */
    public boolean keepsItsName() throws SQLException {
        return states.read(table).filter(now -> now.oid() == oid()).isPresent();
    }

    /**
     * Checks the table as it is now, when the stream has a new layout for it.
     *
     * @return where the stream's rows have each of the catalog's columns; -1 for one that they do not carry
     */
    public int[] layOut(List<String> names) throws SQLException {
        state = states.read(table).orElseThrow(() -> altered("has been dropped or renamed"));
        int[] places = new int[table.columns().size()];
        for (int i = 0; i < places.length; i++) {
            String column = table.columns().get(i).name();
            String type = state.columnTypes().get(column);
            places[i] = names.indexOf(column);
            // A column that only the stream lacks is generated, or was added after this change was made.
            if (places[i] < 0 && type == null) {
                throw altered("no longer has column " + column);
            }
            if (type != null && !type.equals(atStart.columnTypes().get(column))) {
                throw altered("has a new type for column " + column);
            }
        }
        reportLackingIdentity();
        return places;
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

    private void reportLackingIdentity() {
        List<String> lacking = state.lackingFullIdentity();
        if (!reportedLacking.containsAll(lacking)) {
            LOG.warn("Updates and deletes in " + String.join(", ", lacking) + " do not log the old row, so"
                    + " subscriptions on " + table + " that need it will report a failure. Run: "
                    + lacking.stream().map(TableState::fullIdentitySql).collect(Collectors.joining("; ")));
        }
        reportedLacking = lacking;
    }

    private CaptureException altered(String how) {
        return new CaptureException(
                "table " + table + " " + how + ". Restart the application, so that it reads the new schema.");
    }

    /** Asks the database about a table as it is now. */
    private interface StateReader {
        Optional<TableState> read(Table table) throws SQLException;
    }
}
