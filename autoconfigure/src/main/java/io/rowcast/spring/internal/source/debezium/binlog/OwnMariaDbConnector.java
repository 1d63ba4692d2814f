package io.rowcast.spring.internal.source.debezium.binlog;

import io.debezium.config.Configuration;
import io.debezium.connector.mariadb.MariaDbConnector;
import io.debezium.connector.mariadb.MariaDbConnectorTask;
import io.debezium.connector.mariadb.MariaDbOffsetContext;
import io.debezium.connector.mariadb.MariaDbPartition;
import io.debezium.pipeline.ChangeEventSourceCoordinator;
import io.rowcast.spring.internal.source.debezium.EmbeddedEngine;
import java.util.Map;
import org.apache.kafka.connect.connector.Task;

/** Debezium's connector, with {@link RawEvents}. Public because Debezium instantiates it. */
public final class OwnMariaDbConnector extends MariaDbConnector {

    @Override
    public Class<? extends Task> taskClass() {
        return OwnTask.class;
    }

    @Override
    public void start(Map<String, String> settings) {
        super.start(EmbeddedEngine.asConnector(MariaDbConnector.class, settings));
    }

    /** Its task. */
    public static final class OwnTask extends MariaDbConnectorTask {

        @Override
        protected ChangeEventSourceCoordinator<MariaDbPartition, MariaDbOffsetContext> start(
                Configuration configuration) {
            return RawEvents.listeningTo(configuration, () -> super.start(configuration));
        }
    }
}
