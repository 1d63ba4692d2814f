package io.rowcast.internal.dialect.sqlite.value;

import io.rowcast.internal.dialect.common.SqlWriting;
import io.rowcast.internal.error.EvaluationException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Values as texts that tell their storage class: {@code 5}, {@code 5.0}, {@code 'it''s'} and {@code X'00ff'}. Binds and cells
 * have this form on their way to and from the driver. A list is written {@code (1,'a',NULL)}.
 */
public final class Literals {

    private static final String NULL = "NULL";
    private static final Pattern NUMBER = Pattern.compile("-?(Infinity|[0-9]++(\\.[0-9]++)?([eE][+-]?[0-9]++)?)");

    private Literals() {}

    public static String write(Object value) {
        if (value instanceof String text) {
            return SqlWriting.string(text);
        }
        if (value instanceof List<?> list) {
            return list.stream()
                    .map(element -> element == null ? NULL : write(element))
                    .collect(Collectors.joining(",", "(", ")"));
        }
        return value instanceof byte[] bytes ? "X'" + HexFormat.of().formatHex(bytes) + "'" : value.toString();
    }

    /** Anything but the literal of one value is an {@link EvaluationException}. */
    public static Object read(String literal) {
        int last = literal.length() - 1;
        if (last > 0 && literal.startsWith("'") && literal.endsWith("'")) {
            return literal.substring(1, last).replace("''", "'");
        }
        try {
            if (last > 1 && literal.regionMatches(true, 0, "x'", 0, 2) && literal.endsWith("'")) {
                return HexFormat.of().parseHex(literal, 2, last);
            }
            Matcher number = NUMBER.matcher(literal);
            if (number.matches()) {
                boolean whole = number.group(2) == null && number.group(3) == null && !literal.endsWith("y");
                return whole ? (Object) Long.valueOf(literal) : (Object) Double.valueOf(literal);
            }
        } catch (IllegalArgumentException quotesTheText) {
            throw malformed();
        }
        throw malformed();
    }

    public static boolean isList(String literal) {
        return literal.startsWith("(");
    }

    /** The literal of each element, or null. */
    public static List<@Nullable String> elements(String list) {
        List<@Nullable String> elements = new ArrayList<>();
        boolean quoted = false;
        int start = 1;
        for (int i = 1; i < list.length(); i++) {
            char unit = list.charAt(i);
            quoted ^= unit == '\'';
            if (!quoted && i > start && (unit == ',' || unit == ')')) {
                String element = list.substring(start, i);
                elements.add(element.equals(NULL) ? null : element);
                start = i + 1;
            }
        }
        return elements;
    }

    private static EvaluationException malformed() {
        return new EvaluationException("it is not written as quote() writes a value: 5, 5.0, 'text' or X'00ff'");
    }
}
