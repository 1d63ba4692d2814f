package io.rowcast.spring.internal.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.spring.autoconfigure.RowcastKafkaAutoConfiguration;
import io.rowcast.spring.internal.kafka.TopicOptions.Decimals;
import io.rowcast.spring.internal.kafka.TopicOptions.Format;
import io.rowcast.spring.internal.ledger.Outlets;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.LongSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.core.ProducerFactory;

class TopicPropertiesTest {

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(RowcastKafkaAutoConfiguration.class));

    @Test
    void subscriptionsOwnOptionsGoOverTheDefaults() {
        runner.withPropertyValues(
                        "rowcast.kafka.headers.team=billing",
                        "rowcast.kafka.debezium.decimals=string",
                        "rowcast.kafka.subscriptions.[shipping.paidOrders].tombstones=true",
                        "rowcast.kafka.subscriptions.[shipping.paidOrders].transactions=false",
                        "rowcast.kafka.transaction-id-prefix=shop.",
                        "rowcast.subscriptions.paid-orders.kafka.key[0]=region",
                        "rowcast.subscriptions.paid-orders.kafka.key[1]=id",
                        "rowcast.subscriptions.plain.sql=select 1",
                        "rowcast.subscriptions.paid-orders.sql=select 1",
                        "rowcast.subscriptions.paid-orders.kafka.format=debezium",
                        "rowcast.subscriptions.paid-orders.kafka.debezium.name=shop",
                        "rowcast.subscriptions.paid-orders.kafka.headers.Content-Type=${type:json}")
                .run(context -> {
                    Map<String, TopicOptions> options =
                            TopicProperties.defaults(context.getEnvironment()).bySubscription(context.getEnvironment());
                    assertThat(options).containsOnlyKeys("shipping.paidOrders", "paid-orders");
                    assertThat(options.get("paid-orders"))
                            .isEqualTo(new TopicOptions(
                                    Format.DEBEZIUM,
                                    List.of("region", "id"),
                                    true,
                                    Map.of("team", "billing", "Content-Type", "json"),
                                    "shop.",
                                    new TopicOptions.Debezium(false, Decimals.STRING, true, "shop", "")));
                    assertThat(options.get("shipping.paidOrders"))
                            .returns(Format.ROWCAST, TopicOptions::format)
                            .returns(null, TopicOptions::transactionIdPrefix)
                            .returns(true, TopicOptions::tombstones);
                });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rowcast.kafka.tombstone=true                            | rowcast.kafka.tombstone
            rowcast.kafka.debezium.schema=true                      | rowcast.kafka.debezium.schema
            rowcast.kafka.key=id,id                                 | twice
            rowcast.kafka.format=avro                               | avro
            rowcast.kafka.headers.rowcast_id=1                      | Rowcast's own
            rowcast.kafka.subscriptions.paid.tombstone=true         | paid.tombstone
            rowcast.subscriptions.paid.kafka.fromat=debezium        | paid.kafka.fromat
            rowcast.subscriptions.paid.kafka.debezium.decimals=text | text
            """)
    void typoFailsTheStart(String property, String cause) {
        runner.withPropertyValues(property).run(context -> {
            assertThat(context).hasFailed();
            assertThat(NestedExceptionUtils.getMostSpecificCause(context.getStartupFailure()))
                    .hasMessageContaining(cause);
        });
    }

    @Test
    void applicationKeepsItsTemplateAndItsSettings() {
        runner.withConfiguration(AutoConfigurations.of(KafkaAutoConfiguration.class))
                .withPropertyValues(
                        "spring.kafka.producer.acks=1",
                        "spring.kafka.producer.value-serializer=" + LongSerializer.class.getName())
                .run(context -> {
                    context.getBean(Outlets.class)
                            .open("paid", "1", "paid", List.of())
                            .close();
                    assertThat(context).hasSingleBean(KafkaTemplate.class).hasSingleBean(ProducerFactory.class);
                    ProducerFactory<?, ?> producers = context.getBean(ProducerFactory.class);
                    assertThat(producers.getConfigurationProperties())
                            .containsEntry("acks", "1")
                            .containsEntry("value.serializer", LongSerializer.class);
                });
    }

    @Test
    void springKafkaIsOptional() {
        runner.withClassLoader(new FilteredClassLoader("org.springframework.kafka", "org.springframework.boot.kafka"))
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(Outlets.class));
    }
}
