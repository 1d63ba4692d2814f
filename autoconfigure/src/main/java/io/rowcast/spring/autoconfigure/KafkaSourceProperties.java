package io.rowcast.spring.autoconfigure;

import io.rowcast.cdc.ChangeParser;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.source.kafka.TopicSettings;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Settings of the source type {@code kafka}.
 *
 * @param topics Topics with the changes of the watched tables.
 * @param format What writes the topics.
 * @param options Settings of the producer that its messages cannot be read without, under their own names.
 * @param trustValues Whether a message's values decide which queries are read again. Otherwise all on its table are.
 */
@ConfigurationProperties("rowcast.source.kafka")
record KafkaSourceProperties(
        @DefaultValue List<String> topics,
        @DefaultValue("debezium") Format format,
        @DefaultValue Map<String, String> options,
        @DefaultValue("false") boolean trustValues) {

    KafkaSourceProperties {
        topics = List.copyOf(topics);
        options = Map.copyOf(options);
    }

    TopicSettings settings() {
        if (topics.isEmpty()) {
            throw new SetupException(
                    "rowcast.source.type=kafka needs rowcast.source.kafka.topics.",
                    "List the topics that have the changes of the watched tables.");
        }
        return new TopicSettings(
                topics,
                switch (format) {
                    case DEBEZIUM -> ChangeParser::debezium;
                    case MAXWELL -> ChangeParser::maxwell;
                },
                options,
                trustValues);
    }

    /** What writes the topics. */
    enum Format {
        /** Debezium's envelope as JSON, with or without its schema. */
        DEBEZIUM,
        /** Maxwell's JSON, for MySQL and MariaDB. */
        MAXWELL
    }
}
