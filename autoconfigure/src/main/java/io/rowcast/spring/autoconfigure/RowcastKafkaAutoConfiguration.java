package io.rowcast.spring.autoconfigure;

import io.rowcast.spring.internal.kafka.KafkaOutlets;
import io.rowcast.spring.internal.kafka.TopicProperties;
import io.rowcast.spring.internal.kafka.cluster.ClientSettings;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.source.kafka.ConsumerSettings;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.kafka.autoconfigure.KafkaConfigBuilder;
import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.util.function.SingletonSupplier;

/** Reaches the broker of {@code spring.kafka} through clients of its own: for results, as a source, and between instances. */
@AutoConfiguration
@ConditionalOnClass({DefaultKafkaProducerFactory.class, KafkaConfigBuilder.class})
@ConditionalOnBooleanProperty(name = "rowcast.enabled", matchIfMissing = true)
@EnableConfigurationProperties(KafkaProperties.class)
public final class RowcastKafkaAutoConfiguration {

    @Bean
    KafkaOutlets rowcastOutlets(
            KafkaProperties kafka, ObjectProvider<KafkaConnectionDetails> connections, ApplicationContext context) {
        TopicProperties defaults = TopicProperties.defaults(context.getEnvironment());
        return new KafkaOutlets(
                SingletonSupplier.of(
                        () -> settings(KafkaConfigBuilder.of(kafka).producer(), connections.getIfAvailable())),
                defaults.over(defaults),
                defaults.bySubscription(context.getEnvironment()),
                new Threads(context.getClassLoader()));
    }

    @Bean
    ConsumerSettings rowcastConsumerSettings(
            KafkaProperties kafka, ObjectProvider<KafkaConnectionDetails> connections) {
        return () -> settings(KafkaConfigBuilder.of(kafka).consumer(), connections.getIfAvailable());
    }

    @Bean
    ClientSettings rowcastClientSettings(KafkaProperties kafka, ObjectProvider<KafkaConnectionDetails> connections) {
        return new ClientSettings(
                () -> settings(KafkaConfigBuilder.of(kafka).producer(), connections.getIfAvailable()),
                () -> settings(KafkaConfigBuilder.of(kafka).consumer(), connections.getIfAvailable()),
                () -> settings(KafkaConfigBuilder.of(kafka).admin(), connections.getIfAvailable()));
    }

    private static Map<String, Object> settings(
            KafkaConfigBuilder.ConfigBuilder client, @Nullable KafkaConnectionDetails connection) {
        return (connection == null ? client : client.withConnectionDetails(connection)).build();
    }
}
