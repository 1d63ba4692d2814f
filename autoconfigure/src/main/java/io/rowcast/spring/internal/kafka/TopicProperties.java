package io.rowcast.spring.internal.kafka;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.Environment;

/**
 * How changes are written to Kafka. The same keys apply to one subscription under rowcast.subscriptions.ID.kafka or, if it is
 * annotated, under rowcast.kafka.subscriptions.ID.
 *
 * @param format Form of a message. By default rowcast.
 * @param key Columns of the result that make a message's key. By default the result's own key.
 * @param tombstones Whether a message without a value follows a row that leaves the result. By default only in the debezium
 *     format.
 * @param headers Further headers for every message, by name.
 * @param transactions Whether messages go in Kafka's transactions, which keep out those of an instance that has been replaced.
 *     By default true.
 * @param transactionIdPrefix Start of the transactional ids. By default rowcast and a hyphen.
 * @param debezium Settings of the debezium format.
 */
@ConfigurationProperties("rowcast.kafka")
public record TopicProperties(
        TopicOptions.@Nullable Format format,
        @Nullable List<String> key,
        @Nullable Boolean tombstones,
        @DefaultValue Map<String, String> headers,
        @Nullable Boolean transactions,
        @Nullable String transactionIdPrefix,
        @DefaultValue Debezium debezium) {

    private static final String PREFIX = "rowcast.kafka";
    private static final String BY_ID = PREFIX + ".subscriptions";
    private static final String CONFIGURED = "rowcast.subscriptions";

    public TopicProperties {
        if (key != null && Set.copyOf(key).size() < key.size()) {
            throw new IllegalArgumentException("The key " + key + " names a column twice");
        }
        for (String name : headers.keySet()) {
            if (name.startsWith("rowcast_")) {
                throw new IllegalArgumentException(
                        "Headers that start with rowcast_ are Rowcast's own, so '" + name + "' cannot be set");
            }
        }
    }

    /** A key that means nothing is an error, since consumers would silently get other messages. */
    public static TopicProperties defaults(Environment environment) {
        ConfigurationPropertyName byId = ConfigurationPropertyName.of(BY_ID);
        return only(environment, name -> !byId.isAncestorOf(name))
                .bindOrCreate(PREFIX, Bindable.of(TopicProperties.class), strict());
    }

    /** The options of the subscriptions that have their own, where these are the defaults. */
    public Map<String, TopicOptions> bySubscription(Environment environment) {
        Binder binder = Binder.get(environment);
        Map<String, TopicProperties> own =
                new HashMap<>(binder.bind(BY_ID, Bindable.mapOf(String.class, TopicProperties.class), strict())
                        .orElseGet(Map::of));
        only(environment, TopicProperties::isKafkaKeyOfASubscription)
                .bind(CONFIGURED, Bindable.mapOf(String.class, Configured.class), strict())
                .orElseGet(Map::of)
                .forEach((id, entry) -> {
                    if (entry.kafka() != null && own.put(id, entry.kafka()) != null) {
                        throw new IllegalArgumentException("Subscription '" + id + "' has Kafka options under both "
                                + CONFIGURED + " and " + BY_ID);
                    }
                });
        Map<String, TopicOptions> options = new HashMap<>();
        own.forEach((id, properties) -> options.put(id, properties.over(this)));
        return options;
    }

    public TopicOptions over(TopicProperties defaults) {
        TopicOptions.Format chosen = first(format, defaults.format, TopicOptions.Format.ROWCAST);
        Map<String, String> allHeaders = new LinkedHashMap<>(defaults.headers);
        allHeaders.putAll(headers);
        return new TopicOptions(
                chosen,
                first(key, defaults.key, List.of()),
                first(tombstones, defaults.tombstones, chosen == TopicOptions.Format.DEBEZIUM),
                allHeaders,
                first(transactions, defaults.transactions, true)
                        ? first(transactionIdPrefix, defaults.transactionIdPrefix, "rowcast-")
                        : null,
                new TopicOptions.Debezium(
                        first(debezium.schemas, defaults.debezium.schemas, false),
                        first(debezium.decimals, defaults.debezium.decimals, TopicOptions.Decimals.PRECISE),
                        first(debezium.truncates, defaults.debezium.truncates, true),
                        first(debezium.name, defaults.debezium.name, "rowcast"),
                        first(debezium.database, defaults.debezium.database, "")));
    }

    private static <T> T first(@Nullable T own, @Nullable T inherited, T otherwise) {
        return own != null ? own : inherited != null ? inherited : otherwise;
    }

    private static boolean isKafkaKeyOfASubscription(ConfigurationPropertyName name) {
        return name.getNumberOfElements() > 3
                && name.getElement(3, ConfigurationPropertyName.Form.UNIFORM).equals("kafka");
    }

    private static Binder only(Environment environment, Predicate<ConfigurationPropertyName> names) {
        return new Binder(
                StreamSupport.stream(
                                ConfigurationPropertySources.get(environment).spliterator(), false)
                        .map(source -> source.filter(names))
                        .toList(),
                new PropertySourcesPlaceholdersResolver(environment));
    }

    private static BindHandler strict() {
        return new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter());
    }

    /**
     * Settings of the debezium format.
     *
     * @param schemas Whether keys and values are wrapped in schema and payload. By default false.
     * @param decimals As Debezium's decimal.handling.mode. By default precise.
     * @param truncates Whether a RESET is sent, as a truncate event. By default true.
     * @param name As Debezium's topic.prefix: the name in source, and the start of the schemas' names. By default rowcast.
     * @param database The db in source. By default empty.
     */
    public record Debezium(
            @Nullable Boolean schemas,
            TopicOptions.@Nullable Decimals decimals,
            @Nullable Boolean truncates,
            @Nullable String name,
            @Nullable String database) {}

    record Configured(@Nullable TopicProperties kafka) {}
}
