package io.rowcast.spring.internal.source.debezium;

import io.debezium.connector.postgresql.connection.ReplicationMessage;
import io.debezium.connector.postgresql.connection.ReplicationMessage.Operation;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.source.slot.WatchedTable;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays the rows of one table's messages out as the catalog's columns, by name. */
final class TableRows {

    private final WatchedTable watched;
    private final Table table;

    private boolean laidOut;
    private int[] places = {};

    TableRows(WatchedTable watched) {
        this.watched = watched;
        this.table = watched.table();
    }

    void forgetLayout() {
        laidOut = false;
    }

    List<RowChange> changes(ReplicationMessage message, long transactionId) throws SQLException {
        if (message.getOperation() == Operation.TRUNCATE) {
            watched.changed();
            return List.of(table.truncate());
        }
        List<ReplicationMessage.Column> before = message.getOldTupleList();
        List<ReplicationMessage.Column> after = message.getNewTupleList();
        if (!laidOut) {
            List<ReplicationMessage.Column> row = message.getOperation() == Operation.DELETE ? before : after;
            List<String> names =
                    row.stream().map(ReplicationMessage.Column::getName).toList();
            watched.layOut(names);
            places = table.columns().stream()
                    .mapToInt(column -> names.indexOf(column.name()))
                    .toArray();
            laidOut = true;
        }
        if (message.getOperation() == Operation.INSERT) {
            return watched.changes(null, cells(after, null), false);
        }
        if (message.getOperation() == Operation.DELETE) {
            return watched.changes(watched.oldRow(cells(before, null), null, transactionId), null, false);
        }
        if (before == null) {
            return watched.changes(watched.absentOldRow(), cells(after, null), true);
        }
        @Nullable Object[] old = cells(before, null);
        @Nullable Object[] successor = cells(after, old);
        return watched.changes(watched.oldRow(old, successor, transactionId), successor, true);
    }

    /** PostgreSQL leaves out a large value that an update did not touch. The old row may have it. */
    private @Nullable Object[] cells(List<ReplicationMessage.Column> row, @Nullable Object @Nullable [] old) {
        @Nullable Object[] cells = new Object[places.length];
        for (int i = 0; i < cells.length; i++) {
            ReplicationMessage.Column cell = places[i] < 0 ? null : row.get(places[i]);
            if (cell != null && !cell.isToastedColumn()) {
                cells[i] = cell.getValue(null, false);
            } else {
                cells[i] = old != null && old[i] != null ? old[i] : RowChange.MISSING;
            }
        }
        return cells;
    }
}
