package io.rowcast.cdc;

import static io.rowcast.cdc.DebeziumValues.unexpected;
import static io.rowcast.cdc.StreamTable.UNKNOWN;

import io.rowcast.engine.Column;
import java.math.BigInteger;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** Reads what Debezium's MySQL and MariaDB connectors make of each type. */
final class DebeziumMySqlValues {

    private static final BigInteger TWO_TO_64 = BigInteger.ONE.shiftLeft(Long.SIZE);

    /** In Base64, of 64 bits and a sign. */
    private static final int MAX_WORD_LENGTH = 12;

    private final DebeziumDecimals decimals;
    private final DebeziumTimes times;
    private final DebeziumValues common;

    DebeziumMySqlValues(ParserSettings settings) {
        this.decimals = new DebeziumDecimals(settings);
        this.times = new DebeziumTimes(settings, "adaptive_time_microseconds");
        this.common = new DebeziumValues(settings);
    }

    /** @param schema null if the message has none */
    Object read(Column column, Object value, @Nullable JsonObject schema) {
        Class<?> type = column.javaType();
        if (MySqlCells.isOpaque(column)) {
            return UNKNOWN;
        }
        if (column.type().startsWith("decimal")) {
            return decimals.read(column, value, schema);
        }
        if (Temporal.class.isAssignableFrom(type)) {
            return times.readAny(column, type, value, schema);
        }
        if (Number.class.isAssignableFrom(type) || type == Boolean.class) {
            return number(column, value);
        }
        if (value instanceof String text) {
            return type == byte[].class ? common.bytes(text, schema) : text;
        }
        throw unexpected();
    }

    private static Object number(Column column, Object value) {
        boolean unsigned = column.type().startsWith("bigint unsigned");
        if (value instanceof JsonNumber number) {
            // By default it is cut to a long.
            return unsigned && number.text().startsWith("-")
                    ? BigInteger.valueOf(number.whole("an unsigned bigint")).add(TWO_TO_64)
                    : number.text();
        }
        if (value instanceof Boolean) {
            return value;
        }
        if (!(value instanceof String text)
                || text.length() > MAX_WORD_LENGTH
                || !(unsigned || column.type().equals("bit"))) {
            throw unexpected();
        }
        byte[] bytes = MySqlCells.base64(text);
        // Bits come with their lowest byte first.
        byte[] ordered = new byte[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            ordered[i] = bytes[unsigned ? i : bytes.length - 1 - i];
        }
        return new BigInteger(1, ordered);
    }
}
