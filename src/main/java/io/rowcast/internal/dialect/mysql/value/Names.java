package io.rowcast.internal.dialect.mysql.value;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.common.PlainLexer;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Names are stored in lower case, since a column's may be written in any. A server may tell tables apart by case, so those
 * are written as they were declared, and stored so if two differ only in it.
 *
 * @param spellings of databases and tables, by their stored names
 */
public record Names(Map<String, String> spellings) {

    public static final Names NONE = new Names(Map.of());

    private static final String SETTING = "name ";

    public Names {
        spellings = Map.copyOf(spellings);
    }

    /** For databases and tables that are spelled so. */
    public static Names declared(Set<String> names) {
        Map<String, Long> counts = names.stream().collect(Collectors.groupingBy(Names::lower, Collectors.counting()));
        Map<String, String> spellings = new HashMap<>();
        for (String name : names) {
            if (!name.equals(lower(name))) {
                spellings.put(counts.getOrDefault(lower(name), 0L) > 1 ? name : lower(name), name);
            }
        }
        return new Names(spellings);
    }

    public static Names of(DatabaseSchema schema) {
        Map<String, String> spellings = new HashMap<>();
        schema.settings().forEach((setting, spelling) -> {
            if (setting.startsWith(SETTING)) {
                spellings.put(setting.substring(SETTING.length()), spelling);
            }
        });
        return new Names(spellings);
    }

    /** For {@link DatabaseSchema#settings}. */
    public Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>();
        spellings.forEach((stored, spelling) -> settings.put(SETTING + stored, spelling));
        return settings;
    }

    public static String unquoted(String written) {
        if (written.length() < 2 || (written.charAt(0) != '`' && written.charAt(0) != '"')) {
            return written;
        }
        return PlainLexer.unquoted(written);
    }

    /** Letter by letter, as the server does. */
    public static String lower(String name) {
        int[] letters = name.codePoints().map(Character::toLowerCase).toArray();
        return new String(letters, 0, letters.length);
    }

    /** The stored form of a name without quotes. */
    public String stored(String name) {
        return spellings.containsKey(name) ? name : lower(name);
    }

    public String spelled(String stored) {
        return spellings.getOrDefault(stored, stored);
    }

    public String quoted(String stored) {
        return "`" + spelled(stored).replace("`", "``") + "`";
    }
}
