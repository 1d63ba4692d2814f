package io.rowcast.spring.internal.source.debezium;

import java.util.stream.Collectors;

/** Names for Debezium's lists of patterns. */
public final class NamePatterns {

    private NamePatterns() {}

    /** Escapes by code point, because Debezium splits a list at commas and trims each pattern. */
    public static String exactly(String name) {
        return name.codePoints()
                .mapToObj(
                        c -> c == '_' || Character.isLetterOrDigit(c) ? Character.toString(c) : "\\x{%x}".formatted(c))
                .collect(Collectors.joining());
    }
}
