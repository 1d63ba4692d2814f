package io.rowcast.spring.internal.source.kafka;

import java.util.Map;

/** How the application's own consumers reach the broker. There is such a bean only with Spring Kafka. */
public interface ConsumerSettings {

    Map<String, Object> get();
}
