package io.rowcast.spring.internal.source.debezium.binlog;

import io.debezium.config.Configuration;
import io.debezium.connector.mysql.MySqlConnector;
import io.debezium.connector.mysql.MySqlConnectorTask;
import io.debezium.connector.mysql.MySqlOffsetContext;
import io.debezium.connector.mysql.MySqlPartition;
import io.debezium.pipeline.ChangeEventSourceCoordinator;
import io.rowcast.spring.internal.source.debezium.EmbeddedEngine;
import java.util.Map;
import org.apache.kafka.connect.connector.Task;

/** Debezium's connector, with {@link RawEvents}. Public because Debezium instantiates it. */
public final class OwnMySqlConnector extends MySqlConnector {

    @Override
    public Class<? extends Task> taskClass() {
        return OwnTask.class;
    }

    @Override
    public void start(Map<String, String> settings) {
        super.start(EmbeddedEngine.asConnector(MySqlConnector.class, settings));
    }

    /** Its task. */
    public static final class OwnTask extends MySqlConnectorTask {

        @Override
        public ChangeEventSourceCoordinator<MySqlPartition, MySqlOffsetContext> start(Configuration configuration) {
            return RawEvents.listeningTo(configuration, () -> super.start(configuration));
        }
    }
}
