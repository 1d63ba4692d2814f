package io.rowcast.spring.internal.json;

import io.rowcast.Interval;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.io.NumberOutput;

/** Writes one cell. */
final class ValueJson {

    private static final long MICROS_PER_MINUTE = 60_000_000L;

    /** The Java values that stand for what ISO 8601 cannot say, or says otherwise. */
    private static final Map<Object, String> SPECIAL = Map.of(
            LocalDate.MAX,
            "infinity",
            LocalDate.MIN,
            "-infinity",
            LocalDateTime.MAX,
            "infinity",
            LocalDateTime.MIN,
            "-infinity",
            Instant.MAX,
            "infinity",
            Instant.MIN,
            "-infinity",
            new Interval(Integer.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE),
            "infinity",
            new Interval(Integer.MIN_VALUE, Integer.MIN_VALUE, Long.MIN_VALUE),
            "-infinity",
            LocalTime.MAX,
            "24:00:00");

    private ValueJson() {}

    /** The texts of a JSON column are documents, which the database has checked. */
    static void write(JsonGenerator out, @Nullable Object value, boolean jsonColumn) {
        if (value == null) {
            out.writeNull();
        } else if (value instanceof String text) {
            if (jsonColumn) {
                out.writeRawValue(text);
            } else {
                out.writeString(text);
            }
        } else if (value instanceof Boolean truth) {
            out.writeBoolean(truth);
        } else if (value instanceof Number number) {
            writeNumber(out, number);
        } else if (value instanceof List<?> array) {
            out.writeStartArray();
            for (Object element : array) {
                write(out, element, jsonColumn);
            }
            out.writeEndArray();
        } else if (value instanceof byte[] bytes) {
            out.writeString(Base64.getEncoder().encodeToString(bytes));
        } else {
            out.writeString(text(value));
        }
    }

    private static void writeNumber(JsonGenerator out, Number number) {
        if (number instanceof BigDecimal decimal) {
            out.writeNumber(decimal.toPlainString());
        } else if (!(number instanceof Double || number instanceof Float)) {
            out.writeNumber(number.toString());
        } else if (!Double.isFinite(number.doubleValue())) {
            out.writeString(number.toString());
        } else if (Double.compare(number.doubleValue(), -0.0) == 0) {
            out.writeNumber("-0.0");
        } else {
            // Java 17's own text is not always the shortest, which is the one that the database prints.
            String shortest = number instanceof Float single
                    ? NumberOutput.toString(single.floatValue(), true)
                    : NumberOutput.toString(number.doubleValue(), true);
            out.writeNumber(new BigDecimal(shortest).stripTrailingZeros().toPlainString());
        }
    }

    private static String text(Object value) {
        String special = SPECIAL.get(value);
        if (special != null) {
            return special;
        }
        // Their toString leaves out seconds that are zero.
        if (value instanceof LocalDateTime timestamp) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(timestamp);
        }
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        return value instanceof Interval interval ? duration(interval) : value.toString();
    }

    /** Each part carries its own sign, as in PostgreSQL's {@code iso_8601} style. */
    private static String duration(Interval interval) {
        long minutes = interval.microseconds() / MICROS_PER_MINUTE;
        long micros = interval.microseconds() % MICROS_PER_MINUTE;
        String seconds = BigDecimal.valueOf(micros, 6).stripTrailingZeros().toPlainString();
        String date =
                part(interval.months() / 12, 'Y') + part(interval.months() % 12, 'M') + part(interval.days(), 'D');
        String time = part(minutes / 60, 'H') + part(minutes % 60, 'M') + (micros == 0 ? "" : seconds + 'S');
        if (time.isEmpty()) {
            return date.isEmpty() ? "PT0S" : "P" + date;
        }
        return "P" + date + "T" + time;
    }

    private static String part(long amount, char unit) {
        return amount == 0 ? "" : Long.toString(amount) + unit;
    }
}
