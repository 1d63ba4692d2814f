package io.rowcast.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.jayway.jsonpath.JsonPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.util.unit.DataSize;

class RowcastPropertiesTest {

    private static final Path METADATA = Path.of("target/classes/META-INF/spring-configuration-metadata.json");

    @Test
    void everyPropertyIsDescribedToTheIdeAndInTheManual() throws IOException {
        List<Map<String, Object>> properties = JsonPath.read(Files.readString(METADATA), "$.properties");
        List<String> manual = Files.readAllLines(Path.of("../docs/configuration.md"));

        assertThat(properties).extracting("name").contains("rowcast.enabled", "rowcast.source.setup");
        assertThat(properties).allSatisfy(property -> {
            assertThat(property).containsKey("description");
            ConfigurationPropertyName name = ConfigurationPropertyName.of((String) property.get("name"));
            if (name.toString().startsWith("rowcast.")) {
                assertThat(name).matches(new KnownProperties()::has);
            }
            Object fallback = property.get("defaultValue");
            String row = "| `" + property.get("name") + "` | " + (fallback == null ? "" : "`" + fallback + "`");
            assertThat(manual).anyMatch(line -> line.startsWith(row));
        });
    }

    @Test
    void unknownNamesFailTheStart() {
        ApplicationContextRunner runner = new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(RowcastAutoConfiguration.class))
                .withSystemProperties("rowcast.seed=1")
                .withPropertyValues(
                        "rowcast.source.setpu=verify",
                        "rowcast.orders.sql=select 1",
                        "rowcast.store.shards.count=2",
                        "rowcast.source.lockTimeout=1s",
                        "rowcast.source.tables[0]=orders",
                        "rowcast.source.kafka.options.[a.b]=c",
                        "rowcast.http.queries.open.sql=select 1",
                        "rowcast.delivery=");
        runner.run(context -> assertThat(context)
                .getFailure()
                .rootCause()
                .hasMessageStartingWith("Rowcast has no property rowcast.orders.sql, rowcast.source.setpu,"
                        + " rowcast.store.shards.count. Correct"));
    }

    @ParameterizedTest
    @CsvSource({"'', 256MB, 1191", "'', 512MB, 2383", "'', 1TB, 8000", "50000, 256MB, 50000"})
    void subscriptionsFitTheHeapUnlessTheirLimitIsSet(String limit, String heap, int admitted) {
        HttpProperties http = new Binder(
                        new MapConfigurationPropertySource(Map.of("rowcast.http.max-subscriptions", limit)))
                .bindOrCreate("rowcast.http", HttpProperties.class);

        assertThat(http.maxSubscriptionsIn(DataSize.parse(heap).toBytes())).isEqualTo(admitted);
    }

    @ParameterizedTest
    @CsvSource({
        "source.name, My-Shop, lower-case letters",
        "source.lock-timeout, 0s, between 1ms and 1d",
        "source.setup-timeout, 2d, between 1ms and 1d",
        "shutdown-timeout, -1s, between 1ms and 1d",
        "groups.max-per-query, 0, rowcast.groups.max-per-query must be positive",
        "groups.max-total-size, 0B, rowcast.groups.max-total-size must be positive",
        "source.type, polling, polling",
        "source.setup, never, never"
    })
    void badValueIsRefused(String property, String value, String reason) {
        Binder binder = new Binder(new MapConfigurationPropertySource(Map.of("rowcast." + property, value)));

        assertThatThrownBy(() -> binder.bind("rowcast", RowcastProperties.class))
                .satisfies(failure -> assertThat(NestedExceptionUtils.getMostSpecificCause(failure))
                        .hasMessageContaining(reason));
    }
}
