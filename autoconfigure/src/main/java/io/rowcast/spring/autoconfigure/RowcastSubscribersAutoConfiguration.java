package io.rowcast.spring.autoconfigure;

import io.micrometer.observation.ObservationRegistry;
import io.rowcast.engine.EngineSettings;
import io.rowcast.spring.DurableSubscriptions;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.internal.delivery.DeliverySettings;
import io.rowcast.spring.internal.delivery.Telemetry;
import io.rowcast.spring.internal.durable.DurableSettings;
import io.rowcast.spring.internal.listener.DeclaredSubscribers;
import io.rowcast.spring.internal.live.Feeds;
import io.rowcast.spring.internal.live.Hub;
import io.rowcast.spring.internal.live.LiveDurableSubscriptions;
import io.rowcast.spring.internal.live.LiveFeeds;
import io.rowcast.spring.internal.live.LiveRowcast;
import io.rowcast.spring.internal.live.LiveSettings;
import io.rowcast.spring.internal.read.ReadSettings;
import io.rowcast.spring.internal.source.Subscribers;
import java.nio.file.Path;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.util.unit.DataSize;

/**
 * Connects the application's subscriptions to the engine, for the change source to start and feed. When Rowcast is
 * switched off, {@link Rowcast} can still be injected, and refuses every call.
 */
@AutoConfiguration
@EnableConfigurationProperties({
    RowcastProperties.class,
    DeliveryProperties.class,
    ReadProperties.class,
    StoreProperties.class
})
public final class RowcastSubscribersAutoConfiguration {

    @Bean
    Telemetry rowcastTelemetry(ObjectProvider<ObservationRegistry> observations) {
        return new Telemetry(observations.getIfUnique(() -> ObservationRegistry.NOOP));
    }

    @Bean
    Hub rowcastHub(
            ApplicationContext context,
            Telemetry telemetry,
            RowcastProperties general,
            DeliveryProperties delivery,
            ReadProperties reads,
            StoreProperties store) {
        Path spillDirectory = delivery.spillDirectory();
        return new Hub(
                context,
                new LiveSettings(
                        engineSettings(general, delivery, reads),
                        new DurableSettings(
                                delivery.quota().toBytes(),
                                spillDirectory == null ? Path.of(System.getProperty("java.io.tmpdir")) : spillDirectory,
                                new DeliverySettings(
                                        delivery.threads(),
                                        delivery.maxThreads(),
                                        delivery.backlogSize().toBytes(),
                                        delivery.batchSize(),
                                        delivery.retryDelay(),
                                        delivery.maxRetryDelay(),
                                        delivery.maxAttempts(),
                                        telemetry)),
                        new ReadSettings(
                                reads.connections(),
                                reads.timeout(),
                                reads.startTimeout(),
                                reads.idleTimeout(),
                                reads.minInterval(),
                                reads.refreshInterval(),
                                reads.rulesInterval(),
                                reads.rulesMaxAge()),
                        store.settings(),
                        general.source().settings(),
                        general.views().keySet(),
                        general.source().tables()));
    }

    @Bean
    @ConditionalOnBooleanProperty(name = "rowcast.enabled", matchIfMissing = true)
    @ConditionalOnMissingBean(search = SearchStrategy.CURRENT)
    Subscribers rowcastSubscribers(ConfigurableApplicationContext context, Hub hub) {
        return new DeclaredSubscribers(context, hub);
    }

    @Bean
    @ConditionalOnMissingBean(search = SearchStrategy.CURRENT)
    Rowcast rowcast(ApplicationContext context, Hub hub) {
        return new LiveRowcast(hub, context);
    }

    @Bean
    @ConditionalOnMissingBean(search = SearchStrategy.CURRENT)
    Feeds rowcastFeeds(ApplicationContext context, Hub hub) {
        return new LiveFeeds(hub, context);
    }

    @Bean
    @ConditionalOnMissingBean(search = SearchStrategy.CURRENT)
    DurableSubscriptions rowcastDurableSubscriptions(Hub hub) {
        return new LiveDurableSubscriptions(hub);
    }

    private static EngineSettings engineSettings(
            RowcastProperties general, DeliveryProperties delivery, ReadProperties reads) {
        EngineSettings settings = EngineSettings.defaults()
                .withGroupLimit(general.groups().maxPerQuery())
                .withRetainedBytes(general.retained().maxSize().toBytes())
                .withBatchSize(delivery.batchSize())
                .withQueueBytes(
                        delivery.backlogHeap().toBytes(), delivery.backlogDisk().toBytes())
                .withRereadLimit(reads.maxRows(), reads.maxSize().toBytes());
        DataSize total = reads.maxTotalSize();
        DataSize groupTotal = general.groups().maxTotalSize();
        DataSize retainedTotal = general.retained().maxTotalSize();
        Path directory = delivery.spillDirectory();
        settings = groupTotal == null ? settings : settings.withGroupTotalBytes(groupTotal.toBytes());
        settings = retainedTotal == null ? settings : settings.withRetainedTotalBytes(retainedTotal.toBytes());
        settings = total == null ? settings : settings.withRereadTotalBytes(total.toBytes());
        return directory == null ? settings : settings.withSpillDirectory(directory);
    }
}
