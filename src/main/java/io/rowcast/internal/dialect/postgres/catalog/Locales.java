package io.rowcast.internal.dialect.postgres.catalog;

import io.rowcast.internal.type.Collation;
import io.rowcast.internal.type.Collation.CaseRules;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Decides what the engine can reproduce of a locale, from its provider and its name. */
public final class Locales {

    /** The collations that every server has, or that are named for a locale that sorts by code point. */
    public static final List<String> WELL_KNOWN =
            List.of("C", "POSIX", "ucs_basic", "C.utf8", "C.UTF-8", "pg_c_utf8", "pg_unicode_fast", "unicode");

    private static final Pattern PLAIN = Pattern.compile("C|POSIX");
    private static final Pattern C_UTF8 = Pattern.compile("C\\.(?i:utf-?8)");
    private static final Pattern LIBC = Pattern.compile("([a-z]{2,3})_[A-Z]{2}(?:\\.(?i:utf-?8))?(?:@\\w+)?");
    private static final Pattern ICU = Pattern.compile("(|root|[a-z]{2,3})(?:[-_@.].*)?");

    /** Languages with a dotless i in the C library. */
    private static final Set<String> LIBC_OWN_CASE = Set.of("tr", "az", "crh", "ku", "tt");

    /** Turkish, Azerbaijani, Lithuanian, Greek and Armenian, by both their codes. */
    private static final Set<String> ICU_OWN_CASE =
            Set.of("tr", "tur", "az", "aze", "lt", "lit", "el", "ell", "hy", "hye");

    private Locales() {}

    /**
     * A collation of a UTF-8 database.
     *
     * @param provider {@code c} for libc, {@code i} for ICU or {@code b} for built in, as in {@code pg_collation}
     * @param order the locale that sorts, which is the only one for ICU and the built-in provider
     * @param letters the locale that changes case under libc
     */
    public static Collation describe(
            String name, String provider, String order, String letters, boolean deterministic) {
        return switch (provider) {
            case "c" -> new Collation(name, deterministic, sortsByCodePoint(order), libcCase(letters));
            case "i" -> new Collation(name, deterministic, false, icuCase(order));
            case "b" ->
                order.equals("PG_UNICODE_FAST")
                        ? new Collation(name, deterministic, true, CaseRules.FULL_UNICODE)
                        : describe(name, "c", order, order, deterministic);
            default -> opaque(name, deterministic);
        };
    }

    /** One whose order and case rules the engine cannot reproduce. */
    public static Collation opaque(String name, boolean deterministic) {
        return new Collation(name, deterministic, false, CaseRules.UNKNOWN);
    }

    /** The collation that {@code initdb} creates under that name. Of any other, not even equality is known. */
    public static Collation predefined(String name) {
        if (name.endsWith("-x-icu") || name.equals("unicode")) {
            return describe(name, "i", name.equals("unicode") ? "und" : name, "", true);
        }
        String locale = switch (name) {
            case "ucs_basic" -> "C";
            case "pg_c_utf8" -> "C.UTF-8";
            case "pg_unicode_fast" -> "PG_UNICODE_FAST";
            default -> name;
        };
        if (WELL_KNOWN.contains(name)) {
            return describe(name, "b", locale, locale, true);
        }
        return LIBC.matcher(name).matches() ? describe(name, "c", name, name, true) : opaque(name, false);
    }

    private static boolean sortsByCodePoint(String locale) {
        return PLAIN.matcher(locale).matches() || C_UTF8.matcher(locale).matches();
    }

    private static CaseRules libcCase(String locale) {
        if (PLAIN.matcher(locale).matches()) {
            return CaseRules.ASCII;
        }
        return C_UTF8.matcher(locale).matches() || hasUsualCase(LIBC.matcher(locale), LIBC_OWN_CASE)
                ? CaseRules.SIMPLE_UNICODE
                : CaseRules.UNKNOWN;
    }

    private static CaseRules icuCase(String locale) {
        return hasUsualCase(ICU.matcher(locale.toLowerCase(Locale.ROOT)), ICU_OWN_CASE)
                ? CaseRules.FULL_UNICODE
                : CaseRules.UNKNOWN;
    }

    private static boolean hasUsualCase(Matcher language, Set<String> exceptions) {
        return language.matches() && !exceptions.contains(language.group(1));
    }
}
