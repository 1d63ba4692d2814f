package io.rowcast.spring.internal.http;

import io.rowcast.spring.internal.definition.Eviction;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** The JSON object that a request carries. A member that is null counts as absent, and any fault is a {@link Problem}. */
final class JsonBody {

    /** The digits of the longest {@code numeric}, with room for its sign and point. */
    private static final int MAX_NUMBER_LENGTH = 131_072 + 16_383 + 2;

    /** A client that is still sending may never see the answer, so a body this many times too large is still read. */
    private static final int DRAINED = 4;

    private static final JsonMapper PARSER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNumberLength(MAX_NUMBER_LENGTH)
                            .build())
                    .build())
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION, StreamReadFeature.USE_FAST_BIG_NUMBER_PARSER)
            .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private final JsonNode object;
    private final int size;

    private JsonBody(JsonNode object, int size) {
        this.object = object;
        this.size = size;
    }

    static JsonBody read(HttpServletRequest request, int maxBytes, List<String> members) throws IOException {
        requireJson(request.getContentType());
        byte[] bytes = bytes(request, maxBytes);
        JsonNode object = parse(bytes);
        if (!object.isObject()) {
            throw Problem.invalid("the body must be a JSON object");
        }
        for (String name : object.propertyNames()) {
            if (!members.contains(name)) {
                throw Problem.invalid("the body has the member " + Problem.quote(name) + ", but only takes " + members);
            }
        }
        return new JsonBody(object, bytes.length);
    }

    /** In bytes. */
    int size() {
        return size;
    }

    boolean has(String name) {
        return object.hasNonNull(name);
    }

    String text(String name) {
        return member(name, "a string", JsonNode::isString).stringValue();
    }

    long wholeNumber(String name) {
        return member(name, "a whole number", value -> value.isIntegralNumber() && value.canConvertToLong())
                .longValue();
    }

    boolean flag(String name, boolean fallback) {
        return has(name) ? member(name, "true or false", JsonNode::isBoolean).booleanValue() : fallback;
    }

    @Nullable
    Duration duration(String name) {
        try {
            return has(name) ? Eviction.parse("'" + name + "'", text(name)) : null;
        } catch (IllegalArgumentException e) {
            throw Problem.invalid(String.valueOf(e.getMessage()));
        }
    }

    List<@Nullable Object> binds(String name) {
        return has(name) ? elements(member(name, "an array", JsonNode::isArray)) : List.of();
    }

    Map<String, @Nullable Object> namedBinds(String name) {
        Map<String, @Nullable Object> binds = new HashMap<>();
        if (has(name)) {
            member(name, "an object", JsonNode::isObject).forEachEntry((key, value) -> binds.put(key, bind(value)));
        }
        return binds;
    }

    private JsonNode member(String name, String kind, Predicate<JsonNode> fits) {
        JsonNode value = object.path(name);
        if (!fits.test(value)) {
            throw Problem.invalid("'" + name + "' must be " + kind);
        }
        return value;
    }

    private static @Nullable Object bind(JsonNode value) {
        return switch (value.getNodeType()) {
            case NULL -> null;
            case BOOLEAN -> value.booleanValue();
            case NUMBER -> value.numberValue();
            case STRING -> value.stringValue();
            case ARRAY -> elements(value);
            // As text, which takes the type json or jsonb from where it stands.
            default -> value.toString();
        };
    }

    private static List<@Nullable Object> elements(JsonNode array) {
        List<@Nullable Object> elements = new ArrayList<>(array.size());
        array.forEach(element -> elements.add(bind(element)));
        return elements;
    }

    /** A page of another site cannot send this type without the browser asking first. */
    private static void requireJson(@Nullable String contentType) {
        boolean json;
        try {
            json = contentType != null
                    && MediaType.APPLICATION_JSON.equalsTypeAndSubtype(MediaType.parseMediaType(contentType));
        } catch (InvalidMediaTypeException e) {
            json = false;
        }
        if (!json) {
            throw new Problem(
                    HttpStatus.UNSUPPORTED_MEDIA_TYPE, "INVALID_REQUEST", "the Content-Type must be application/json");
        }
    }

    private static byte[] bytes(HttpServletRequest request, int maxBytes) throws IOException {
        long drained = (long) DRAINED * maxBytes;
        if (request.getContentLengthLong() <= drained) {
            InputStream body = request.getInputStream();
            byte[] bytes = body.readNBytes(maxBytes + 1);
            if (bytes.length <= maxBytes) {
                return bytes;
            }
            long read = bytes.length;
            while (read < drained && body.readNBytes(bytes, 0, bytes.length) > 0) {
                read += bytes.length;
            }
        }
        throw tooLarge("the body is larger than " + maxBytes + " bytes, which is the limit"
                + " (rowcast.http.max-request-size)");
    }

    private static JsonNode parse(byte[] bytes) {
        try {
            return PARSER.readTree(bytes);
        } catch (StreamConstraintsException e) {
            throw tooLarge("the body's JSON is past a limit: " + e.getOriginalMessage());
        } catch (UnexpectedEndOfInputException e) {
            throw Problem.invalid("the body is not valid JSON: it ends too early");
        } catch (JacksonException e) {
            throw Problem.invalid("the body is not valid JSON: " + e.getOriginalMessage());
        } catch (NumberFormatException e) {
            throw Problem.invalid("the body has a number whose exponent is out of range");
        }
    }

    private static Problem tooLarge(String detail) {
        return new Problem(HttpStatus.CONTENT_TOO_LARGE, "LIMIT_EXCEEDED", detail);
    }
}
