package io.rowcast.spring.internal.source.slot;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.OldRowNeeds;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.setup.SlotReader;
import io.rowcast.spring.internal.setup.postgres.DirectConnections;
import io.rowcast.spring.internal.setup.postgres.PostgresSetup;
import io.rowcast.spring.internal.setup.postgres.SchemaMemory;
import io.rowcast.spring.internal.source.GuestSetup;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.SourceDatabase.Lack;
import java.sql.SQLException;
import java.util.Set;

/** All of a start's work on PostgreSQL that does not concern the slot. */
class PostgresGuest implements GuestSetup {

    final String name;
    final PostgresSetup setup;
    final Nudger nudger;

    private final DirectConnections connections;
    private final Lack lack;
    private final SchemaMemory memory;

    PostgresGuest(DirectConnections connections, String name, SetupSettings settings, SchemaMemory memory) {
        this.memory = memory;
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
    public SourceDatabase describe(Catalog catalog) throws SQLException {
        return new SourceDatabase(name, catalog, connections, setup.publishesGeneratedColumns()).lacking(lack);
    }

    @Override
    public Set<Table> offer(Set<Table> tables, OldRowNeeds oldRows) throws SQLException, InterruptedException {
        return setup.offer(tables, oldRows, memory);
    }

    @Override
    public void nudge() throws SQLException {
        nudger.nudge();
    }

    @Override
    public void endWaits() {
        setup.close();
    }

    @Override
    public void close() {
        nudger.close();
    }
}
