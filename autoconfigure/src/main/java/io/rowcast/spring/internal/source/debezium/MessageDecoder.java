package io.rowcast.spring.internal.source.debezium;

import io.debezium.connector.postgresql.connection.LogicalDecodingMessage;
import io.debezium.connector.postgresql.connection.ReplicationMessage;
import io.debezium.connector.postgresql.connection.ReplicationMessage.Operation;
import io.debezium.connector.postgresql.connection.pgoutput.PgOutputReplicationMessage;
import io.debezium.relational.TableId;
import io.rowcast.engine.RowChange;
import io.rowcast.spring.internal.source.slot.Descriptions;
import io.rowcast.spring.internal.source.slot.Transactions;
import io.rowcast.spring.internal.source.slot.WatchedTable;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns the messages that Debezium has decoded into row changes and commits. One thread at a time. */
final class MessageDecoder {

    private final Map<String, TableRows> tables = new HashMap<>();
    private final Transactions transactions;
    private final Descriptions descriptions;

    MessageDecoder(List<WatchedTable> watched, Transactions transactions) {
        for (WatchedTable each : watched) {
            TableId id = new TableId(null, each.table().schema(), each.table().name());
            tables.put(id.toDoubleQuotedString(), new TableRows(each));
        }
        this.transactions = transactions;
        this.descriptions = new Descriptions(watched);
    }

    /** The stream describes a table whenever it may have been altered, or a partition is first written to. */
    void described(TableId table) {
        descriptions.described(table.schema(), table.table());
        TableRows rows = tables.get(table.toDoubleQuotedString());
        if (rows != null) {
            rows.forgetLayout();
        }
    }

    /** @param position of the message in the log, which for a commit is where its transaction ends */
    void decode(ReplicationMessage message, long position) throws SQLException, InterruptedException {
        descriptions.changed();
        if (message.getOperation() == Operation.COMMIT) {
            transactions.commit(position, message.getTransactionId().orElseThrow());
        } else if (message instanceof LogicalDecodingMessage logical) {
            if (logical.isTransactional()) {
                transactions.message(logical.getPrefix());
            }
        } else if (message instanceof PgOutputReplicationMessage && transactions.hasResumed()) {
            // Debezium's filter ignores case, so it also lets through a published table with a similar name.
            TableRows rows = tables.get(message.getTable());
            if (rows != null) {
                change(rows, message, position);
            }
        }
    }

    private void change(TableRows rows, ReplicationMessage message, long position)
            throws SQLException, InterruptedException {
        long transactionId = message.getTransactionId().orElseThrow();
        transactions.awaitVisible(position, transactionId);
        for (RowChange change : rows.changes(message, transactionId)) {
            transactions.change(change);
        }
    }
}
