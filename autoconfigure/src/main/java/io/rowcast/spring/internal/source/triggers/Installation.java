package io.rowcast.spring.internal.source.triggers;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Creates and drops the source's tables and triggers. Each step can be cut short, and is then taken again. */
final class Installation {

    private static final Log LOG = LogFactory.getLog(Installation.class);

    private final TriggerDatabase database;
    private final Writer writer;
    private final SqlSession session;
    private final BooleanSupplier mayRetry;

    Installation(Writer writer, BooleanSupplier mayRetry) {
        this.database = writer.database();
        this.writer = writer;
        this.session = writer.session();
        this.mayRetry = mayRetry;
    }

    /** Null unless all of the source's tables are there. */
    @Nullable
    LogState state() throws SQLException {
        for (String role : List.of(OwnNames.STATE, OwnNames.TABLES, OwnNames.CHANGES)) {
            if (!database.exists(session, role)) {
                return null;
            }
        }
        return LogState.read(database, session).orElse(null);
    }

    /** Gives the source a new identity, under which no earlier position counts. Triggers that fit are kept. */
    LogState renew(@Nullable LogState found) throws SQLException {
        String identity = "triggers/" + UUID.randomUUID();
        LogState renewed =
                found == null ? new LogState(identity, 0, 0) : new LogState(identity, found.batch(), found.trimmed());
        if (found == null) {
            remove();
            create();
        }
        writer.transact(mayRetry, () -> {
            session.update("delete from " + database.own(OwnNames.STATE));
            session.update(
                    "insert into " + database.own(OwnNames.STATE) + " values (?, ?, ?)",
                    identity,
                    renewed.batch(),
                    renewed.trimmed());
        });
        return renewed;
    }

    /** Leaves exactly these tables with triggers. It refuses a table before it changes anything. */
    List<Watched> watch(Map<Table, RowImages> tables, SqlSession snapshot) throws SQLException {
        Map<Table, Watched> kept = new HashMap<>();
        for (Map.Entry<Table, RowImages> table : tables.entrySet()) {
            Watched earlier = recorded(table.getKey(), table.getValue());
            if (earlier != null && isTorn(earlier, snapshot)) {
                LOG.warn("The rows of table " + earlier.table()
                        + " do not agree with its recorded changes, as can happen"
                        + " when H2 is killed. Its subscriptions are reset.");
            } else if (earlier != null
                    && earlier.shape().equals(database.shape(session, earlier.table(), earlier.id()))) {
                kept.put(earlier.table(), earlier);
            } else if (earlier != null && hasOnlyGainedColumns(earlier)) {
                kept.put(earlier.table(), widen(earlier));
            } else if (earlier != null) {
                LOG.warn(
                        "Table " + earlier.table() + " has been altered or replaced, or has lost a trigger. Its changes"
                                + " that were not delivered are lost, and its subscriptions are reset.");
            }
        }
        Set<Integer> keptIds = kept.values().stream().map(Watched::id).collect(Collectors.toSet());
        writer.transact(mayRetry, () -> {
            for (int id : counts().keySet()) {
                if (!keptIds.contains(id)) {
                    session.update("delete from " + database.own(OwnNames.TABLES) + " where id = ?", id);
                }
            }
            database.uninstall(session, keptIds);
        });
        List<Watched> all = new ArrayList<>();
        for (Map.Entry<Table, RowImages> table : tables.entrySet()) {
            Watched watched = kept.get(table.getKey());
            all.add(watched != null ? watched : install(table.getKey(), table.getValue(), snapshot));
        }
        return all;
    }

    /** The rows of each watched table at the last batch, by its id. */
    Map<Integer, Long> counts() throws SQLException {
        return session
                .list(
                        "select id, row_total from " + database.own(OwnNames.TABLES),
                        (row, number) -> Map.entry(row.getInt(1), row.getLong(2)))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** The state goes first, so that what is left of the rest is never taken for complete. */
    void remove() throws SQLException {
        writer.transact(mayRetry, () -> {
            session.execute("drop table if exists " + database.own(OwnNames.STATE));
            database.uninstall(session, Set.of());
            session.execute("drop table if exists " + database.own(OwnNames.TABLES));
            session.execute("drop table if exists " + database.own(OwnNames.CHANGES));
        });
    }

    /** Without a key, the versions of a row from before and after could not be paired. */
    private boolean hasOnlyGainedColumns(Watched earlier) throws SQLException {
        return !earlier.table().key().isEmpty()
                && database.shape(session, earlier.table(), earlier.id()).startsWith(earlier.shape() + "\n");
    }

    private Watched widen(Watched earlier) throws SQLException {
        Table table = earlier.table();
        Watched wider = new Watched(table, earlier.id(), shapeOf(table, earlier.id()), earlier.images());
        writer.transact(mayRetry, () -> {
            database.widen(session, table, wider.id());
            session.update(
                    "update " + database.own(OwnNames.TABLES) + " set shape = ? where id = ?",
                    wider.shape(),
                    wider.id());
        });
        return wider;
    }

    /** The catalog of this start was read before the shape, and another is read after it. */
    private String shapeOf(Table table, int id) throws SQLException {
        String shape = database.shape(session, table, id);
        if (Catalog.read(session.connection())
                .findTable(table.schema(), table.name())
                .filter(found -> BRIDGE.isDefinedAs(table, found))
                .isEmpty()) {
            throw Discontinuity.altered("table " + table + " was altered while Rowcast was starting");
        }
        return shape;
    }

    private void create() throws SQLException {
        writer.transact(mayRetry, () -> {
            database.createChangeTable(session);
            session.execute("create table if not exists " + database.own(OwnNames.TABLES) + " (id integer primary key,"
                    + " table_name varchar not null, shape varchar not null, row_total bigint not null)");
            session.execute("create table if not exists " + database.own(OwnNames.STATE)
                    + " (source_identity varchar not null, batch bigint not null, trimmed bigint not null)");
        });
    }

    private boolean isTorn(Watched watched, SqlSession snapshot) throws SQLException {
        try {
            return Audit.isTorn(database, snapshot, watched, counts().getOrDefault(watched.id(), 0L));
        } finally {
            snapshot.connection().rollback();
        }
    }

    private @Nullable Watched recorded(Table table, RowImages images) throws SQLException {
        return session.first(
                        "select id, shape from " + database.own(OwnNames.TABLES) + " where table_name = ?",
                        (row, number) -> new Watched(table, row.getInt(1), row.getString(2), images),
                        table.sqlName())
                .orElse(null);
    }

    private Watched install(Table table, RowImages images, SqlSession snapshot) throws SQLException {
        int id = ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE);
        writer.transact(mayRetry, () -> database.install(session, table, id));
        Watched watched = new Watched(table, id, database.shape(session, table, id), images);
        long rows = Audit.sealedRows(database, snapshot, watched);
        snapshot.connection().rollback();
        writer.transact(
                mayRetry,
                () -> session.update(
                        "insert into " + database.own(OwnNames.TABLES) + " values (?, ?, ?, ?)",
                        id,
                        table.sqlName(),
                        watched.shape(),
                        rows));
        return watched;
    }
}
