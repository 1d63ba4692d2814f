package io.rowcast;

import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Somebody on whose behalf a subscription reads: a database role, and the settings that its policies read.
 *
 * @param role as the database stores its name. Null for an application without database roles; such a caller is refused on a
 *     table with row security
 * @param settings by name, such as {@code app.user_id}. Names are kept in lower case, and an empty value counts as unset
 */
public record Caller(@Nullable String role, Map<String, String> settings) {
    private static final int MAX_SETTINGS = 64;
    private static final int MAX_VALUE_LENGTH = 1 << 16;
    /** The database's own settings, such as its role and its search path, have no dot. */
    private static final Pattern SETTING = Pattern.compile("[a-z_][a-z0-9_$]{0,62}(\\.[a-z_][a-z0-9_$]{0,62}){1,7}");

    /**
     * Checks and copies its parts.
     *
     * @throws IllegalArgumentException if the role is blank or {@code none}, or a setting is not a custom one or too large
     */
    public Caller {
        // SET ROLE takes "none" for the connection's own role.
        if (role != null && (role.isBlank() || role.equals("none") || role.indexOf(0) >= 0)) {
            throw new IllegalArgumentException("A caller's role must be the name of a database role");
        }
        if (settings.size() > MAX_SETTINGS) {
            throw new IllegalArgumentException("A caller has at most " + MAX_SETTINGS + " settings");
        }
        Map<String, String> sorted = new TreeMap<>();
        settings.forEach((written, value) -> {
            String name = written.toLowerCase(Locale.ROOT);
            if (!SETTING.matcher(name).matches()) {
                throw new IllegalArgumentException(
                        "A caller's setting needs a name with a dot, such as app.user_id, but has '" + written + "'");
            }
            if (value.length() > MAX_VALUE_LENGTH || value.indexOf(0) >= 0 || sorted.put(name, value) != null) {
                throw new IllegalArgumentException("The setting " + name + " must be given once, as at most "
                        + MAX_VALUE_LENGTH + " characters without a NUL");
            }
        });
        sorted.values().removeIf(String::isEmpty);
        settings = Collections.unmodifiableMap(sorted);
    }

    /** One with a role, and no settings yet. */
    public static Caller of(String role) {
        return of(role, Map.of());
    }

    /** One with a role and these settings. */
    public static Caller of(String role, Map<String, String> settings) {
        return new Caller(Objects.requireNonNull(role, "role"), settings);
    }

    /** The same caller with this setting too. */
    public Caller with(String setting, String value) {
        Map<String, String> more = new TreeMap<>(settings);
        more.put(setting.toLowerCase(Locale.ROOT), value);
        return new Caller(role, more);
    }

    /** Names the role and the settings, and no value. */
    @Override
    public String toString() {
        return "caller " + (role == null ? "without a role" : role) + " with " + settings.keySet();
    }
}
