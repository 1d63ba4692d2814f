package io.rowcast.server;

import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.ConfigurationPropertyState;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Refuses a configuration under which the server would start and never deliver anything. */
final class RequiredSettings {

    private static final ConfigurationPropertyName SUBSCRIPTIONS =
            ConfigurationPropertyName.of("rowcast.subscriptions");

    private static final List<Driver> DRIVERS = List.of(
            new Driver("jdbc:mysql:", "com.mysql.cj.jdbc.Driver", "com.mysql:mysql-connector-j", "GPL"),
            new Driver("jdbc:mariadb:", "org.mariadb.jdbc.Driver", "org.mariadb.jdbc:mariadb-java-client", "LGPL"));
    private static final Log LOG = LogFactory.getLog(RequiredSettings.class);

    private RequiredSettings() {}

    static void check(Environment environment) {
        Binder binder = Binder.get(environment);
        if (binder.bind("spring.datasource.url", String.class).orElse("").isBlank()) {
            throw new FailureAnalyzedException(
                    "The Rowcast server has no database to watch.",
                    "Set spring.datasource.url, such as jdbc:postgresql://localhost/shop, with its username and"
                            + " password, in an application.yml in the working directory or as SPRING_DATASOURCE_URL.");
        }
        requireDriver(binder, "spring.datasource.url");
        requireDriver(binder, "rowcast.store.url");
        if (!binder.bind("rowcast.enabled", Boolean.class).orElse(true)) {
            throw new FailureAnalyzedException(
                    "rowcast.enabled is false, which leaves the Rowcast server nothing to do.", "Remove that setting.");
        }
        List<String> tables = binder.bind("rowcast.source.tables", Bindable.listOf(String.class))
                .orElse(List.of());
        if (tables.isEmpty() && !declaresSubscriptions(environment)) {
            throw new FailureAnalyzedException(
                    "The Rowcast server has no table to watch.",
                    "List the tables that queries may read in rowcast.source.tables, such as [orders], or declare a"
                            + " subscription under rowcast.subscriptions.");
        }
        binder.bind(SUBSCRIPTIONS, Bindable.mapOf(String.class, Destination.class))
                .orElseGet(Map::of)
                .forEach(RequiredSettings::warnIfUnheard);
    }

    private static void requireDriver(Binder binder, String property) {
        String url = binder.bind(property, String.class).orElse("");
        for (Driver driver : DRIVERS) {
            if (url.startsWith(driver.prefix())
                    && !ClassUtils.isPresent(driver.className(), RequiredSettings.class.getClassLoader())) {
                throw new FailureAnalyzedException(
                        property + " begins with " + driver.prefix() + ", whose driver is under the " + driver.licence()
                                + " and so is not part of the Rowcast server.",
                        "Put the jar of " + driver.artifact() + " in a folder, and name that in the environment"
                                + " variable LOADER_PATH. In the image, that folder is /opt/rowcast/lib.");
            }
        }
    }

    private record Driver(String prefix, String className, String artifact, String licence) {}

    private static void warnIfUnheard(String id, Destination destination) {
        if (destination.topic() == null || destination.topic().isBlank()) {
            LOG.warn("Subscription '" + id + "' has no topic, so its changes reach nobody. Set rowcast.subscriptions."
                    + id + ".topic, or name the query under rowcast.http.queries for clients");
        }
    }

    /** @param sql makes the binder see an entry that has no topic */
    record Destination(@Nullable String sql, @Nullable String topic) {}

    private static boolean declaresSubscriptions(Environment environment) {
        return StreamSupport.stream(
                        ConfigurationPropertySources.get(environment).spliterator(), false)
                .anyMatch(source -> source.containsDescendantOf(SUBSCRIPTIONS) == ConfigurationPropertyState.PRESENT);
    }
}
