package io.rowcast.spring.autoconfigure;

import io.rowcast.spring.internal.setup.SetupException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.Environment;

/** The names under {@code rowcast}. Boot's own check cannot serve, since several records share that prefix and some are optional. */
final class KnownProperties {

    private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("rowcast");

    private final List<ConfigurationPropertyName> names = new ArrayList<>();

    /** All below these is known. The first two are checked where they are read. */
    private final List<ConfigurationPropertyName> open =
            new ArrayList<>(List.of(ROOT.append("subscriptions"), ROOT.append("kafka")));

    KnownProperties() {
        Stream.of(
                        ClusterProperties.class,
                        DeliveryProperties.class,
                        HttpProperties.class,
                        KafkaSourceProperties.class,
                        OperationsProperties.class,
                        ReadProperties.class,
                        RowcastProperties.class,
                        SecurityProperties.class,
                        StoreProperties.class)
                .forEach(type -> add(
                        ConfigurationPropertyName.of(type.getAnnotation(ConfigurationProperties.class)
                                .value()),
                        type));
        names.addAll(open);
    }

    /** Leaves out the environment's variables and the system's properties, which others set too. */
    void requireAllKnown(Environment environment) {
        Set<String> unknown = new TreeSet<>();
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source instanceof IterableConfigurationPropertySource listed
                    && new UnboundElementsSourceFilter().apply(source)) {
                listed.stream()
                        .filter(name -> ROOT.isAncestorOf(name) && !has(name))
                        .forEach(name -> unknown.add(name.toString()));
            }
        }
        if (!unknown.isEmpty()) {
            throw new SetupException(
                    "Rowcast has no property " + String.join(", ", unknown) + ".",
                    "Correct the name or its indentation, or remove it.");
        }
    }

    boolean has(ConfigurationPropertyName name) {
        return names.contains(name) || open.stream().anyMatch(parent -> parent.isAncestorOf(name));
    }

    private void add(ConfigurationPropertyName name, Class<?> type) {
        names.add(name);
        if (type.isRecord()) {
            for (RecordComponent part : type.getRecordComponents()) {
                add(name.append(DataObjectPropertyName.toDashedForm(part.getName())), part.getType());
            }
        } else if (Map.class.isAssignableFrom(type) || Collection.class.isAssignableFrom(type)) {
            open.add(name);
        }
    }
}
