package io.rowcast.spring.internal.source.debezium;

import io.debezium.config.Configuration;
import io.debezium.connector.postgresql.PostgresConnector;
import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.PostgresConnectorTask;
import io.debezium.connector.postgresql.PostgresSchema;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.ReplicationConnection;
import java.sql.SQLException;
import java.util.Map;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.connector.Task;

/** Debezium's PostgreSQL connector, emitting each cell as PostgreSQL's text. Public because Debezium instantiates it. */
public final class TextConnector extends PostgresConnector {

    @Override
    public Class<? extends Task> taskClass() {
        return TextTask.class;
    }

    @Override
    public void start(Map<String, String> settings) {
        super.start(EmbeddedEngine.asConnector(PostgresConnector.class, settings));
    }

    /** The run has just connected. Debezium's check would report an outage as a wrong configuration, without its cause. */
    @Override
    protected void validateConnection(Map<String, ConfigValue> values, Configuration configuration) {}

    /** Debezium's task, with a decoder that knows columns only by name and a stream that its run positions. */
    public static final class TextTask extends PostgresConnectorTask {

        @Override
        protected ReplicationConnection buildReplicationConnection(
                PostgresConnection general, PostgresSchema schema, PostgresConnectorConfig config) throws SQLException {
            EngineRun own = EngineRun.withId(config.getJdbcConfig().getString(EngineProperties.RUN_ID));

            TextMetadata metadata =
                    new TextMetadata(config.getJdbcConfig(), general, own.tables(), own.decoder()::described);
            return new SlotConnection(super.buildReplicationConnection(metadata, schema, config), own);
        }
    }
}
