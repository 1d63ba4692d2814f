package io.rowcast.spring.internal.capture;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.CaptureTarget;
import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.DirectConnections;
import io.rowcast.spring.internal.setup.Login;
import io.rowcast.spring.internal.setup.PostgresSetup;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.setup.SlotReader;
import io.rowcast.spring.internal.setup.TableIdentity;
import io.rowcast.spring.internal.source.ChangeSource;
import io.rowcast.spring.internal.source.PreparedSource;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.SourceDatabase.Lack;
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

    private final ChangeSource.Factory sources;
    private Map<String, TableIdentity> tablesAtLastStart = Map.of();

    public PostgresKind(ChangeSource.Factory sources) {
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
        return new Start(new DirectConnections(login.url(), login.properties()), name, settings);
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

    private final class Start implements SourceSetup {

        private final DirectConnections connections;
        private final String name;
        private final PostgresSetup setup;
        private final Nudger nudger;
        private final Lack lack;
        private @Nullable CaptureTarget target;

        Start(DirectConnections connections, String name, SetupSettings settings) {
            this.connections = connections;
            this.name = name;
            this.setup = new PostgresSetup(connections, name, settings);
            this.nudger = new Nudger(connections);
            this.lack = settings.reader() == SlotReader.WAL2JSON ? Lack.NON_FINITE_NUMBERS : Lack.NOTHING;
        }

        @Override
        public Connections connections() {
            return connections;
        }

        @Override
        public SourceDatabase claim(Catalog catalog) throws SQLException, InterruptedException {
            setup.awaitSlot();
            return new SourceDatabase(name, catalog, connections, setup.publishesGeneratedColumns()).lacking(lack);
        }

        @Override
        public void nothingToWatch() {
            LOG.warn("There is nothing to watch, but replication slot " + name + " keeps log until it is dropped.");
        }

        @Override
        public PreparedSource prepare(Catalog catalog, Set<Table> tables, TableNeeds needs, @Nullable String knownGap)
                throws SQLException, InterruptedException {
            CaptureTarget ready = setup.prepare(catalog, tables, needs.oldRows(), needs.stored(), knownGap);
            target = ready;
            logReplacedTables(ready);
            return new PreparedSlot(ready, nudger, sources);
        }

        @Override
        public void finish() throws SQLException {
            setup.finish();
            tablesAtLastStart = Objects.requireNonNull(target).tableIdentities().entrySet().stream()
                    .collect(Collectors.toMap(table -> table.getKey().sqlName(), Map.Entry::getValue));
        }

        @Override
        public void endWaits() {
            setup.close();
        }

        @Override
        public void release(boolean started, boolean resumed) {
            nudger.close();
            if (!started && !resumed) {
                setup.dropNewSlot();
            }
        }
    }
}
