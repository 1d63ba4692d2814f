package io.rowcast.internal.dialect.mysql.value;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.error.ErrorCode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What differs between servers and between their sessions.
 *
 * @param modes those of {@code sql_mode}, in upper case
 * @param divisionDigits {@code div_precision_increment}
 * @param roundsQuotients whether {@code /} keeps no digits beyond those that it shows
 */
public record Server(boolean mariaDb, Set<String> modes, int divisionDigits, boolean roundsQuotients) {

    private static final String PRODUCT = "product";
    private static final String MODES = "sql_mode";
    private static final String DIGITS = "div_precision_increment";
    private static final String ROUNDS = "rounds quotients";

    /** They change how a query is read, or what a cell holds, in ways that are not reproduced. */
    private static final List<String> REFUSED_MODES = List.of(
            "NO_BACKSLASH_ESCAPES", "HIGH_NOT_PRECEDENCE", "PAD_CHAR_TO_FULL_LENGTH", "EMPTY_STRING_IS_NULL", "ORACLE");

    public Server {
        modes = Set.copyOf(modes);
    }

    /** Refuses a mode that is not supported. */
    public static Server of(boolean mariaDb, String sqlMode, int divisionDigits, boolean roundsQuotients) {
        Set<String> modes = Arrays.stream(sqlMode.split(",", -1))
                .filter(mode -> !mode.isEmpty())
                .collect(Collectors.toSet());
        for (String mode : REFUSED_MODES) {
            if (modes.contains(mode)) {
                throw ErrorCode.UNSUPPORTED_DATABASE.exception(
                        "the sql_mode " + mode + " is not supported. Leave it out for Rowcast's connections");
            }
        }
        return new Server(mariaDb, modes, divisionDigits, roundsQuotients);
    }

    public static Server of(DatabaseSchema schema) {
        Map<String, String> settings = schema.settings();
        return of(
                "MariaDB".equals(settings.get(PRODUCT)),
                settings.getOrDefault(MODES, ""),
                Integer.parseInt(settings.getOrDefault(DIGITS, "4")),
                Boolean.parseBoolean(settings.get(ROUNDS)));
    }

    /** For {@link DatabaseSchema#settings}. */
    public Map<String, String> settings() {
        return Map.of(
                PRODUCT,
                product(),
                MODES,
                sqlMode(),
                DIGITS,
                Integer.toString(divisionDigits),
                ROUNDS,
                Boolean.toString(roundsQuotients));
    }

    public String product() {
        return mariaDb ? "MariaDB" : "MySQL";
    }

    public String sqlMode() {
        return String.join(",", new TreeSet<>(modes));
    }

    public boolean has(String mode) {
        return modes.contains(mode);
    }
}
