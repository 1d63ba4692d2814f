package io.rowcast.manual.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.rowcast.manual.Block;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.context.properties.ConfigurationPropertiesBean;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.io.ByteArrayResource;

/** Every YAML block binds, and the queries in them run. */
interface YamlExamples {

    /** The shop runs with these, and its start refuses what is wrong in them. */
    Pattern QUERIES = Pattern.compile("rowcast\\.(views|subscriptions|http\\.queries)\\..*");

    /** The settings under {@link #QUERIES} of all blocks together. */
    static Map<String, Object> queries() {
        Map<String, Object> all = new HashMap<>();
        Block.examples("yaml")
                .forEach(block -> settings(block).forEach((key, value) -> {
                    if (QUERIES.matcher(key).matches()) {
                        assertThat(all.computeIfAbsent(key, absent -> value))
                                .as("%s in %s", key, block)
                                .isEqualTo(value);
                    }
                }));
        return all;
    }

    @TestFactory
    default Stream<DynamicTest> everyPropertyBinds(@Autowired ApplicationContext shop) {
        return Block.examples("yaml")
                .map(block -> dynamicTest(block.toString(), () -> {
                    assertThat(settings(block)).isNotEmpty();
                    assertThat(unbound(settings(block), shop)).isEmpty();
                }));
    }

    @Test
    default void aMisspeltPropertyOrValueIsFound(@Autowired ApplicationContext shop) {
        assertThat(unbound(Map.of("rowcast.source.tabels", "orders"), shop)).containsExactly("rowcast.source.tabels");
        assertThatThrownBy(() -> unbound(Map.of("rowcast.source.setup", "check"), shop))
                .hasMessageContaining("rowcast.source.setup");
    }

    /** Of a Helm chart's values, the application's settings are those under {@code config}. */
    private static Map<String, Object> settings(Block block) {
        Map<String, Object> settings = new LinkedHashMap<>();
        String prefix = block.text().contains("\nconfig:\n") ? "config." : "";
        try {
            ByteArrayResource yaml = new ByteArrayResource(block.text().getBytes(StandardCharsets.UTF_8));
            var source = (EnumerablePropertySource<?>)
                    new YamlPropertySourceLoader().load(block.page(), yaml).get(0);
            Stream.of(source.getPropertyNames())
                    .filter(key -> key.startsWith(prefix))
                    .forEach(key -> settings.put(key.substring(prefix.length()), source.getProperty(key)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return settings;
    }

    /** The keys that none of the application's classes of properties takes. */
    private static List<String> unbound(Map<String, Object> settings, ApplicationContext shop) {
        Set<ConfigurationPropertyName> bound = new HashSet<>();
        BindHandler noting = new BindHandler() {
            @Override
            public Object onSuccess(
                    ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
                bound.add(name);
                return result;
            }
        };
        Binder binder = new Binder(new MapConfigurationPropertySource(settings));
        for (ConfigurationPropertiesBean bean :
                ConfigurationPropertiesBean.getAll(shop).values()) {
            binder.bind(
                    bean.getAnnotation().prefix(),
                    Bindable.of(bean.getInstance().getClass()),
                    noting);
        }
        return settings.keySet().stream()
                .filter(key -> !QUERIES.matcher(key).matches())
                .filter(key -> !bound.contains(ConfigurationPropertyName.adapt(key, '.')))
                .toList();
    }
}
