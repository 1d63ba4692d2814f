package io.rowcast.cdc;

import static io.rowcast.cdc.StreamParser.malformed;
import static io.rowcast.cdc.StreamTable.UNKNOWN;

import io.rowcast.RowcastException;
import io.rowcast.engine.Column;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/** Reads what Maxwell makes of each type. */
final class MaxwellValues {

    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d( \\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?)?");
    private static final Pattern TIME = Pattern.compile("-?\\d{2,3}:\\d\\d:\\d\\d(\\.\\d{1,6})?");
    private static final Pattern ZERO = Pattern.compile("[-0 :.]++");

    private MaxwellValues() {}

    static @Nullable Object read(Column column, @Nullable Object value) {
        Class<?> type = column.javaType();
        if (column.type().equals("json")) {
            // JSON's null is written as SQL's is.
            return value == null ? UNKNOWN : json(value, new StringBuilder()).toString();
        }
        if (value == null) {
            return null;
        }
        if (MySqlCells.isOpaque(column)) {
            return UNKNOWN;
        }
        if (value instanceof String text && !Number.class.isAssignableFrom(type) && type != Boolean.class) {
            if (Temporal.class.isAssignableFrom(type)) {
                // On MariaDB it may not know that a column has fractions of a second.
                boolean cut = !text.contains(".") && column.modifiers().stream().anyMatch(digits -> digits > 0);
                Object moment = temporal(type, text);
                return cut ? UNKNOWN : moment;
            }
            return type == byte[].class ? MySqlCells.base64(text) : label(column, text);
        }
        if (value instanceof JsonNumber number && (Number.class.isAssignableFrom(type) || type == Boolean.class)) {
            return number.text();
        }
        if (value instanceof Boolean && type == Boolean.class) {
            return value;
        }
        if (value instanceof List<?> labels
                && column.type().equals("set")
                && labels.stream().allMatch(String.class::isInstance)) {
            return labels.stream().map(label -> label(column, (String) label)).collect(Collectors.joining(","));
        }
        throw unexpected();
    }

    /** It leaves a quote in a label doubled, as the DDL has it. */
    private static String label(Column column, String text) {
        String single = text.replace("''", "'");
        return !column.labels().contains(text) && column.labels().contains(single) ? single : text;
    }

    /** A {@code timestamp} is in UTC. A value that Java's class has no room for is not known. */
    private static Object temporal(Class<?> type, String text) {
        if (!(type == LocalTime.class ? TIME : DATE).matcher(text).matches()) {
            throw unexpected();
        }
        try {
            if (type == LocalTime.class) {
                return LocalTime.parse(text);
            }
            if (ZERO.matcher(text).matches()) {
                return text;
            }
            LocalDateTime local = LocalDateTime.parse(text.contains(" ") ? text.replace(' ', 'T') : text + "T00:00");
            return type == Instant.class ? local.toInstant(ZoneOffset.UTC) : text;
        } catch (DateTimeException notOfTheCalendar) {
            return UNKNOWN;
        }
    }

    /** The message's nesting is bounded. */
    private static StringBuilder json(@Nullable Object value, StringBuilder out) {
        if (value instanceof JsonObject object) {
            int start = out.append('{').length();
            object.members()
                    .forEach((name, member) -> json(
                            member,
                            json(name, out.append(out.length() > start ? "," : ""))
                                    .append(':')));
            return out.append('}');
        }
        if (value instanceof List<?> elements) {
            int start = out.append('[').length();
            elements.forEach(element -> json(element, out.append(out.length() > start ? "," : "")));
            return out.append(']');
        }
        if (value instanceof String text) {
            JsonStringEncoder.getInstance().quoteAsString(text, out.append('"'));
            return out.append('"');
        }
        return out.append(value instanceof JsonNumber number ? number.text() : String.valueOf(value));
    }

    private static RowcastException unexpected() {
        return malformed("Maxwell does not write a value of its type like this");
    }
}
