package io.rowcast.spring.internal.kafka;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one subscription's changes are written.
 *
 * @param key the columns of a message's key; empty for the result's own
 * @param transactionIdPrefix null to do without transactions
 */
public record TopicOptions(
        Format format,
        List<String> key,
        boolean tombstones,
        Map<String, String> headers,
        @Nullable String transactionIdPrefix,
        Debezium debezium) {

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
