package io.rowcast.cdc;

import static io.rowcast.cdc.StreamParser.malformed;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonFactory;

/**
 * Reads JSON messages within the settings' limits. A value is a {@link JsonObject}, a list, a string, a {@link JsonNumber}, a
 * boolean or null.
 */
final class JsonMessages {

    /** The limits are checked here, so that an error can name the setting. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final ParserSettings settings;
    private int values;

    JsonMessages(ParserSettings settings) {
        this.settings = settings;
    }

    /** Null for an empty message, and for JSON's null. */
    @Nullable
    JsonObject read(ByteBuffer message) {
        return read(message, null, element -> {});
    }

    /** The same, but the elements of the array of this name are handed over one by one, and the array is left empty. */
    @Nullable
    JsonObject read(ByteBuffer message, @Nullable String streamed, Consumer<JsonObject> elements) {
        values = 0;
        try (JsonParser json = open(message)) {
            JsonToken first = next(json);
            JsonObject object = null;
            if (first == JsonToken.START_OBJECT) {
                object = object(json, 1, streamed, elements);
            } else if (first != null && first != JsonToken.VALUE_NULL) {
                throw malformed("it is not a JSON object");
            }
            if (first != null && next(json) != null) {
                throw malformed("more follows its JSON value");
            }
            return object;
        }
    }

    @SuppressWarnings("ByteBufferBackingArray") // The offset is added.
    private static JsonParser open(ByteBuffer message) {
        if (message.hasArray()) {
            return FACTORY.createParser(
                    ObjectReadContext.empty(),
                    message.array(),
                    message.arrayOffset() + message.position(),
                    message.remaining());
        }
        byte[] copy = new byte[message.remaining()];
        message.get(message.position(), copy);
        return FACTORY.createParser(ObjectReadContext.empty(), copy);
    }

    private JsonObject object(JsonParser json, int depth, @Nullable String streamed, Consumer<JsonObject> elements) {
        Map<String, @Nullable Object> members = new HashMap<>();
        while (next(json) == JsonToken.PROPERTY_NAME) {
            String name = json.currentName();
            if (next(json) == JsonToken.START_ARRAY && name.equals(streamed)) {
                int outside = values;
                while (next(json) != JsonToken.END_ARRAY) {
                    elements.accept(JsonObject.of(value(json, depth + 1), "an element of '" + name + "'"));
                    values = outside;
                }
                members.put(name, List.of());
            } else {
                members.put(name, value(json, depth));
            }
        }
        return new JsonObject(members);
    }

    /** @param depth of the object or array that holds it */
    private @Nullable Object value(JsonParser json, int depth) {
        if (++values > settings.values()) {
            throw ErrorCode.LIMIT_EXCEEDED.exception("a change has more than " + settings.values() + " JSON values");
        }
        JsonToken token = json.currentToken();
        if (token.isStructStart() && depth >= settings.nesting()) {
            throw ErrorCode.LIMIT_EXCEEDED.exception(
                    "its JSON is nested deeper than " + settings.nesting() + " levels");
        }
        return switch (token) {
            case START_OBJECT -> object(json, depth + 1, null, element -> {});
            case START_ARRAY -> {
                List<@Nullable Object> elements = new ArrayList<>();
                while (next(json) != JsonToken.END_ARRAY) {
                    elements.add(value(json, depth + 1));
                }
                yield elements;
            }
            case VALUE_STRING -> text(json);
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> new JsonNumber(text(json));
            case VALUE_TRUE, VALUE_FALSE -> token == JsonToken.VALUE_TRUE;
            default -> null;
        };
    }

    private static @Nullable JsonToken next(JsonParser json) {
        try {
            return json.nextToken();
        } catch (JacksonException e) {
            throw invalid(e, json);
        }
    }

    private static String text(JsonParser json) {
        try {
            return json.getString();
        } catch (JacksonException e) {
            throw invalid(e, json);
        }
    }

    /** Jackson goes on to quote the input, which may be a row's value. So its exception is not kept as the cause either. */
    private static RowcastException invalid(JacksonException failure, JsonParser json) {
        TokenStreamLocation place = json.currentLocation();
        String cause = String.valueOf(failure.getOriginalMessage())
                .split("['(:]", 2)[0]
                .strip();
        return malformed(
                "it is not JSON at its line " + place.getLineNr() + ", column " + place.getColumnNr() + ": " + cause);
    }
}
