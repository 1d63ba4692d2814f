package io.rowcast.spring.internal.source.driver;

import io.rowcast.cdc.ChangeSink;
import io.rowcast.cdc.Commit;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.Table;
import io.rowcast.internal.bridge.LiveSchema;
import io.rowcast.spring.internal.source.slot.Descriptions;
import io.rowcast.spring.internal.source.slot.SlotRun;
import io.rowcast.spring.internal.source.slot.Transactions;
import io.rowcast.spring.internal.source.slot.WatchedTable;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes what a parser reads to the run, and answers its questions. A checked exception passes the parser as a cause. */
final class Relay implements ChangeSink, LiveSchema {

    private final Transactions transactions;
    private final Plugin plugin;
    private final Descriptions descriptions;
    private final Map<Table, WatchedTable> watched = new HashMap<>();
    private final Map<List<String>, Table> byName = new HashMap<>();

    private long position;
    private long transactionId;

    /** Whether the stream describes tables, as pgoutput does. */
    private boolean described;

    Relay(SlotRun run, Plugin plugin) {
        this.transactions = run.transactions();
        this.plugin = plugin;
        this.descriptions = new Descriptions(plugin.tables());
        for (WatchedTable each : plugin.tables()) {
            watched.put(each.table(), each);
            byName.put(List.of(each.table().schema(), each.table().name()), each.table());
        }
    }

    /** Where the next message is in the log, which for a commit is where its transaction ends. A description has no place. */
    void at(long next) {
        position = next == 0 ? position : next;
    }

    @Override
    public void begin(long id) {
        transactionId = id;
    }

    @Override
    public void message(String prefix) {
        transactions.message(prefix);
    }

    @Override
    public void change(RowChange change) {
        descriptions.changed();
        watched(change.table()).changed();
        try {
            awaitVisible();
            transactions.change(change);
        } catch (SQLException | InterruptedException e) {
            throw carried(e);
        }
    }

    @Override
    public void commit(Commit commit) {
        try {
            transactions.commit(position, transactionId);
        } catch (SQLException | InterruptedException e) {
            throw carried(e);
        }
    }

    /** The source aborts the sink's transaction when the run has failed. */
    @Override
    public void abort() {}

    @Override
    public @Nullable Table tableOf(long oid, String schema, String name) {
        described = oid != NO_OID;
        try {
            Table named = byName.get(List.of(schema, name));
            WatchedTable owner = named != null ? watched(named) : plugin.ownerOf(oid, schema, name, this::awaitVisible);
            if (described) {
                descriptions.described(schema, name);
            } else if (owner != null) {
                // Nothing in the stream says that a table has been altered.
                awaitVisible();
                transactions.checkSchema();
                if (named == null) {
                    owner.requirePartition(schema + "." + name);
                }
            }
            return owner == null ? null : owner.table();
        } catch (SQLException | InterruptedException e) {
            throw carried(e);
        }
    }

    @Override
    public void laidOut(Table table, List<String> columns, boolean whole) {
        try {
            awaitVisible();
            if (described) {
                watched(table).layOut(columns);
            } else {
                watched(table).layOutUndescribed(columns, whole);
            }
        } catch (SQLException | InterruptedException e) {
            throw carried(e);
        }
    }

    @Override
    public List<RowChange> changes(
            Table table, @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after, boolean update) {
        try {
            awaitVisible();
            return watched(table).changes(before, after, update);
        } catch (SQLException | InterruptedException e) {
            throw carried(e);
        }
    }

    @Override
    public @Nullable Object @Nullable [] oldRow(
            Table table, @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
        return before == null ? watched(table).absentOldRow() : watched(table).oldRow(before, after, transactionId);
    }

    private long awaitVisible() throws SQLException, InterruptedException {
        return transactions.awaitVisible(position, transactionId);
    }

    private WatchedTable watched(Table table) {
        return Objects.requireNonNull(watched.get(table));
    }

    private static RuntimeException carried(Exception cause) {
        if (cause instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
        return new IllegalStateException(cause.getMessage(), cause);
    }
}
