package io.rowcast.spring.internal.kafka.cluster;

import java.util.Map;
import java.util.function.Supplier;

/** How the application's own clients reach the broker. There is such a bean only with Spring Kafka. */
public record ClientSettings(
        Supplier<Map<String, Object>> producer,
        Supplier<Map<String, Object>> consumer,
        Supplier<Map<String, Object>> admin) {}
