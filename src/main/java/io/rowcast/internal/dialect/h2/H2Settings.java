package io.rowcast.internal.dialect.h2;

import io.rowcast.internal.type.Collation;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The settings that change what a query means, under H2's names. One that is absent has its default. */
record H2Settings(Map<String, String> values) {

    static final H2Settings DEFAULT = new H2Settings(Map.of());

    static final Set<String> NAMES = Set.of(
            "MODE",
            "COLLATION",
            "DEFAULT_NULL_ORDERING",
            "DATABASE_TO_UPPER",
            "DATABASE_TO_LOWER",
            "CASE_INSENSITIVE_IDENTIFIERS");

    /** STRICT only refuses more. */
    private static final Set<String> REPRODUCED_MODES = Set.of("REGULAR", "STRICT");

    /** The stored form of a bare name. */
    String fold(String name) {
        if (is("DATABASE_TO_LOWER", "TRUE")) {
            return name.toLowerCase(Locale.ROOT);
        }
        return foldsNames() ? name.toUpperCase(Locale.ROOT) : name;
    }

    boolean foldsNames() {
        return is("DATABASE_TO_LOWER", "TRUE") || !is("DATABASE_TO_UPPER", "FALSE");
    }

    boolean namesIgnoreCase() {
        return is("CASE_INSENSITIVE_IDENTIFIERS", "TRUE");
    }

    boolean nullsFirst(boolean descending) {
        String ordering = "DEFAULT_NULL_ORDERING";
        if (is(ordering, "FIRST") || is(ordering, "LAST")) {
            return is(ordering, "FIRST");
        }
        return is(ordering, "HIGH") == descending;
    }

    /** Without one, texts compare by their UTF-16 units. */
    Collation collation() {
        String name = values.getOrDefault("COLLATION", "OFF");
        return new Collation(name, name.equalsIgnoreCase("OFF"), false, Collation.CaseRules.FULL_UNICODE);
    }

    /** Why the engine can follow no query itself; null if it can. */
    @Nullable
    String obstacle() {
        String mode = values.getOrDefault("MODE", "REGULAR");
        if (!REPRODUCED_MODES.contains(mode.toUpperCase(Locale.ROOT))) {
            return "the database has MODE=" + mode + ", and the engine reproduces only H2's regular mode";
        }
        return namesIgnoreCase()
                ? "the database has CASE_INSENSITIVE_IDENTIFIERS, which the engine does not reproduce"
                : null;
    }

    private boolean is(String name, String value) {
        return value.equalsIgnoreCase(values.get(name));
    }
}
