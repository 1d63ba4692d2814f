package io.rowcast.internal.dialect.h2.value;

import io.rowcast.internal.dialect.common.PlainLexer;
import io.rowcast.internal.type.Collation;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The settings that change what a query means, under H2's names. One that is absent has its default. */
public record H2Settings(Map<String, String> values) {

    public static final String PRODUCT = "H2";

    public static final H2Settings DEFAULT = new H2Settings(Map.of());

    public static final Set<String> NAMES = Set.of(
            "MODE",
            "COLLATION",
            "DEFAULT_NULL_ORDERING",
            "DATABASE_TO_UPPER",
            "DATABASE_TO_LOWER",
            "CASE_INSENSITIVE_IDENTIFIERS");

    /** Each of the others changes much: Oracle's takes the empty text for NULL, for one. */
    private static final List<String> REPRODUCED_MODES =
            List.of("REGULAR", "STRICT", "LEGACY", "PostgreSQL", "MySQL", "MariaDB");

    /** The stored form of a bare name. */
    String fold(String name) {
        if (is("DATABASE_TO_LOWER", "TRUE")) {
            return name.toLowerCase(Locale.ROOT);
        }
        return foldsNames() ? name.toUpperCase(Locale.ROOT) : name;
    }

    public boolean foldsNames() {
        return is("DATABASE_TO_LOWER", "TRUE") || !is("DATABASE_TO_UPPER", "FALSE");
    }

    public boolean namesIgnoreCase() {
        return is("CASE_INSENSITIVE_IDENTIFIERS", "TRUE");
    }

    public boolean nullsFirst(boolean descending) {
        String ordering = "DEFAULT_NULL_ORDERING";
        if (is(ordering, "FIRST") || is(ordering, "LAST")) {
            return is(ordering, "FIRST");
        }
        return is(ordering, "HIGH") == descending;
    }

    /** Without one, texts compare by their UTF-16 units. */
    public Collation collation() {
        String name = values.getOrDefault("COLLATION", "OFF");
        return new Collation(name, name.equalsIgnoreCase("OFF"), false, Collation.CaseRules.FULL_UNICODE);
    }

    public boolean imitatesPostgres() {
        return is("MODE", "PostgreSQL");
    }

    public boolean imitatesMySql() {
        return is("MODE", "MySQL") || is("MODE", "MariaDB");
    }

    /** Whether a {@code char(n)} is stored with its padding. */
    public boolean pads() {
        return !imitatesPostgres() && !imitatesMySql();
    }

    /** Whether {@code greatest} and {@code least} pass over NULLs. */
    public boolean extremesSkipNulls() {
        return imitatesPostgres() || is("MODE", "LEGACY");
    }

    /** Why the engine can follow no query itself; null if it can. */
    @Nullable
    public String obstacle() {
        String mode = values.getOrDefault("MODE", "REGULAR");
        if (REPRODUCED_MODES.stream().noneMatch(mode::equalsIgnoreCase)) {
            return "the database has MODE=" + mode + ", and the engine reproduces only " + REPRODUCED_MODES;
        }
        return namesIgnoreCase()
                ? "the database has CASE_INSENSITIVE_IDENTIFIERS, which the engine does not reproduce"
                : null;
    }

    private boolean is(String name, String value) {
        return value.equalsIgnoreCase(values.get(name));
    }

    /** The stored form of a name as written in SQL, bare or quoted. */
    public String storedName(String written) {
        char first = written.isEmpty() ? ' ' : written.charAt(0);
        String name = first == '"' || first == '`' ? PlainLexer.unquoted(written) : written;
        // Backticks allow any characters, but do not keep their case.
        return first == '"' ? name : fold(name);
    }
}
