package io.rowcast.spring.autoconfigure;

import io.rowcast.spring.autoconfigure.RowcastProperties.Source;
import io.rowcast.spring.internal.capture.CaptureLifecycle;
import io.rowcast.spring.internal.capture.CaptureSettings;
import io.rowcast.spring.internal.cluster.DatabaseCluster;
import io.rowcast.spring.internal.kafka.cluster.KafkaCluster;
import io.rowcast.spring.internal.kafka.cluster.ScaleOutSettings;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.setup.MySqlConnections;
import io.rowcast.spring.internal.source.Cluster;
import io.rowcast.spring.internal.source.SourceKind;
import io.rowcast.spring.internal.source.Subscribers;
import io.rowcast.spring.internal.source.binlog.BinlogKind;
import io.rowcast.spring.internal.source.debezium.EngineRun;
import io.rowcast.spring.internal.source.debezium.binlog.BinlogEngine;
import io.rowcast.spring.internal.source.driver.DriverStream;
import io.rowcast.spring.internal.source.kafka.ConsumerSettings;
import io.rowcast.spring.internal.source.kafka.TopicKind;
import io.rowcast.spring.internal.source.slot.PostgresKind;
import io.rowcast.spring.internal.source.slot.SlotSource;
import io.rowcast.spring.internal.source.triggers.TriggerKind;
import io.rowcast.spring.internal.source.triggers.TriggerSettings;
import io.rowcast.spring.internal.store.Stores;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Captures the changes of the application's database and feeds them to its subscriptions. */
@AutoConfiguration
@ConditionalOnBooleanProperty(name = "rowcast.enabled", matchIfMissing = true)
@EnableConfigurationProperties({
    RowcastProperties.class,
    KafkaSourceProperties.class,
    StoreProperties.class,
    ClusterProperties.class
})
public final class RowcastAutoConfiguration {

    RowcastAutoConfiguration(Environment environment) {
        new KnownProperties().requireAllKnown(environment);
    }

    /** A store in a file is one process's own. */
    @Bean
    Cluster rowcastCluster(
            RowcastProperties properties,
            ClusterProperties cluster,
            StoreProperties store,
            ApplicationContext context) {
        String url = store.url();
        boolean inFile = url != null && (url.startsWith("jdbc:h2:") || url.startsWith("jdbc:sqlite:"));
        if (cluster.mode() == ClusterProperties.Mode.KAFKA) {
            CaptureSettings publishing = new CaptureSettings(
                    properties.source().name(),
                    List.of(),
                    Map.of(),
                    properties.source().settings(),
                    properties.shutdownTimeout().dividedBy(2));
            return KafkaCluster.of(
                    context, new ScaleOutSettings(cluster.topicPrefix(), cluster.leaseTimeout(), publishing), inFile);
        }
        if (inFile) {
            return Cluster.NONE;
        }
        return new DatabaseCluster(
                cluster.settings(),
                (name, connections) -> new Stores(
                        store.settings(),
                        properties.source().settings(),
                        name,
                        connections,
                        new Threads(context.getClassLoader())));
    }

    @Bean
    @DependsOnDatabaseInitialization
    CaptureLifecycle rowcastCapture(
            RowcastProperties properties,
            StoreProperties store,
            Subscribers subscribers,
            Cluster cluster,
            ApplicationContext context) {
        Source source = properties.source();

        CaptureSettings settings = new CaptureSettings(
                source.name(), source.tables(), properties.views(), source.settings(), properties.shutdownTimeout());
        SourceKind debezium = new PostgresKind(SlotSource.reading(EngineRun::new));
        List<SourceKind> logs = Stream.concat(
                        Stream.of(debezium),
                        MySqlConnections.PRODUCTS.stream().map(product -> new BinlogKind(product, BinlogEngine::new)))
                .toList();
        TriggerSettings triggers = new TriggerSettings(source.pollInterval(), store.url() != null);
        List<SourceKind> kinds = switch (source.type()) {
            case AUTO ->
                Stream.concat(logs.stream(), Stream.of(TriggerKind.h2(triggers), TriggerKind.sqlite(triggers)))
                        .toList();
            case PGOUTPUT -> List.of(new PostgresKind(SlotSource.reading(DriverStream::pgoutput)));
            case WAL2JSON -> List.of(new PostgresKind(SlotSource.reading(DriverStream::wal2json)));
            case KAFKA ->
                logs.stream().map(kind -> throughTopics(kind, context)).toList();
        };
        return new CaptureLifecycle(context, settings, subscribers, kinds, cluster);
    }

    private static SourceKind throughTopics(SourceKind usual, ApplicationContext context) {
        return new TopicKind(
                usual,
                context.getBean(KafkaSourceProperties.class).settings(),
                context.getBeanProvider(ConsumerSettings.class)::getIfAvailable);
    }
}
