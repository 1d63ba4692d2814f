package io.rowcast.spring.autoconfigure;

import io.rowcast.engine.EngineSettings;
import io.rowcast.spring.internal.delivery.DeliverySettings;
import io.rowcast.spring.internal.listener.DeclaredSubscribers;
import io.rowcast.spring.internal.source.Subscribers;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Connects the application's {@code @Subscribe} declarations to the engine, for the change source to start and feed. */
@AutoConfiguration
@ConditionalOnBooleanProperty(name = "rowcast.enabled", matchIfMissing = true)
@EnableConfigurationProperties(DeliveryProperties.class)
public final class RowcastSubscribersAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean(search = SearchStrategy.CURRENT)
    Subscribers rowcastSubscribers(ConfigurableApplicationContext context, DeliveryProperties delivery) {
        return new DeclaredSubscribers(
                context,
                EngineSettings.defaults().withBatchSize(delivery.batchSize()),
                new DeliverySettings(
                        delivery.threads(), delivery.queueCapacity(), delivery.retryDelay(), delivery.maxRetryDelay()));
    }
}
