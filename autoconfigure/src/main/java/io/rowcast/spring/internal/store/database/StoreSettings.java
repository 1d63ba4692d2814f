package io.rowcast.spring.internal.store.database;

import java.time.Duration;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Where the store is, and how it is used.
 *
 * @param url null for the application's database
 * @param shards of a store that has yet to be created
 * @param timeout of one statement, and of the wait for a connection
 */
public record StoreSettings(
        @Nullable String url,
        @Nullable String username,
        @Nullable String password,
        String schema,
        int shards,
        int connections,
        Duration timeout) {

    /** The same in PostgreSQL and in H2, which fold unquoted names differently. */
    public String quotedSchema(StoreDatabase database) {
        return database.quote(database.schema(schema));
    }

    public Properties credentials() {
        Properties credentials = new Properties();
        if (username != null) {
            credentials.setProperty("user", username);
        }
        if (password != null) {
            credentials.setProperty("password", password);
        }
        return credentials;
    }

    /** Leaves out the URL and the password. */
    @Override
    public String toString() {
        return "StoreSettings[schema=" + schema + "]";
    }
}
