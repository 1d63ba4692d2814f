package io.rowcast.internal.dialect.postgres.value;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The zone names that mean the same to PostgreSQL and to Java. */
public final class ZoneNames {

    // Most names without a slash are also abbreviations, whose meaning is a server setting.
    private static final Map<String, String> REGIONS = ZoneId.getAvailableZoneIds().stream()
            .filter(id -> id.contains("/") && !id.startsWith("SystemV/"))
            .collect(Collectors.toUnmodifiableMap(id -> id.toLowerCase(Locale.ROOT), id -> id));

    private ZoneNames() {}

    /** UTC, or a region such as Europe/Paris, in either case. */
    public static Optional<ZoneId> named(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return switch (lower) {
            case "z", "utc", "gmt", "zulu" -> Optional.of(ZoneOffset.UTC);
            default -> Optional.ofNullable(REGIONS.get(lower)).map(ZoneId::of);
        };
    }
}
