package io.rowcast.spring.internal.source.driver;

import io.rowcast.cdc.ChangeParser;
import io.rowcast.cdc.ParserSettings;
import io.rowcast.spring.internal.source.slot.WatchedTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is particular to an output plugin, for one run. */
interface Plugin {

    List<WatchedTable> tables();

    /** What the server is asked for. */
    Map<String, String> options() throws SQLException;

    ChangeParser parser(ParserSettings settings);

    /** The watched table that a relation's rows belong to, where none has that name; null if there is none. */
    @Nullable
    WatchedTable ownerOf(long oid, String schema, String name, Visible transaction)
            throws SQLException, InterruptedException;

    /** Waits until the database shows what the current transaction has done. */
    interface Visible {
        /** The number stays the same while what was read after an earlier call shows that too. */
        long await() throws SQLException, InterruptedException;
    }
}
