package io.rowcast.spring.internal.source.kafka;

import io.rowcast.spring.internal.setup.Login;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.source.SourceKind;
import io.rowcast.spring.internal.source.SourceSetup;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes a database's changes from topics. It touches no class of Kafka's until a start needs it. */
public final class TopicKind implements SourceKind {

    private final SourceKind usual;
    private final TopicSettings topics;
    private final Supplier<@Nullable ConsumerSettings> consumers;

    /** @param usual the database's own way of capture, which knows how to connect to it */
    public TopicKind(SourceKind usual, TopicSettings topics, Supplier<@Nullable ConsumerSettings> consumers) {
        this.usual = usual;
        this.topics = topics;
        this.consumers = consumers;
    }

    @Override
    public String productName() {
        return usual.productName();
    }

    @Override
    public String databaseName(Connection pooled) throws SQLException {
        return usual.databaseName(pooled);
    }

    @Override
    public String userName(Connection pooled) throws SQLException {
        return usual.userName(pooled);
    }

    @Override
    public boolean hasLeftovers(Connection pooled, String name) {
        return false;
    }

    @Override
    public SourceSetup newSetup(Login login, String name, SetupSettings settings) {
        ConsumerSettings application = consumers.get();
        if (application == null) {
            throw new SetupException(
                    "rowcast.source.type=kafka needs Spring Kafka.",
                    "Add spring-boot-starter-kafka, and set spring.kafka.bootstrap-servers.");
        }
        return new TopicSetup(
                usual.newSetup(login, name, settings).connections(), name, settings.timeout(), topics, application);
    }
}
