package io.rowcast.internal.dialect.postgres.value;

import io.rowcast.internal.dialect.common.BindTypes;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and prints arrays. An instance is a cursor over one text. */
final class ArrayText {

    private static final int MAX_DIMENSIONS = BindTypes.MAX_DIMENSIONS;

    private static final Pattern BOUNDS = Pattern.compile("\\s*+\\[(?:([+-]?\\d{1,9}):)?([+-]?\\d{1,9})]");

    private final SqlType type;
    private final String text;
    private final Function<String, Object> elementReader;
    private final List<Dimension> declared = new ArrayList<>();
    private int at;

    private ArrayText(SqlType type, String text, Function<String, Object> elementReader) {
        this.type = type;
        this.text = text;
        this.elementReader = elementReader;
    }

    static SqlArray parse(SqlType type, String text, Function<String, Object> elementReader) {
        return new ArrayText(type, text, elementReader).readAll();
    }

    static String format(SqlType type, SqlArray array, Function<Object, String> elementPrinter) {
        StringBuilder out = new StringBuilder();
        List<Dimension> shape = Dimension.of(array);
        if (shape.stream().anyMatch(dimension -> dimension.lowerBound() != 1)) {
            for (Dimension dimension : shape) {
                out.append('[').append(dimension.lowerBound());
                out.append(':')
                        .append(dimension.lowerBound() + dimension.length() - 1)
                        .append(']');
            }
            out.append('=');
        }
        print(array, delimiter(type), elementPrinter, out);
        return out.toString();
    }

    private static void print(SqlArray array, char delimiter, Function<Object, String> printer, StringBuilder out) {
        out.append('{');
        for (int i = 0; i < array.size(); i++) {
            if (i > 0) {
                out.append(delimiter);
            }
            Object element = array.get(i);
            if (element instanceof SqlArray inner) {
                print(inner, delimiter, printer, out);
            } else {
                out.append(element == null ? "NULL" : quoted(printer.apply(element), delimiter));
            }
        }
        out.append('}');
    }

    private static String quoted(String element, char delimiter) {
        boolean special = element.isEmpty()
                || element.equalsIgnoreCase("null")
                || element.chars().anyMatch(c -> c == delimiter || Input.isSpace((char) c) || "{}\"\\".indexOf(c) >= 0);
        return special ? '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"' : element;
    }

    private static char delimiter(SqlType type) {
        return type.elementType().name().equals("box") ? ';' : ',';
    }

    private SqlArray readAll() {
        Matcher bounds = BOUNDS.matcher(text);
        while (declared.size() < MAX_DIMENSIONS
                && bounds.region(at, text.length()).lookingAt()) {
            int lower = bounds.group(1) == null ? 1 : Integer.parseInt(bounds.group(1));
            declared.add(new Dimension(lower, Integer.parseInt(bounds.group(2)) - lower + 1));
            at = bounds.end();
        }
        if (peek() == '[') {
            throw Input.notReproduced(type, "write bounds like [0:2], in at most nine digits");
        }
        require(declared.isEmpty() || take('='));
        SqlArray array = readArray(0);
        require(peek() == 0 && at == text.length());
        require(declared.isEmpty() || declared.equals(Dimension.of(array)));
        return array;
    }

    private SqlArray readArray(int depth) {
        require(depth < MAX_DIMENSIONS && take('{'));
        if (depth == 0 && take('}')) {
            return SqlArray.of(List.of());
        }
        List<@Nullable Object> elements = new ArrayList<>();
        boolean nested = peek() == '{';
        if (peek() != '}') {
            do {
                elements.add(nested ? readArray(depth + 1) : readElement());
            } while (take(delimiter(type)));
        }
        require(take('}'));
        if (elements.isEmpty() || !Dimension.isRectangular(elements)) {
            // Versions before 17 accept some of these.
            throw Input.notReproduced(type, "give all inner arrays the same shape, with at least one element");
        }
        return new SqlArray(
                elements, depth < declared.size() ? declared.get(depth).lowerBound() : 1);
    }

    private @Nullable Object readElement() {
        boolean quoted = take('"');
        boolean literal = quoted;
        char delimiter = delimiter(type);
        StringBuilder element = new StringBuilder();
        int length = 0;
        while (quoted ? current() != '"' : current() != delimiter && current() != '}') {
            char c = next();
            require(quoted || (c != '"' && c != '{'));
            literal |= c == '\\';
            element.append(c == '\\' ? next() : c);
            length = quoted || !Input.isSpace(c) ? element.length() : length;
        }
        require(quoted ? take('"') : length > 0);
        String value = element.substring(0, length);
        return !literal && value.equalsIgnoreCase("null") ? null : elementReader.apply(value);
    }

    private boolean take(char expected) {
        boolean found = peek() == expected;
        at += found ? 1 : 0;
        return found;
    }

    private char peek() {
        while (Input.isSpace(current())) {
            at++;
        }
        return current();
    }

    private char next() {
        require(at < text.length());
        return text.charAt(at++);
    }

    private char current() {
        return at < text.length() ? text.charAt(at) : 0;
    }

    private void require(boolean wellFormed) {
        if (!wellFormed) {
            throw Input.invalid(type);
        }
    }
}
