package io.rowcast.spring.internal.source.driver;

import io.rowcast.cdc.ChangeParser;
import io.rowcast.cdc.ParserSettings;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.setup.postgres.CaptureTarget;
import io.rowcast.spring.internal.source.slot.RunConnections;
import io.rowcast.spring.internal.source.slot.SlotRun;
import io.rowcast.spring.internal.source.slot.Transactions;
import io.rowcast.spring.internal.source.slot.WatchedTable;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The wal2json plugin. It knows no publication and no oid, and names a partition and not its root. So it is told which tables
 * to leave out, and the database is asked about any other name.
 */
final class Wal2Json implements Plugin {

    /** The plugin goes through its list for each change. */
    private static final int MOST_LEFT_OUT = 1000;

    private static final int MOST_REMEMBERED = 100_000;

    /** Leaves in what is watched, and what has the columns to be attached to it as a partition. */
    private static final String UNWATCHED = """
            with shapes as (
                select c.oid, relkind, nspname, relname, coalesce(pg_partition_root(c.oid), c.oid) = any (?::oid[]) as watched,
                       array(select attname from pg_attribute
                             where attrelid = c.oid and attnum > 0 and not attisdropped order by 1) as columns
                from pg_class c join pg_namespace n on n.oid = relnamespace
                where relkind in ('r', 'p') and relpersistence = 'p' and c.oid >= 16384)
            select unnest(array[nspname, relname]) from (
                select nspname, relname from shapes
                where not watched and columns not in (select columns from shapes where watched and relkind = 'p')
                order by starts_with(relname, 'rowcast_') desc, pg_stat_get_tuples_inserted(oid) desc limit ?) unwatched""";

    private static final String ROOT = """
            select unnest(array[c.oid, coalesce(pg_partition_root(c.oid), c.oid)])
            from pg_class c join pg_namespace n on n.oid = relnamespace where nspname = ? and relname = ?""";

    /** All that may have a meaning in the plugin's list of names. */
    private static final Pattern SPECIAL = Pattern.compile("[\\s,.*'\\\\]");

    private final CaptureTarget target;
    private final RunConnections connections;
    private final List<WatchedTable> tables;
    private final Map<Long, WatchedTable> byOid;

    /** By schema and name. A partition that has been dropped stays, since its last changes may still come. */
    private final Map<List<String>, Owner> owners = new HashMap<>();

    private @Nullable SqlSession session;

    Wal2Json(SlotRun run) {
        this.target = run.target();
        this.connections = run.connections();
        this.tables = WatchedTable.of(run);
        this.byOid = tables.stream().collect(Collectors.toMap(WatchedTable::oid, table -> table));
        for (Table partition : target.catalog().tables()) {
            Table root = rootOf(partition);
            tables.stream()
                    .filter(table -> table.table().equals(root))
                    .forEach(table -> owners.put(List.of(partition.schema(), partition.name()), new Owner(table, -1)));
        }
    }

    @Override
    public List<WatchedTable> tables() {
        return tables;
    }

    @Override
    public Map<String, String> options() throws SQLException {
        // The plugin writes some names of types as broken JSON.
        Map<String, String> options = new HashMap<>(Map.of(
                "format-version", "2",
                "include-xids", "1",
                "include-types", "0",
                "include-type-oids", "1",
                "add-msg-prefixes", Transactions.OWN_PREFIX));
        String oids = byOid.keySet().stream().map(String::valueOf).collect(Collectors.joining(",", "{", "}"));
        List<String> names = session().texts(UNWATCHED, oids, MOST_LEFT_OUT);
        for (int i = 0; i < names.size(); i += 2) {
            // A change in the slot may be from when a watched table, or one of its partitions, had that name.
            if (!owners.containsKey(names.subList(i, i + 2))) {
                options.merge(
                        "filter-tables",
                        escaped(names.get(i)) + "." + escaped(names.get(i + 1)),
                        (a, b) -> a + "," + b);
            }
        }
        return options;
    }

    @Override
    public ChangeParser parser(ParserSettings settings) {
        return ChangeParser.wal2json(target.catalog(), settings);
    }

    @Override
    public @Nullable WatchedTable ownerOf(long oid, String schema, String name, Visible transaction)
            throws SQLException, InterruptedException {
        long check = transaction.await();
        List<String> key = List.of(schema, name);
        Owner known = owners.get(key);
        if (known != null && known.check() == check) {
            return known.table();
        }
        WatchedTable owner = known == null ? formerOwnerOf(schema + "." + name) : known.table();
        List<String> oids = session().texts(ROOT, schema, name);
        if (!oids.isEmpty()) {
            owner = byOid.get(Long.valueOf(oids.get(1)));
            if (owner != null && oids.get(0).equals(oids.get(1))) {
                throw owner.renamedTo(schema, name);
            }
        }
        if (owners.size() >= MOST_REMEMBERED) {
            owners.clear();
        }
        owners.put(key, new Owner(owner, check));
        return owner;
    }

    private @Nullable WatchedTable formerOwnerOf(String partition) {
        return tables.stream()
                .filter(each -> target.schema().hadPartition(each.table(), partition))
                .findFirst()
                .orElse(null);
    }

    private Table rootOf(Table table) {
        Optional<Table> parent = target.catalog().partitionParent(table);
        return parent.isPresent() ? rootOf(parent.get()) : table;
    }

    private static String escaped(String name) {
        return SPECIAL.matcher(name).replaceAll("\\\\$0");
    }

    /** It ends with the run's connections. */
    private SqlSession session() throws SQLException {
        if (session == null) {
            session = new SqlSession(connections.openForQuestions());
        }
        return session;
    }

    /** @param check when the database was last asked */
    private record Owner(@Nullable WatchedTable table, long check) {}
}
