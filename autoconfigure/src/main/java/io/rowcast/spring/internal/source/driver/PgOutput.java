package io.rowcast.spring.internal.source.driver;

import io.rowcast.cdc.ChangeParser;
import io.rowcast.cdc.ParserSettings;
import io.rowcast.spring.internal.setup.postgres.CaptureTarget;
import io.rowcast.spring.internal.source.slot.SlotRun;
import io.rowcast.spring.internal.source.slot.Transactions;
import io.rowcast.spring.internal.source.slot.WatchedTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's built-in plugin, which sends what the publication lists. */
final class PgOutput implements Plugin {

    private final CaptureTarget target;
    private final Transactions transactions;
    private final List<WatchedTable> tables;

    PgOutput(SlotRun run) {
        this.target = run.target();
        this.transactions = run.transactions();
        this.tables = WatchedTable.of(run);
    }

    @Override
    public List<WatchedTable> tables() {
        return tables;
    }

    @Override
    public Map<String, String> options() {
        return Map.of(
                "proto_version", "1", "publication_names", '"' + target.slot().name() + '"', "messages", "true");
    }

    @Override
    public ChangeParser parser(ParserSettings settings) {
        return ChangeParser.pgoutput(target.catalog(), settings);
    }

    /** A watched table's oid under another name is from before the start, or the table has been renamed since. */
    @Override
    public @Nullable WatchedTable ownerOf(long oid, String schema, String name, Visible transaction)
            throws SQLException, InterruptedException {
        for (WatchedTable table : tables) {
            if (table.oid() == oid) {
                transaction.await();
                transactions.checkSchema();
                return table;
            }
        }
        return null;
    }
}
