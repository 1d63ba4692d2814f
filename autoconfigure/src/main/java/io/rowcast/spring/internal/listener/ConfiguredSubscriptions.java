package io.rowcast.spring.internal.listener;

import io.rowcast.Change;
import io.rowcast.spring.Subscribe;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.env.Environment;

/** Reads the subscriptions that the configuration declares, as the annotations that they stand for. */
final class ConfiguredSubscriptions {

    static final String PREFIX = "rowcast.subscriptions";

    private ConfiguredSubscriptions() {}

    /** A key that means nothing is an error, since the subscription would silently do something else. */
    static List<Declaration> read(Environment environment) {
        BindHandler strict = new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter());
        return Binder.get(environment)
                .bind(PREFIX, Bindable.mapOf(String.class, Entry.class), strict)
                .orElseGet(Map::of)
                .entrySet()
                .stream()
                .map(entry ->
                        Declaration.configured(entry.getKey(), entry.getValue().annotation()))
                .toList();
    }

    /** @param unquotedOn YAML reads the key {@code on} as the boolean, unless it is quoted */
    record Entry(
            @DefaultValue("") String sql,
            @DefaultValue("") String jpql,
            @DefaultValue List<String> binds,
            @Nullable List<Change.Kind> on,
            @Name("true") @Nullable List<Change.Kind> unquotedOn,
            boolean snapshot,
            boolean allowReread,
            @DefaultValue("") String retention,
            @DefaultValue("") String closeAfter,
            @DefaultValue List<String> formerIds,
            @DefaultValue("cluster") Subscribe.Scope scope,
            @DefaultValue("") String topic,
            @DefaultValue Map<String, String> kafka) {

        Subscribe annotation() {
            Map<String, Object> attributes = new HashMap<>(Map.of(
                    "sql", sql,
                    "jpql", jpql,
                    "binds", binds.toArray(String[]::new),
                    "snapshot", snapshot,
                    "allowReread", allowReread,
                    "retention", retention,
                    "closeAfter", closeAfter,
                    "formerIds", formerIds.toArray(String[]::new),
                    "scope", scope,
                    "topic", topic));
            List<Change.Kind> kinds = on == null ? unquotedOn : on;
            if (kinds != null) {
                attributes.put("on", kinds.toArray(Change.Kind[]::new));
            }
            return MergedAnnotation.of(Subscribe.class, attributes).synthesize();
        }
    }
}
