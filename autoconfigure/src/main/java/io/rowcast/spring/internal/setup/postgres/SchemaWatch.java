package io.rowcast.spring.internal.setup.postgres;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.setup.SlotReader;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.setup.TableVersion;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Finds the DDL that the slot does not show, by comparing one look at the watched tables with the next. Thread-safe. */
public final class SchemaWatch {

    private static final Log LOG = LogFactory.getLog(SchemaWatch.class);

    private final Map<Table, TableIdentity> identities;
    private final Map<Long, Table> tables = new LinkedHashMap<>();
    private final SchemaMemory memory;
    private final String slot;
    private final boolean followsRenames;
    private final FullIdentities fullIdentities;

    /** By the table's oid, the plain names of the partitions that it had before this start. */
    private final Map<Long, Set<String>> formerPartitions = new ConcurrentHashMap<>();

    private volatile Map<Long, TableNotes> latest = Map.of();
    private volatile ByteBuffer notes = ByteBuffer.allocate(0);

    SchemaWatch(
            Map<Table, TableIdentity> identities,
            SchemaMemory memory,
            String slot,
            SlotReader reader,
            FullIdentities fullIdentities) {
        this.identities = identities;
        this.memory = memory;
        this.slot = slot;
        this.followsRenames = reader == SlotReader.PGOUTPUT;
        this.fullIdentities = fullIdentities;
        identities.forEach((table, identity) -> tables.put(identity.oid(), table));
    }

    /** Takes the first look, and gives new versions to what has changed since the last start's last. */
    void begin(SqlSession session) throws SQLException {
        prepare(session);
        Map<Long, Set<List<String>>> facts = TableLook.readFacts(session, slot, tables.keySet());
        long position = logEnd(session);
        requireCurrent(Catalog.read(session.connection()), facts);
        Map<Long, TableNotes> found = new HashMap<>();
        for (Map.Entry<Long, Set<List<String>>> table : facts.entrySet()) {
            TableNotes now = TableNotes.first(table.getValue(), position);
            TableNotes then = memory.tables().get(table.getKey());
            if (then != null) {
                Alteration alteration = Alteration.between(then.look(), now.look(), followsRenames, session);
                if (!alteration.isEmpty()) {
                    LOG.info("Table " + tables.get(table.getKey()) + " has been altered: " + alteration.describe());
                }
                now = then.followedBy(now, alteration);
                formerPartitions.put(table.getKey(), then.look().partitionNames());
            }
            found.put(
                    table.getKey(), memory.unaccounted().contains(table.getKey()) ? now.withOtherRows(position) : now);
        }
        keepUnwatched(session, found, position);
        publish(found);
        tables.values()
                .forEach(table -> fullIdentities.begin(table, notesOf(table).look()));
    }

    /** The versions that the first look gave have been stored, if there is a store. */
    public void begun() {
        memory.unaccounted().clear();
    }

    /**
     * Readies a session for {@link #check}. The planner overestimates the recursion, and would compile the query. It would also
     * plan each look anew, which takes longer than the look.
     */
    public static void prepare(SqlSession session) throws SQLException {
        session.execute("set jit = off; set plan_cache_mode = force_generic_plan; reset statement_timeout; "
                + TableLook.OUTPUT_FORMS);
    }

    /** Throws a {@link Discontinuity} if the catalog of this start no longer fits, or rows have changed without being logged. */
    public synchronized void check(SqlSession session) throws SQLException {
        Map<Long, Set<List<String>>> facts = TableLook.readFacts(session, slot, tables.keySet());
        Map<Long, TableNotes> found = new HashMap<>(latest);
        boolean differs = false;
        for (Map.Entry<Long, Table> table : tables.entrySet()) {
            TableNotes then = notesOf(table.getValue());
            Set<List<String>> own = facts.get(table.getKey());
            if (own == null) {
                throw new Discontinuity(Discontinuity.Kind.KEPT, "table " + table.getValue() + " has been dropped");
            }
            if (!own.equals(then.facts())) {
                TableNotes now = TableNotes.first(own, logEnd(session));
                Alteration alteration = Alteration.between(then.look(), now.look(), followsRenames, session);
                if (!alteration.isEmpty()) {
                    throw Discontinuity.altered(
                            "table " + table.getValue() + " has been altered: " + alteration.describe());
                }
                found.put(table.getKey(), then.followedBy(now, alteration));
                differs = true;
            }
        }
        if (differs) {
            publish(found);
        }
        tables.values()
                .forEach(table -> fullIdentities.check(table, notesOf(table).look()));
    }

    /** As of the last look. */
    public TableNotes notesOf(Table table) {
        return Objects.requireNonNull(latest.get(identityOf(table).oid()));
    }

    /** Whether the last start knew such a partition, whose changes may still wait in the slot. */
    public boolean hadPartition(Table table, String plainName) {
        return formerPartitions.getOrDefault(identityOf(table).oid(), Set.of()).contains(plainName);
    }

    /** For a change in a partition that no look has seen, which must have come and gone between two. */
    public Discontinuity vanished(Table table, String partition) {
        memory.unaccounted().add(identityOf(table).oid());
        return Discontinuity.altered("table " + table + " no longer has partition " + partition);
    }

    /** It stays the same until the next start. */
    public TableVersion versionOf(Table table) {
        return notesOf(table).version(identityOf(table).text());
    }

    /** For the next start's {@link SchemaMemory}. */
    public ByteBuffer notes() {
        return notes;
    }

    /** A table that is watched again later has missed changes meanwhile, which nothing in the catalog need show. */
    private void keepUnwatched(SqlSession session, Map<Long, TableNotes> found, long position) throws SQLException {
        for (Map.Entry<Long, TableNotes> table : memory.tables().entrySet()) {
            if (!found.containsKey(table.getKey())
                    && session.returnsRows("select 1 from pg_class where oid = ?::oid", table.getKey())) {
                found.put(table.getKey(), table.getValue().withOtherRows(position));
            }
        }
    }

    private static long logEnd(SqlSession session) throws SQLException {
        return Positions.parse(
                session.texts("select pg_current_wal_insert_lsn()").get(0));
    }

    private TableIdentity identityOf(Table table) {
        return Objects.requireNonNull(identities.get(table), "The table is not watched");
    }

    private void publish(Map<Long, TableNotes> found) {
        latest = found;
        notes = ByteBuffer.wrap(TableNotes.toBytes(found));
        memory.keep(found);
    }

    /** The catalog of this start was read before the look, and this one after it. */
    private void requireCurrent(Catalog later, Map<Long, Set<List<String>>> facts) {
        tables.forEach((oid, table) -> {
            if (!facts.containsKey(oid)
                    || later.findTable(table.schema(), table.name())
                            .filter(found -> BRIDGE.isDefinedAs(table, found))
                            .isEmpty()) {
                throw Discontinuity.altered("table " + table + " was altered while Rowcast was starting");
            }
        });
    }
}
