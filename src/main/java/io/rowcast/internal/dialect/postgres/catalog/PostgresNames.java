package io.rowcast.internal.dialect.postgres.catalog;

import io.rowcast.internal.dialect.common.Ascii;
import java.nio.charset.StandardCharsets;

/** How PostgreSQL stores the names that are written in SQL. */
public final class PostgresNames {

    public static final String BUILT_IN_SCHEMA = "pg_catalog";
    public static final String DEFAULT_SCHEMA = "public";

    private static final int MAX_BYTES = 63;

    private PostgresNames() {}

    /** Unquotes a quoted name and lowers the ASCII letters of a bare one, then cuts it to 63 bytes. */
    public static String stored(String written) {
        if (written.length() >= 2 && written.startsWith("\"") && written.endsWith("\"")) {
            return clip(written.substring(1, written.length() - 1).replace("\"\"", "\""), MAX_BYTES);
        }
        return clip(Ascii.lower(written), MAX_BYTES);
    }

    /** A stored name as it can be written in SQL. */
    public static String quoted(String stored) {
        return '"' + stored.replace("\"", "\"\"") + '"';
    }

    /** The name that a constraint gets from its table's name and an ASCII suffix. */
    public static String derived(String table, String suffix) {
        return clip(table, MAX_BYTES - suffix.length()) + suffix;
    }

    private static String clip(String name, int maxBytes) {
        byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
        if (bytes.length <= maxBytes) {
            return name;
        }
        int end = maxBytes;
        while ((bytes[end] & 0xC0) == 0x80) {
            end--;
        }
        return new String(bytes, 0, end, StandardCharsets.UTF_8);
    }
}
