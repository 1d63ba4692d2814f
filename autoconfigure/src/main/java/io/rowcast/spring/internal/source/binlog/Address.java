package io.rowcast.spring.internal.source.binlog;

import io.rowcast.spring.internal.setup.SetupException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where the server is and how to log in, for a client that takes no JDBC URL.
 *
 * @param settings of the URL and the driver's properties, by their names in lower case
 */
public record Address(String host, int port, Map<String, String> settings) {

    private static final Pattern URL = Pattern.compile(
            "jdbc:(?:mysql|mariadb)://(\\[[\\p{XDigit}:.]+]|[\\w.-]*)(?::(\\d{1,5}))?(?:/[^?]*)?(?:\\?(.*))?");

    private static final int DEFAULT_PORT = 3306;

    static Address of(String url, Properties properties) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw new SetupException(
                    "Rowcast reads the binary log of one server, and spring.datasource.url does not name just one.",
                    "Write it as jdbc:mysql://host:port/database or jdbc:mariadb://host:port/database.");
        }
        Map<String, String> settings = new HashMap<>();
        for (String pair : Objects.requireNonNullElse(parts.group(3), "").split("&", -1)) {
            String[] sides = pair.split("=", 2);
            String value = sides.length < 2 ? "" : sides[1];
            // Only Connector/J takes a URL to be encoded.
            settings.put(
                    sides[0].toLowerCase(Locale.ROOT),
                    url.startsWith("jdbc:mysql:") ? URLDecoder.decode(value, StandardCharsets.UTF_8) : value);
        }
        properties
                .stringPropertyNames()
                .forEach(name -> settings.put(name.toLowerCase(Locale.ROOT), properties.getProperty(name)));
        // MariaDB's driver takes this for its strictest mode.
        if (url.startsWith("jdbc:mariadb:")
                && settings.containsKey("usessl")
                && !settings.get("usessl").equalsIgnoreCase("false")) {
            settings.putIfAbsent(
                    "sslmode", "true".equals(settings.get("trustservercertificate")) ? "trust" : "verify-full");
        }
        String host = parts.group(1).isEmpty() ? "localhost" : parts.group(1);
        return new Address(host, parts.group(2) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(2)), settings);
    }

    public String setting(String name) {
        return settings.getOrDefault(name.toLowerCase(Locale.ROOT), "");
    }

    /** At least as strict as the application's own connections. */
    public Tls tls() {
        return switch (setting("sslMode").toLowerCase(Locale.ROOT).replace('-', '_')) {
            case "" -> olderTls();
            case "disabled", "disable", "false", "0" -> Tls.NONE;
            case "preferred" -> Tls.IF_OFFERED;
            case "required", "trust" -> Tls.REQUIRED;
            case "verify_ca" -> Tls.VERIFY_ISSUER;
            default -> Tls.VERIFY_HOST;
        };
    }

    private Tls olderTls() {
        if (setting("useSSL").equalsIgnoreCase("false")) {
            return Tls.NONE;
        }
        if (setting("verifyServerCertificate").equalsIgnoreCase("true")) {
            return Tls.VERIFY_ISSUER;
        }
        return setting("useSSL").equalsIgnoreCase("true")
                        || setting("requireSSL").equalsIgnoreCase("true")
                ? Tls.REQUIRED
                : Tls.IF_OFFERED;
    }

    /** The settings may hold a password. */
    @Override
    public String toString() {
        return host + ":" + port;
    }

    /** What is asked of a connection's encryption. */
    public enum Tls {
        NONE,
        IF_OFFERED,
        REQUIRED,
        VERIFY_ISSUER,
        VERIFY_HOST
    }
}
