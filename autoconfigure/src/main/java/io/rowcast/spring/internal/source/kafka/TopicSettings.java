package io.rowcast.spring.internal.source.kafka;

import io.rowcast.cdc.ChangeParser;
import io.rowcast.cdc.ParserSettings;
import io.rowcast.engine.Catalog;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * What the application's properties say about the topics.
 *
 * @param options the producer's settings that the parser must know
 * @param trustValues whether a message's values decide which queries are read again, and not its table alone
 */
public record TopicSettings(
        List<String> topics,
        BiFunction<Catalog, ParserSettings, ChangeParser> format,
        Map<String, String> options,
        boolean trustValues) {}
