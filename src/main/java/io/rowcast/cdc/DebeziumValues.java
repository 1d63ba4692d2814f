package io.rowcast.cdc;

import static io.rowcast.cdc.StreamParser.malformed;
import static io.rowcast.cdc.StreamTable.UNKNOWN;
import static io.rowcast.engine.RowChange.MISSING;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowcast.Interval;
import io.rowcast.RowcastException;
import io.rowcast.engine.Column;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads what Debezium's PostgreSQL connector makes of each type. A message's schema wins over the options and the catalog. */
final class DebeziumValues {

    private static final String BINARY = "binary.handling.mode";
    private static final String PLACEHOLDER = "unavailable.value.placeholder";

    static final List<String> OPTIONS = List.of(DebeziumDecimals.OPTION, DebeziumTimes.OPTION, BINARY, PLACEHOLDER);

    /** The types, apart from enums, that are held as text and that Debezium passes on as PostgreSQL prints them. */
    private static final Set<String> PASSED_ON = Set.of(
            "text",
            "character varying",
            "character",
            "json",
            "jsonb",
            "xml",
            "citext",
            "ltree",
            "inet",
            "cidr",
            "macaddr",
            "macaddr8",
            "int4range",
            "int8range",
            "numrange",
            "daterange",
            "tsrange",
            "tsvector");

    private static final Set<Class<?>> WITH_PLACEHOLDER = Set.of(String.class, Integer.class, Long.class, UUID.class);

    private final DebeziumDecimals decimals;
    private final DebeziumTimes times;
    private final String binary;
    private final String placeholder;
    private final byte[] placeholderBytes;
    private final Set<List<?>> placeholderArrays;

    DebeziumValues(ParserSettings settings) {
        this.decimals = new DebeziumDecimals(settings);
        this.times = new DebeziumTimes(settings, "adaptive");
        this.binary =
                Objects.requireNonNullElse(settings.choice(BINARY, "bytes", "base64", "base64-url-safe", "hex"), "");
        this.placeholder = Objects.requireNonNullElse(settings.option(PLACEHOLDER), "__debezium_unavailable_value");
        byte[] bytes = placeholder.getBytes(UTF_8);
        this.placeholderBytes = bytes;
        this.placeholderArrays = Set.of(
                List.of(placeholder),
                List.of(UUID.nameUUIDFromBytes(bytes).toString()),
                IntStream.range(0, bytes.length)
                        .mapToObj(i -> new JsonNumber(Byte.toString(bytes[i])))
                        .toList());
    }

    static boolean lacksPlaceholder(Column column) {
        return column.elementJavaType()
                .filter(type -> !WITH_PLACEHOLDER.contains(type))
                .isPresent();
    }

    static RowcastException unexpected() {
        return malformed("Debezium does not write a value of its type like this");
    }

    /** @param schema null if the message has none */
    Object read(Column column, Object value, @Nullable JsonObject schema) {
        if (value.equals(placeholder) || (value instanceof List<?> && placeholderArrays.contains(value))) {
            return MISSING;
        }
        if (column.javaType() != List.class) {
            return scalar(column, column.javaType(), value, schema);
        }
        if (!(value instanceof List<?> elements)) {
            throw unexpected();
        }
        if (!elements.isEmpty() && elements.stream().allMatch(Objects::isNull)) {
            // That is also what becomes of an array with several dimensions.
            return UNKNOWN;
        }
        Class<?> type = column.elementJavaType().orElseThrow();
        JsonObject items = schema == null ? null : schema.optionalObject("items");
        List<@Nullable Object> array = new ArrayList<>(elements.size());
        for (Object element : elements) {
            Object cell = element == null ? null : scalar(column, type, element, items);
            if (UNKNOWN.equals(cell) || MISSING.equals(cell)) {
                return Objects.requireNonNull(cell);
            }
            array.add(cell);
        }
        return array;
    }

    private Object scalar(Column column, Class<?> type, Object value, @Nullable JsonObject schema) {
        if (type == String.class
                && !PASSED_ON.contains(TypeNames.ofElement(column))
                && column.labels().isEmpty()) {
            return UNKNOWN;
        }
        if (type == BigDecimal.class) {
            return decimals.read(column, value, schema);
        }
        if (Temporal.class.isAssignableFrom(type)) {
            return times.read(column, type, value, schema);
        }
        if (value instanceof String text) {
            return type == byte[].class ? bytes(text, schema) : text;
        }
        if (value instanceof JsonNumber number && (type == Interval.class || Number.class.isAssignableFrom(type))) {
            // An interval in microseconds has lost its months and days.
            return type == Interval.class ? UNKNOWN : number.text();
        }
        if (value instanceof Boolean && type == Boolean.class) {
            return value;
        }
        throw unexpected();
    }

    Object bytes(String text, @Nullable JsonObject schema) {
        String mode = schema != null && schema.text("type").equals("bytes") ? "bytes" : binary;
        if (mode.isEmpty() && schema != null) {
            throw malformed(
                    "its schema does not say how bytes are written. Set the option " + BINARY + " to the connector's");
        }
        try {
            byte[] bytes = switch (mode) {
                case "hex" -> HexFormat.of().parseHex(text);
                case "base64-url-safe" -> Base64.getUrlDecoder().decode(text);
                default -> Base64.getDecoder().decode(text);
            };
            return Arrays.equals(bytes, placeholderBytes) ? MISSING : bytes;
        } catch (IllegalArgumentException e) {
            throw malformed("its bytes cannot be decoded. Set the option " + BINARY + " to the connector's");
        }
    }
}
