package io.rowcast.spring.internal.source.debezium;

import io.debezium.connector.postgresql.connection.LogicalDecodingMessage;
import io.debezium.connector.postgresql.connection.ReplicationMessage;
import io.debezium.connector.postgresql.connection.ReplicationMessage.Operation;
import io.debezium.connector.postgresql.connection.pgoutput.PgOutputReplicationMessage;
import io.debezium.relational.TableId;
import io.rowcast.RowcastException;
import io.rowcast.engine.RowChange;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.source.CaptureException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns the messages that Debezium has decoded into row changes and commits. One thread at a time. */
final class MessageDecoder {

    /** Of the logical messages with which Rowcast asks for a commit. */
    static final String OWN_PREFIX = "rowcast";

    private final Map<String, WatchedTable> tables = new HashMap<>();
    private final CommitGate gate;
    private final TransactionFeed.Entrance feed;
    private final long resumeAfter;

    private volatile boolean resumed;
    private boolean changed;
    private boolean nudged;

    /**
     * @param streamStart the slot's position, from which the server sends
     * @param resumeAfter the end of the last transaction that the sink has, which is not before that
     */
    MessageDecoder(
            List<WatchedTable> watched,
            CommitGate gate,
            TransactionFeed.Entrance feed,
            long streamStart,
            long resumeAfter) {
        for (WatchedTable each : watched) {
            tables.put(new TableId(null, each.table().schema(), each.table().name()).toDoubleQuotedString(), each);
        }
        this.gate = gate;
        this.feed = feed;
        this.resumeAfter = resumeAfter;
        this.resumed = streamStart == resumeAfter;
    }

    /** Whether the stream has been found to lead to the sink's position. On any thread. */
    boolean hasResumed() {
        return resumed;
    }

    /** The stream describes a table whenever it may have been altered, or a partition is first written to. */
    void described(TableId table) {
        WatchedTable watched = tables.get(table.toDoubleQuotedString());
        if (watched != null) {
            watched.forgetLayout();
        }
    }

    /** @param position of the message in the log, which for a commit is where its transaction ends */
    void decode(ReplicationMessage message, long position) throws SQLException, InterruptedException {
        Operation operation = message.getOperation();
        if (!resumed) {
            if (operation == Operation.COMMIT) {
                passOver(position);
            }
        } else if (operation == Operation.COMMIT) {
            commit(position, message.getTransactionId().orElseThrow());
        } else if (message instanceof LogicalDecodingMessage logical) {
            nudged |= logical.isTransactional() && logical.getPrefix().equals(OWN_PREFIX);
        } else if (message instanceof PgOutputReplicationMessage) {
            // Debezium's filter ignores case, so it also lets through a published table with a similar name.
            WatchedTable watched = tables.get(message.getTable());
            if (watched != null) {
                change(watched, message, position);
            }
        }
    }

    /** A copy of the server's files keeps its identity and its slot, and its log may have grown past the position. */
    private void passOver(long end) {
        if (Long.compareUnsigned(end, resumeAfter) > 0) {
            throw new Discontinuity(
                    Discontinuity.Kind.LOST,
                    "no transaction in the server's log ends at Rowcast's position " + Positions.text(resumeAfter)
                            + ", so the database has been restored to an earlier state");
        }
        resumed = end == resumeAfter;
    }

    /** A transaction on other tables is left out: it may be the store's, which would answer it with another. */
    private void commit(long end, long transactionId) throws SQLException, InterruptedException {
        boolean wanted = changed || nudged;
        changed = false;
        nudged = false;
        if (wanted && gate.await(end, transactionId)) {
            feed.commit(end, transactionId);
        }
    }

    private void change(WatchedTable watched, ReplicationMessage message, long position)
            throws SQLException, InterruptedException {
        long transactionId = message.getTransactionId().orElseThrow();
        RowChange change;
        try {
            change = watched.change(message, transactionId);
        } catch (RowcastException e) {
            throw new CaptureException("a change cannot be decoded: " + e.detail()
                    + ". If the column's type has changed, restart the application so that it reads the new schema.");
        }
        if (!changed) {
            changed = true;
            // No subscription can start while a transaction is open, so the wait comes first. The commit asks again.
            gate.await(position, transactionId);
        }
        feed.change(change);
    }

    /** Holds a commit back. */
    interface CommitGate {
        /** False only if nothing more is taken from this decoder, so that the transaction will be sent again. */
        boolean await(long position, long transactionId) throws SQLException, InterruptedException;
    }
}
