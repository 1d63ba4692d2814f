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
import java.util.Optional;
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
        Map<Integer, Long> counts = counts();
        List<Watched> recorded = new ArrayList<>();
        for (Map.Entry<Table, RowImages> table : tables.entrySet()) {
            recorded(table.getKey(), table.getValue()).ifPresent(recorded::add);
        }
        List<Watched> torn = torn(recorded, counts, snapshot);
        Map<Table, Watched> kept = new HashMap<>();
        for (Watched earlier : recorded) {
            String shape = database.shape(session, earlier.table(), earlier.id());
            if (torn.contains(earlier)) {
                LOG.warn("The rows of table " + earlier.table()
                        + " do not agree with its recorded changes, as can happen"
                        + " when H2 is killed. Its subscriptions are reset.");
            } else if (shape.equals(earlier.shape())) {
                kept.put(earlier.table(), earlier);
            } else if (hasOnlyGainedColumns(earlier, shape)) {
                kept.put(earlier.table(), widen(earlier, shape));
            } else {
                LOG.warn(
                        "Table " + earlier.table() + " has been altered or replaced, or has lost a trigger. Its changes"
                                + " that were not delivered are lost, and its subscriptions are reset.");
            }
        }
        Set<Integer> keptIds = kept.values().stream().map(Watched::id).collect(Collectors.toSet());
        writer.transact(mayRetry, () -> {
            for (int id : counts.keySet()) {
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
    private static boolean hasOnlyGainedColumns(Watched earlier, String shape) {
        return !earlier.table().key().isEmpty() && shape.startsWith(earlier.shape() + "\n");
    }

    private Watched widen(Watched earlier, String shape) throws SQLException {
        Table table = earlier.table();
        requireCurrent(table);
        Watched wider = new Watched(table, earlier.id(), shape, earlier.images());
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
    private void requireCurrent(Table table) throws SQLException {
        if (Catalog.read(session.connection())
                .findTable(table.schema(), table.name())
                .filter(found -> BRIDGE.isDefinedAs(table, found))
                .isEmpty()) {
            throw Discontinuity.altered("table " + table + " was altered while Rowcast was starting");
        }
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

    private List<Watched> torn(List<Watched> tables, Map<Integer, Long> counts, SqlSession snapshot)
            throws SQLException {
        try {
            return new Audit(database, tables).torn(snapshot, counts);
        } finally {
            snapshot.connection().rollback();
        }
    }

    private Optional<Watched> recorded(Table table, RowImages images) throws SQLException {
        return session.first(
                "select id, shape from " + database.own(OwnNames.TABLES) + " where table_name = ?",
                (row, number) -> new Watched(table, row.getInt(1), row.getString(2), images),
                table.sqlName());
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
