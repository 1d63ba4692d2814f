package io.rowcast.internal.dialect.postgres.function;

import static io.rowcast.internal.type.SqlType.INTEGER;
import static io.rowcast.internal.type.SqlType.JSON;
import static io.rowcast.internal.type.SqlType.JSONB;
import static io.rowcast.internal.type.SqlType.TEXT;

import io.rowcast.internal.dialect.postgres.value.JsonScanner;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Looking into json and jsonb. Both are held as text, and a part of either is a part of that text. */
public final class JsonFunctions {

    private static final SqlType TEXTS = SqlType.arrayOf(TEXT);
    private static final int MAX_PATH_ARGUMENTS = 16;
    private static final Pattern INDEX = Pattern.compile("\\s*+[+-]?(?=\\d)0*+\\d{0,9}");

    private JsonFunctions() {}

    public static void addTo(FunctionTable table) {
        for (SqlType type : List.of(JSON, JSONB)) {
            lookup(table, "->", "->>", List.of(type, TEXT), (json, all) -> members(json, (String) all[1]));
            lookup(table, "->", "->>", List.of(type, INTEGER), (json, all) -> {
                // jsonb stores a lone scalar as an array of one, and this operator lets that show.
                boolean wrapped = type.equals(JSONB) && !json.startsWith("[") && !json.startsWith("{");
                return element(wrapped ? "[" + json + "]" : json, (Integer) all[1]);
            });
            lookup(
                    table,
                    "#>",
                    "#>>",
                    List.of(type, TEXTS),
                    (json, all) -> follow(json, ((SqlArray) all[1]).flatten()));
            List<SqlType> parameters = new ArrayList<>(List.of(type));
            while (parameters.size() <= MAX_PATH_ARGUMENTS) {
                parameters.add(TEXT);
                int count = parameters.size();
                lookup(
                        table,
                        type + "_extract_path",
                        type + "_extract_path_text",
                        parameters,
                        (json, all) -> follow(json, Arrays.asList(all).subList(1, count)));
            }
            table.values(type + "_typeof", List.of(type), TEXT, only -> typeOf((String) only[0]));
            table.values(type + "_array_length", List.of(type), INTEGER, only -> length((String) only[0]));
        }
        JsonbContainment.addTo(table);
        table.notReproduced("||", List.of(JSONB, JSONB), JSONB);
        for (SqlType removed : List.of(TEXT, INTEGER, TEXTS)) {
            table.notReproduced("-", List.of(JSONB, removed), JSONB);
        }
    }

    static String typeOf(String json) {
        return switch (new JsonScanner(json).peek()) {
            case '{' -> "object";
            case '[' -> "array";
            case '"' -> "string";
            case 't', 'f' -> "boolean";
            case 'n' -> "null";
            default -> "number";
        };
    }

    /** The members with that key, as written, of which json can have several; none if the value is no object. */
    static List<String> members(String json, String key) {
        JsonScanner scanner = new JsonScanner(json);
        List<String> found = new ArrayList<>(1);
        if (scanner.peek() == '{') {
            while (scanner.nextMember()) {
                if (scanner.readKey().equals(key)) {
                    found.add(scanner.readText());
                } else {
                    scanner.skipValue();
                }
            }
        }
        return found;
    }

    /** The elements as written; none if the value is no array. */
    static List<String> elements(String json) {
        JsonScanner scanner = new JsonScanner(json);
        List<String> elements = new ArrayList<>();
        if (scanner.peek() == '[') {
            while (scanner.nextMember()) {
                elements.add(scanner.readText());
            }
        }
        return elements;
    }

    /** Lists a lookup twice: once for the JSON that it finds, and once for that as text. */
    private static void lookup(
            FunctionTable table, String name, String textName, List<SqlType> parameters, Lookup lookup) {
        SqlType type = parameters.get(0);
        Function<Object[], @Nullable String> find = arguments -> {
            String json = (String) arguments[0];
            if (type.kind() == TypeKind.JSON) {
                JsonScanner.checkEscapes(json);
            }
            List<String> found = lookup.find(json, arguments);
            return found.isEmpty() ? null : found.get(found.size() - 1);
        };
        table.values(name, parameters, type, find::apply);
        table.values(textName, parameters, TEXT, arguments -> asText(find.apply(arguments)));
    }

    private static @Nullable String asText(@Nullable String json) {
        if (json == null || json.equals("null")) {
            return null;
        }
        return json.startsWith("\"") ? new JsonScanner(json).readString() : json;
    }

    private static List<String> element(String json, int index) {
        List<String> elements = elements(json);
        int position = index < 0 ? elements.size() + index : index;
        return position >= 0 && position < elements.size() ? List.of(elements.get(position)) : List.of();
    }

    private static List<String> follow(String json, List<? extends @Nullable Object> path) {
        List<String> found = List.of(new JsonScanner(json).readText());
        for (Object step : path) {
            if (!(step instanceof String key)) {
                return List.of();
            }
            found = found.stream()
                    .flatMap(value -> children(value, key).stream())
                    .toList();
        }
        return found;
    }

    private static List<String> children(String json, String step) {
        return json.startsWith("[") && INDEX.matcher(step).matches()
                ? element(json, Integer.parseInt(step.strip()))
                : members(json, step);
    }

    private static int length(String json) {
        if (!typeOf(json).equals("array")) {
            throw new EvaluationException("cannot get array length of a non-array");
        }
        return elements(json).size();
    }

    private interface Lookup {
        /** Everything that matches, in order. The last is the answer. */
        List<String> find(String json, Object[] arguments);
    }
}
