package io.rowcast.spring.autoconfigure;

import io.rowcast.spring.internal.store.database.StoreSettings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Where durable subscriptions are kept.
 *
 * @param url JDBC URL of a PostgreSQL, H2 or SQLite database. By default the application's database.
 * @param username User of the database at the URL.
 * @param password Password of that user.
 * @param schema Schema of the store's tables: up to 63 lower-case letters, digits and underscores.
 * @param shards Number of shards, from 1 to 1024. It is fixed when the store is created.
 * @param connections Most connections to the store, at least 3. They are outside the application's pool.
 * @param timeout Longest time that one statement takes, or the wait for a connection.
 */
@ConfigurationProperties("rowcast.store")
record StoreProperties(
        @Nullable String url,
        @Nullable String username,
        @Nullable String password,
        @DefaultValue("rowcast_store") String schema,
        @DefaultValue("16") int shards,
        @DefaultValue("6") int connections,
        @DefaultValue("30s") Duration timeout) {

    StoreProperties {
        if (url != null && url.isBlank()) {
            url = null;
        }
        if (url != null && !url.matches("(?s)jdbc:(postgresql|mysql|mariadb|h2|sqlite):.*")) {
            throw new IllegalArgumentException(
                    "rowcast.store.url must start with jdbc:postgresql:, jdbc:mysql:, jdbc:mariadb:, jdbc:h2: or jdbc:sqlite:");
        }
        if (url == null && (username != null || password != null)) {
            throw new IllegalArgumentException(
                    "rowcast.store.username and rowcast.store.password apply only together with rowcast.store.url");
        }
        if (!schema.matches("[a-z_][a-z0-9_]{0,62}")) {
            throw new IllegalArgumentException("rowcast.store.schema must be 1 to 63 lower-case letters, digits and"
                    + " underscores, with no digit first, but is '" + schema + "'");
        }
        if (shards < 1 || shards > 1024) {
            throw new IllegalArgumentException("rowcast.store.shards must be between 1 and 1024, but is " + shards);
        }
        if (connections < 3) {
            throw new IllegalArgumentException("rowcast.store.connections must be at least 3, but is " + connections);
        }
        if (timeout.compareTo(Duration.ofSeconds(1)) < 0 || timeout.compareTo(Duration.ofDays(1)) > 0) {
            throw new IllegalArgumentException("rowcast.store.timeout must be between 1s and 1d, but is " + timeout);
        }
    }

    StoreSettings settings() {
        return new StoreSettings(url, username, password, schema, shards, connections, timeout);
    }

    /** Leaves out the URL and the password. */
    @Override
    public String toString() {
        return "StoreProperties[schema=" + schema + "]";
    }
}
