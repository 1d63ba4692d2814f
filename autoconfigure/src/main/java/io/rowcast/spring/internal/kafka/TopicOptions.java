package io.rowcast.spring.internal.kafka;

import java.util.Map;

/** How one subscription's changes are written. */
public record TopicOptions(Format format, boolean tombstones, Map<String, String> headers, Debezium debezium) {

    /** The form of a message. */
    public enum Format {
        /** A change as in the batches of HTTP. */
        ROWCAST,
        /** The envelope of Debezium's PostgreSQL connector. */
        DEBEZIUM
    }

    /** As Debezium's {@code decimal.handling.mode}. */
    public enum Decimals {
        /** The unscaled value's bytes, in Base64. */
        PRECISE,
        /** All digits, in a string. */
        STRING,
        /** The nearest double. */
        DOUBLE
    }

    /** What only the Debezium format reads. */
    public record Debezium(boolean schemas, Decimals decimals, boolean truncates, String name, String database) {}
}
