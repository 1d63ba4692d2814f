package io.rowcast.spring.internal.kafka;

import io.rowcast.Interval;
import io.rowcast.engine.Column;
import io.rowcast.spring.internal.kafka.TopicOptions.Decimals;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/**
 * A column's type as Debezium's PostgreSQL connector and Kafka Connect's JSON converter show it by default.
 *
 * @param type Kafka Connect's name for it
 * @param parts writes what a struct or an array consists of
 * @param meaning writes the members of its schema that say how to read a value
 * @param values writes a value that is not null
 */
record DebeziumType(
        String type,
        Consumer<JsonGenerator> parts,
        Consumer<JsonGenerator> meaning,
        BiConsumer<JsonGenerator, Object> values) {

    static final DebeziumType STRING = plain("string", (out, value) -> out.writeString(value.toString()));
    static final DebeziumType INT64 = whole("int64");

    private static final DebeziumType INT32 = whole("int32");
    private static final DebeziumType BYTES = plain("bytes", (out, value) -> writeBytes(out, (byte[]) value));
    private static final DebeziumType DOUBLE =
            plain("double", (out, value) -> out.writeNumber(((Number) value).doubleValue()));

    private static final int MILLI_DIGITS = 3;
    private static final int MICRO_DIGITS = 6;
    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final double DAYS_PER_MONTH = 365.25 / 12;

    /** The driver's stand-ins for the infinite timestamps, which Debezium passes on. */
    private static final long INFINITY = 9223372036825200000L;

    private static final long MINUS_INFINITY = -9223372036832400000L;

    static DebeziumType of(Column column, Decimals decimals) {
        if (column.javaType() == Object.class) {
            // A schema gives a field one type, and only a string can hold a value of any.
            return STRING.from(
                    value -> value instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : value);
        }
        DebeziumType element = scalar(column.type().replace("[]", ""), column.modifiers(), decimals);
        return column.elementJavaType().isPresent() ? arrayOf(element) : element;
    }

    /** @param field null for the items of an array */
    void writeSchema(JsonGenerator out, boolean optional, @Nullable String field) {
        out.writeStartObject().writeStringProperty("type", type);
        parts.accept(out);
        out.writeBooleanProperty("optional", optional);
        meaning.accept(out);
        if (field != null) {
            out.writeStringProperty("field", field);
        }
        out.writeEndObject();
    }

    void write(JsonGenerator out, @Nullable Object value) {
        if (value == null) {
            out.writeNull();
        } else if (value instanceof List<?> dimension && !type.equals("array")) {
            arrayOf(this).write(out, dimension);
        } else {
            values.accept(out, value);
        }
    }

    private static DebeziumType scalar(String type, List<Integer> modifiers, Decimals decimals) {
        int digits = modifiers.isEmpty() ? MICRO_DIGITS : modifiers.get(0);
        return switch (type) {
            case "boolean" -> plain("boolean", (out, value) -> out.writeBoolean((Boolean) value));
            case "smallint" -> whole("int16");
            case "integer" -> INT32;
            case "bigint" -> INT64;
            case "real" -> plain("float", (out, value) -> out.writeNumber((Float) value));
            case "double precision" -> DOUBLE;
            case "numeric" -> decimal(modifiers, decimals);
            case "bytea" -> BYTES;
            case "uuid" -> STRING.named("io.debezium.data.Uuid");
            case "json", "jsonb" -> STRING.named("io.debezium.data.Json");
            case "date" -> INT32.from(value -> days((LocalDate) value)).named("io.debezium.time.Date");
            case "time without time zone" -> time(digits);
            case "timestamp without time zone" -> timestamp(digits);
            case "timestamp with time zone" -> instant(digits);
            case "interval" -> INT64.from(value -> micros((Interval) value)).named("io.debezium.time.MicroDuration");
            default -> STRING;
        };
    }

    private static DebeziumType arrayOf(DebeziumType element) {
        return new DebeziumType(
                "array", out -> element.writeSchema(out.writeName("items"), true, null), out -> {}, (out, value) -> {
                    out.writeStartArray();
                    ((List<?>) value).forEach(item -> element.write(out, item));
                    out.writeEndArray();
                });
    }

    private static DebeziumType decimal(List<Integer> modifiers, Decimals decimals) {
        return switch (decimals) {
            case DOUBLE -> DOUBLE;
            case STRING -> STRING.from(DebeziumType::digits);
            case PRECISE -> modifiers.isEmpty() ? variableScale() : fixedScale(modifiers.get(0), modifiers.get(1));
        };
    }

    private static String digits(Object number) {
        if (number instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        double special = (Double) number;
        return Double.isNaN(special) ? "NAN" : special > 0 ? "POSITIVE_INFINITY" : "NEGATIVE_INFINITY";
    }

    /** Neither this nor a variable scale can say NaN or infinity. */
    private static DebeziumType fixedScale(int precision, int scale) {
        DebeziumType decimal = BYTES.from(value -> value instanceof BigDecimal number
                        ? number.setScale(scale).unscaledValue().toByteArray()
                        : null)
                .named("org.apache.kafka.connect.data.Decimal");
        Consumer<JsonGenerator> parameters = out -> out.writeObjectPropertyStart("parameters")
                .writeStringProperty("scale", Integer.toString(scale))
                .writeStringProperty("connect.decimal.precision", Integer.toString(precision))
                .writeEndObject();
        return new DebeziumType(decimal.type, decimal.parts, decimal.meaning.andThen(parameters), decimal.values);
    }

    private static DebeziumType variableScale() {
        Consumer<JsonGenerator> fields = out -> {
            out.writeArrayPropertyStart("fields");
            INT32.writeSchema(out, false, "scale");
            BYTES.writeSchema(out, false, "value");
            out.writeEndArray();
        };
        BiConsumer<JsonGenerator, Object> values = (out, value) -> {
            if (!(value instanceof BigDecimal number)) {
                out.writeNull();
                return;
            }
            BigDecimal shortest = number.stripTrailingZeros();
            shortest = shortest.setScale(Math.max(0, shortest.scale()));
            out.writeStartObject().writeNumberProperty("scale", shortest.scale());
            writeBytes(out.writeName("value"), shortest.unscaledValue().toByteArray());
            out.writeEndObject();
        };
        return new DebeziumType("struct", fields, out -> {}, values).named("io.debezium.data.VariableScaleDecimal");
    }

    private static DebeziumType time(int digits) {
        return digits <= MILLI_DIGITS
                ? INT32.from(value -> micros((LocalTime) value) / 1000).named("io.debezium.time.Time")
                : INT64.from(value -> micros((LocalTime) value)).named("io.debezium.time.MicroTime");
    }

    private static DebeziumType timestamp(int digits) {
        boolean millis = digits <= MILLI_DIGITS;
        return INT64.from(value -> sinceEpoch((LocalDateTime) value, millis))
                .named(millis ? "io.debezium.time.Timestamp" : "io.debezium.time.MicroTimestamp");
    }

    private static DebeziumType instant(int digits) {
        DateTimeFormatter format =
                new DateTimeFormatterBuilder().appendInstant(digits).toFormatter(Locale.ROOT);
        return STRING.from(value -> value.equals(Instant.MAX)
                        ? "infinity"
                        : value.equals(Instant.MIN) ? "-infinity" : format.format((Instant) value))
                .named("io.debezium.time.ZonedTimestamp");
    }

    private static long sinceEpoch(LocalDateTime time, boolean millis) {
        if (time.equals(LocalDateTime.MAX)) {
            return millis ? INFINITY : Long.MAX_VALUE;
        }
        if (time.equals(LocalDateTime.MIN)) {
            return millis ? MINUS_INFINITY : Long.MIN_VALUE;
        }
        Instant instant = time.toInstant(ZoneOffset.UTC);
        if (millis) {
            return instant.toEpochMilli();
        }
        // PostgreSQL's last thirty years are past what a long counts.
        return instant.getEpochSecond() >= Long.MAX_VALUE / 1_000_000
                ? Long.MAX_VALUE
                : instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
    }

    private static long days(LocalDate date) {
        return Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, date.toEpochDay()));
    }

    private static long micros(LocalTime time) {
        return time.equals(LocalTime.MAX) ? MICROS_PER_DAY : time.toNanoOfDay() / 1000;
    }

    private static long micros(Interval interval) {
        double days = interval.months() * DAYS_PER_MONTH + interval.days();
        return (long) (days * MICROS_PER_DAY + (double) interval.microseconds());
    }

    private static void writeBytes(JsonGenerator out, byte[] bytes) {
        out.writeString(Base64.getEncoder().encodeToString(bytes));
    }

    private static DebeziumType whole(String type) {
        return plain(type, (out, value) -> out.writeNumber(((Number) value).longValue()));
    }

    private static DebeziumType plain(String type, BiConsumer<JsonGenerator, Object> values) {
        return new DebeziumType(type, out -> {}, out -> {}, values);
    }

    private DebeziumType named(String name) {
        Consumer<JsonGenerator> named =
                out -> out.writeStringProperty("name", name).writeNumberProperty("version", 1);
        return new DebeziumType(type, parts, named, values);
    }

    private DebeziumType from(Function<Object, @Nullable Object> conversion) {
        return new DebeziumType(type, parts, meaning, (out, value) -> write(out, conversion.apply(value)));
    }
}
