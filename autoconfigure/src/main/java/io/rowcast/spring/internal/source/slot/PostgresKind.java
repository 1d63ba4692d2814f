package io.rowcast.spring.internal.source.slot;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Login;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.setup.postgres.CaptureTarget;
import io.rowcast.spring.internal.setup.postgres.DirectConnections;
import io.rowcast.spring.internal.setup.postgres.SchemaMemory;
import io.rowcast.spring.internal.setup.postgres.TableIdentity;
import io.rowcast.spring.internal.source.GuestSetup;
import io.rowcast.spring.internal.source.LeaseLock;
import io.rowcast.spring.internal.source.PreparedSource;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.SourceKind;
import io.rowcast.spring.internal.source.SourceSetup;
import io.rowcast.spring.internal.source.TableNeeds;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Captures PostgreSQL through a replication slot. */
public final class PostgresKind implements SourceKind {

    private static final Log LOG = LogFactory.getLog(PostgresKind.class);

    private final SlotSource.Factory sources;
    private final SchemaMemory schema = new SchemaMemory();
    private Map<String, TableIdentity> tablesAtLastStart = Map.of();

    public PostgresKind(SlotSource.Factory sources) {
        this.sources = sources;
    }

    @Override
    public String productName() {
        return DirectConnections.PRODUCT;
    }

    @Override
    public boolean hasLeftovers(Connection pooled, String name) throws SQLException {
        try (PreparedStatement query = pooled.prepareStatement("select from pg_replication_slots"
                + " where slot_name = ? and database = current_database() and plugin in ('pgoutput', 'wal2json')"
                + " and not active")) {
            query.setString(1, name);
            return query.executeQuery().next();
        }
    }

    @Override
    public SourceSetup newSetup(Login login, String name, SetupSettings settings) {
        return new Start(connections(login), name, settings);
    }

    @Override
    public LeaseLock leaseLock(Login login, String name) {
        return new PostgresLeaseLock(connections(login), name);
    }

    @Override
    public GuestSetup newGuestSetup(Login login, String name, SetupSettings settings) {
        return new PostgresGuest(connections(login), name, settings, schema);
    }

    /** A store finds these by itself, from the tables' identities. */
    private void logReplacedTables(CaptureTarget target) {
        target.tableIdentities().forEach((table, now) -> {
            TableIdentity then = tablesAtLastStart.get(table.sqlName());
            if (then != null && !then.equals(now) && target.origin().gap() == null) {
                LOG.error("There is a gap in the captured changes: " + now.lossSince(then, table)
                        + ". Its subscriptions are reset.");
            }
        });
    }

    private static DirectConnections connections(Login login) {
        return new DirectConnections(login.url(), login.properties(), login.admission());
    }

    private final class Start extends PostgresGuest implements SourceSetup {

        private @Nullable CaptureTarget target;

        Start(DirectConnections connections, String name, SetupSettings settings) {
            super(connections, name, settings, schema);
        }

        @Override
        public SourceDatabase claim(Catalog catalog) throws SQLException, InterruptedException {
            setup.awaitSlot();
            return describe(catalog);
        }

        @Override
        public void nothingToWatch() {
            LOG.warn("There is nothing to watch, but replication slot " + name + " keeps log until it is dropped.");
        }

        @Override
        public PreparedSource prepare(Catalog catalog, Set<Table> tables, TableNeeds needs, @Nullable String knownGap)
                throws SQLException, InterruptedException {
            schema.recall(needs.notes());
            CaptureTarget ready = setup.prepare(catalog, tables, needs.oldRows(), needs.stored(), knownGap, schema);
            target = ready;
            logReplacedTables(ready);
            return new PreparedSlot(ready, nudger, sources);
        }

        @Override
        public void finish() throws SQLException {
            setup.finish();
            CaptureTarget ready = Objects.requireNonNull(target);
            ready.schema().begun();
            tablesAtLastStart = ready.tableIdentities().entrySet().stream()
                    .collect(Collectors.toMap(table -> table.getKey().sqlName(), Map.Entry::getValue));
        }

        @Override
        public void release(boolean started, boolean resumed) {
            close();
            if (!started && !resumed) {
                setup.dropNewSlot();
            }
        }
    }
}
