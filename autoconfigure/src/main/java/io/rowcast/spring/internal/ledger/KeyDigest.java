package io.rowcast.spring.internal.ledger;

import io.rowcast.Interval;
import io.rowcast.Row;
import io.rowcast.spring.internal.store.Sha256;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names a key's queue of parked changes. Stores keep these, so a key's digest never changes. */
final class KeyDigest {

    private static final int BYTES = 16;

    private KeyDigest() {}

    /** Of the values alone, so that it outlasts a renamed or widened column. */
    static String of(Row key) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < key.columns().size(); i++) {
            append(text, key.get(i));
        }
        return HexFormat.of().formatHex(Sha256.prefix(text.toString().getBytes(StandardCharsets.UTF_8), BYTES));
    }

    private static void append(StringBuilder text, @Nullable Object value) {
        if (value == null) {
            text.append('-');
        } else if (value instanceof List<?> elements) {
            text.append('[');
            elements.forEach(element -> append(text, element));
            text.append(']');
        } else {
            String written = write(value);
            text.append(written.length()).append(':').append(written);
        }
    }

    private static String write(Object value) {
        if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros().toPlainString();
        }
        if (value instanceof Double || value instanceof Float) {
            // The decimal form differs between JDKs. Adding zero turns -0 into 0.
            return Double.toHexString(((Number) value).doubleValue() + 0.0);
        }
        if (value instanceof Interval interval) {
            return interval.months() + " " + interval.days() + " " + interval.microseconds();
        }
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
    }
}
