package io.rowcast.spring.internal.setup;

import java.util.Properties;
import java.util.function.Supplier;

/**
 * How the application's pool reaches its database.
 *
 * @param url as the driver reports it
 * @param configuredUrl as the pool was given it, with settings that a driver may leave out; the other if that is unknown
 * @param properties for the driver, made anew for each connection, because a password may be rotated
 */
public record Login(String url, String configuredUrl, Supplier<Properties> properties, Admission admission) {

    public Login(String url, String configuredUrl, Supplier<Properties> properties) {
        this(url, configuredUrl, properties, Admission.OPEN);
    }

    /** The URL may hold a password. */
    @Override
    public String toString() {
        return "Login";
    }
}
