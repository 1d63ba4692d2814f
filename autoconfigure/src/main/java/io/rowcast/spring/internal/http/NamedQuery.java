package io.rowcast.spring.internal.http;

import io.rowcast.spring.internal.definition.Eviction;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of {@code rowcast.http.queries}. */
public record NamedQuery(String sql, Eviction eviction) {
    private static final String PREFIX = "rowcast.http.queries.";

    /**
     * Gathers the queries, in the order of their names. A key is a name, alone or followed by {@code .sql}, {@code
     * .retention} or {@code .close-after}.
     */
    public static Map<String, NamedQuery> read(Map<String, String> properties) {
        Map<String, String> texts = new HashMap<>();
        Map<String, Duration> retentions = new HashMap<>();
        Map<String, Duration> graces = new HashMap<>();
        properties.forEach((key, value) -> {
            int dot = key.lastIndexOf('.');
            String name = dot < 0 ? key : key.substring(0, dot);
            String member = dot < 0 ? "" : key.substring(dot + 1);
            switch (member.replaceAll("[-_]", "").toLowerCase(Locale.ROOT)) {
                case "retention" -> retentions.put(name, Eviction.parse(PREFIX + key, value));
                case "closeafter" -> graces.put(name, Eviction.parse(PREFIX + key, value));
                case "sql" -> putOnce(texts, name, value);
                default -> putOnce(texts, key, value);
            }
        });
        Stream.concat(retentions.keySet().stream(), graces.keySet().stream())
                .filter(name -> !texts.containsKey(name))
                .findAny()
                .ifPresent(name -> {
                    throw new IllegalArgumentException(PREFIX + name + " has options, but no sql");
                });
        Map<String, NamedQuery> queries = new TreeMap<>();
        texts.forEach((name, sql) ->
                queries.put(name, new NamedQuery(sql, new Eviction(retentions.get(name), graces.get(name)))));
        return Collections.unmodifiableMap(queries);
    }

    /** A client may add an option, but not lift one that bounds what the query costs. */
    Eviction evictionWith(Eviction asked) {
        return new Eviction(
                either("retention", eviction.retention(), asked.retention()),
                either("closeAfter", eviction.closeAfter(), asked.closeAfter()));
    }

    private static @Nullable Duration either(String option, @Nullable Duration own, @Nullable Duration asked) {
        if (own != null && asked != null && !own.equals(asked)) {
            throw Problem.invalid("this query's '" + option + "' is set by the server, to " + own);
        }
        return own == null ? asked : own;
    }

    private static void putOnce(Map<String, String> texts, String name, String sql) {
        if (texts.put(name, sql) != null) {
            throw new IllegalArgumentException(PREFIX + name + " is set both as a string and with sql. Keep one");
        }
    }
}
