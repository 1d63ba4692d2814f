package io.rowcast.spring.internal.setup;

import java.util.Properties;
import java.util.function.Supplier;

/**
 * How the application's pool reaches its database.
 *
 * @param properties for the driver, made anew for each connection, because a password may be rotated
 */
public record Login(String url, Supplier<Properties> properties) {

    /** The URL may hold a password. */
    @Override
    public String toString() {
        return "Login";
    }
}
