package io.rowcast.spring.internal.source.debezium;

import io.rowcast.RowcastException;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.source.CaptureException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Turns Debezium's records into row changes and commits, one at a time. One thread at a time. */
final class RecordDecoder {

    private final Map<List<String>, WatchedTable> tables = new HashMap<>();
    private final String unchangedMark;
    private final CommitGate gate;
    private final TransactionFeed.Entrance feed;
    private boolean begun;

    /** Debezium sends the mark in place of a large value that an update did not touch and PostgreSQL left out. */
    RecordDecoder(List<WatchedTable> watched, String unchangedMark, CommitGate gate, TransactionFeed.Entrance feed) {
        watched.forEach(
                each -> tables.put(List.of(each.table().schema(), each.table().name()), each));
        this.unchangedMark = unchangedMark;
        this.gate = gate;
        this.feed = feed;
    }

    /** Tombstones, heartbeats, logical messages and the start of a transaction change no row, and are passed over. */
    void decode(@Nullable SourceRecord record) throws SQLException, InterruptedException {
        if (record == null || !(record.value() instanceof Struct value)) {
            return;
        }
        if (value.schema().field("before") != null) {
            decodeChange(value);
        } else if (value.schema().field("status") != null && "END".equals(value.getString("status"))) {
            decodeCommit(value.getString("id"), (Long)
                    Objects.requireNonNull(record.sourceOffset().get("lsn_commit")));
        }
    }

    /** Debezium writes a transaction's id as xid:lsn. */
    private void decodeCommit(String id, long end) throws SQLException, InterruptedException {
        long transactionId = Long.parseLong(id, 0, id.indexOf(':'), 10);
        begun = false;
        if (gate.await(TransactionFeed.position(end), transactionId)) {
            feed.commit(end, transactionId);
        }
    }

    private void decodeChange(Struct envelope) throws SQLException, InterruptedException {
        Struct source = envelope.getStruct("source");
        WatchedTable watched = tables.get(List.of(source.getString("schema"), source.getString("table")));
        // Debezium's filter ignores case, so it also lets through a published table with a similar name.
        if (watched != null) {
            watched.describedAs(envelope.schema().field("before").schema());
            long transactionId = source.getInt64("txId");
            if (!begun) {
                begun = true;
                // No subscription can start while a transaction is open, so the wait comes first. The commit asks
                // again.
                gate.await(TransactionFeed.position(source.getInt64("lsn")), transactionId);
            }
            feed.change(change(watched, envelope, transactionId));
        }
    }

    private RowChange change(WatchedTable watched, Struct envelope, long transactionId) {
        Table table = watched.table();
        String operation = envelope.getString("op");
        Struct before = envelope.getStruct("before");
        Struct after = envelope.getStruct("after");
        try {
            return switch (operation) {
                case "c" -> table.insert(watched.newRow(after, unchangedMark));
                case "u" ->
                    table.update(
                            before == null
                                    ? watched.absentOldRow()
                                    : watched.oldRow(before, after, unchangedMark, transactionId),
                            watched.newRow(after, unchangedMark));
                case "d" -> table.delete(watched.oldRow(before, null, unchangedMark, transactionId));
                case "t" -> table.truncate();
                default -> throw new CaptureException("Debezium sent the unknown operation '" + operation + "'.");
            };
        } catch (RowcastException e) {
            throw new CaptureException("a change cannot be decoded: " + e.detail()
                    + ". If the column's type has changed, restart the application so that it reads the new schema.");
        }
    }

    /** Holds a commit back. */
    interface CommitGate {
        /** False only if nothing more is taken from this decoder, so that the transaction will be sent again. */
        boolean await(String position, long transactionId) throws SQLException, InterruptedException;
    }
}
