package io.rowcast.spring.internal.source.debezium;

import io.debezium.jdbc.JdbcConfiguration;
import io.debezium.jdbc.JdbcConnection;
import io.rowcast.spring.internal.source.slot.RunConnections;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Gives Debezium its connections. So it connects exactly as the application does, and its configuration, which it logs,
 * holds no credentials. Public because Debezium instantiates it.
 */
public final class EngineConnectionFactory implements JdbcConnection.ConnectionFactory {

    @Override
    public Connection connect(JdbcConfiguration configuration) throws SQLException {
        RunConnections connections = EngineRun.withId(configuration.getString(EngineProperties.RUN_ID))
                .slot()
                .connections();
        return configuration.hasKey("replication")
                ? connections.openForReplication()
                : HiddenTables.on(connections.open());
    }
}
