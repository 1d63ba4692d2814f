package io.rowcast.internal.dialect.mysql.value;

import io.rowcast.internal.dialect.common.JsonStrings;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.CodePointOrdering;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/** Prints JSON as MySQL does, since each change stream spaces and orders it in a way of its own. */
final class JsonText {

    /** The server's limit is 100. */
    private static final int MAX_DEPTH = 200;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private static final Comparator<String> KEY_ORDER = Comparator.<String>comparingInt(
                    key -> key.getBytes(StandardCharsets.UTF_8).length)
            .thenComparing(CodePointOrdering.INSTANCE);

    private JsonText() {}

    static String normalize(String text) {
        try (JsonParser json = FACTORY.createParser(ObjectReadContext.empty(), text)) {
            String printed = json.nextToken() == null ? null : value(json);
            if (printed != null && json.nextToken() == null) {
                return printed;
            }
        } catch (JacksonException quotesTheValue) {
            throw invalid();
        }
        throw invalid();
    }

    private static String value(JsonParser json) {
        return switch (json.currentToken()) {
            case START_OBJECT -> {
                Map<String, String> members = new TreeMap<>(KEY_ORDER);
                while (json.nextToken() == JsonToken.PROPERTY_NAME) {
                    String key = json.currentName();
                    json.nextToken();
                    members.put(key, value(json));
                }
                StringJoiner object = new StringJoiner(", ", "{", "}");
                members.forEach((key, member) -> object.add(quoted(key) + ": " + member));
                yield object.toString();
            }
            case START_ARRAY -> {
                StringJoiner array = new StringJoiner(", ", "[", "]");
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    array.add(value(json));
                }
                yield array.toString();
            }
            case VALUE_STRING -> quoted(json.getString());
            case VALUE_NUMBER_FLOAT -> fraction(json.getString());
            // Only a double can be so large, and a stream may write it out.
            case VALUE_NUMBER_INT ->
                json.getBigIntegerValue().bitLength() > Long.SIZE
                        ? fraction(json.getString() + "e0")
                        : json.getString();
            default -> json.getString();
        };
    }

    /** A decimal that no double holds keeps its digits. */
    private static String fraction(String written) {
        boolean fitsDouble = written.replaceAll("^[-0.]+|\\.|0*$", "").length() <= 17 || written.matches(".*[eE].*");
        if (!fitsDouble) {
            return written;
        }
        String printed = Doubles.format(Doubles.parse(written));
        return printed.contains(".") || printed.contains("e") ? printed : printed + ".0";
    }

    private static String quoted(String text) {
        return JsonStrings.append(new StringBuilder(), text).toString();
    }

    private static EvaluationException invalid() {
        return new EvaluationException("it is not JSON");
    }
}
