package io.rowcast.spring.internal.source.driver;

import io.rowcast.cdc.ChangeSink;
import io.rowcast.cdc.Commit;
import io.rowcast.cdc.LiveSchema;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.Table;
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
    private final Map<Table, WatchedTable> watched = new HashMap<>();
    private final Map<List<String>, Table> byName = new HashMap<>();

    private long position;
    private long transactionId;

    Relay(SlotRun run, Plugin plugin) {
        this.transactions = run.transactions();
        this.plugin = plugin;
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
        Table named = byName.get(List.of(schema, name));
        if (named != null) {
            return named;
        }
        try {
            WatchedTable owner = plugin.ownerOf(oid, schema, name, this::awaitVisible);
            return owner == null ? null : owner.table();
        } catch (SQLException | InterruptedException e) {
            throw carried(e);
        }
    }

    @Override
    public void laidOut(Table table, List<String> columns) {
        try {
            awaitVisible();
            watched(table).layOut(columns);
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
