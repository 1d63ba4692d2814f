package io.rowcast.internal.dialect.postgres.function;

import static io.rowcast.internal.type.SqlType.BOOLEAN;
import static io.rowcast.internal.type.SqlType.JSONB;
import static io.rowcast.internal.type.SqlType.TEXT;

import io.rowcast.internal.dialect.postgres.value.JsonScanner;
import io.rowcast.internal.dialect.postgres.value.Jsonb;
import io.rowcast.internal.type.Sizes;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether a jsonb value contains another, or has a key. */
final class JsonbContainment {

    private JsonbContainment() {}

    static void addTo(FunctionTable table) {
        table.values(
                "@>",
                List.of(JSONB, JSONB),
                BOOLEAN,
                both -> documentContains(both[0], both[1]),
                JsonbContainment::pairs);
        table.values(
                "<@",
                List.of(JSONB, JSONB),
                BOOLEAN,
                both -> documentContains(both[1], both[0]),
                JsonbContainment::pairs);
        List<SqlType> withKeys = List.of(JSONB, SqlType.arrayOf(TEXT));
        for (String name : List.of("?", "jsonb_exists")) {
            table.values(name, List.of(JSONB, TEXT), BOOLEAN, both -> has((String) both[0], (String) both[1]));
        }
        for (String name : List.of("?|", "jsonb_exists_any")) {
            table.values(
                    name,
                    withKeys,
                    BOOLEAN,
                    both -> keys(both[1]).anyMatch(key -> has((String) both[0], key)),
                    JsonbContainment::searches);
        }
        for (String name : List.of("?&", "jsonb_exists_all")) {
            table.values(
                    name,
                    withKeys,
                    BOOLEAN,
                    both -> keys(both[1]).allMatch(key -> has((String) both[0], key)),
                    JsonbContainment::searches);
        }
    }

    /** Each element of one array may be tried against each of another. */
    private static long pairs(@Nullable Object[] both) {
        return elementsAtMost(both[0]) * elementsAtMost(both[1]);
    }

    private static long elementsAtMost(@Nullable Object json) {
        String text = String.valueOf(json);
        return text.indexOf('[') < 0
                ? 0
                : text.chars().filter(unit -> unit == ',').count();
    }

    private static long searches(@Nullable Object[] both) {
        return Sizes.of(both[0]) * ArrayFunctions.count(both[1]);
    }

    private static Stream<String> keys(Object array) {
        return ((SqlArray) array).flatten().stream().filter(Objects::nonNull).map(String.class::cast);
    }

    /** Whether the text is a key of the object, an element of the array, or the string itself. */
    private static boolean has(String json, String key) {
        if (json.startsWith("{")) {
            return !JsonFunctions.members(json, key).isEmpty();
        }
        return (json.startsWith("[") ? JsonFunctions.elements(json) : List.of(json))
                .stream()
                        .anyMatch(value -> value.startsWith("\"")
                                && new JsonScanner(value).readString().equals(key));
    }

    private static boolean documentContains(Object outerText, Object innerText) {
        Object outer = Jsonb.tree((String) outerText);
        Object inner = Jsonb.tree((String) innerText);
        // Only at the top does an array contain a bare scalar.
        if (outer instanceof List<?> elements && !isContainer(inner)) {
            return elements.contains(inner);
        }
        return contains(outer, inner);
    }

    private static boolean contains(@Nullable Object outer, Object inner) {
        if (inner instanceof Map<?, ?> wanted) {
            return outer instanceof Map<?, ?> members && containsMembers(members, wanted);
        }
        if (inner instanceof List<?> wanted) {
            return outer instanceof List<?> elements && containsElements(elements, wanted);
        }
        return inner.equals(outer);
    }

    private static boolean containsMembers(Map<?, ?> members, Map<?, ?> wanted) {
        for (Map.Entry<?, ?> member : wanted.entrySet()) {
            if (!contains(members.get(member.getKey()), member.getValue())) {
                return false;
            }
        }
        return true;
    }

    private static boolean containsElements(List<?> elements, List<?> wanted) {
        for (Object each : wanted) {
            int at = 0;
            while (at < elements.size() && !contains(elements.get(at), each)) {
                at++;
            }
            if (at == elements.size()) {
                return false;
            }
        }
        return true;
    }

    private static boolean isContainer(Object node) {
        return node instanceof Map || node instanceof List;
    }
}
