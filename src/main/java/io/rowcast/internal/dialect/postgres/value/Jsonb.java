package io.rowcast.internal.dialect.postgres.value;

import io.rowcast.internal.dialect.common.JsonStrings;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.CodePointOrdering;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A jsonb value as a tree: a {@link Map} in storage order, a {@link List}, a {@link String}, a {@link BigDecimal}, a
 * {@link Boolean} or {@link Null}. Numbers in equal trees are equal.
 */
public final class Jsonb {

    /** Building and walking a tree recurses, so its depth is limited. */
    private static final int MAX_DEPTH = 500;

    /** A short exponent stands for many digits, so how much printing may add to a text is limited. */
    private static final int MAX_GROWTH = 1_000_000;

    private static final Comparator<String> KEY_ORDER = Comparator.<String>comparingInt(
                    key -> key.getBytes(StandardCharsets.UTF_8).length)
            .thenComparing(CodePointOrdering.INSTANCE);

    private final JsonScanner scanner;
    private long growth;

    private Jsonb(String text) {
        this.scanner = new JsonScanner(text);
    }

    /** JSON's null. */
    enum Null {
        INSTANCE
    }

    /** The tree of a normalized text. */
    public static Object tree(String text) {
        return new Jsonb(withoutTrailingZeros(text)).read(0);
    }

    /** A normalized text with each number at its least scale, so that equal values have equal texts. */
    static String withoutTrailingZeros(String text) {
        StringBuilder out = new StringBuilder(text.length());
        boolean inString = false;
        int at = 0;
        while (at < text.length()) {
            char c = text.charAt(at++);
            inString ^= c == '"';
            if (c == '.' && !inString) {
                int point = at - 1;
                int end = point;
                for (; at < text.length() && Character.isDigit(text.charAt(at)); at++) {
                    end = text.charAt(at) == '0' ? end : at + 1;
                }
                out.append(text, point, end);
            } else if (c == '\\') {
                out.append(c).append(text.charAt(at++));
            } else {
                out.append(c);
            }
        }
        return out.toString();
    }

    /** The text as jsonb prints it. */
    static String normalize(String text) {
        if (JsonScanner.check(text)) {
            return text;
        }
        StringBuilder printed = new StringBuilder(text.length() + 16);
        print(new Jsonb(text).read(0), printed);
        return printed.toString();
    }

    private Object read(int depth) {
        char first = scanner.peek();
        if (depth == MAX_DEPTH && (first == '{' || first == '[')) {
            throw new EvaluationException("jsonb is nested deeper than Rowcast's limit of " + MAX_DEPTH + " levels");
        }
        if (first == '{') {
            Map<String, Object> members = new TreeMap<>(KEY_ORDER);
            while (scanner.nextMember()) {
                members.put(scanner.readKey(), read(depth + 1));
            }
            return members;
        }
        if (first == '[') {
            List<Object> elements = new ArrayList<>();
            while (scanner.nextMember()) {
                elements.add(read(depth + 1));
            }
            return elements;
        }
        return first == '"' ? scanner.readString() : scalar(scanner.readText());
    }

    private Object scalar(String written) {
        return switch (written) {
            case "true" -> true;
            case "false" -> false;
            case "null" -> Null.INSTANCE;
            default -> number(written);
        };
    }

    private BigDecimal number(String written) {
        BigDecimal number = NumberText.decimal(written);
        growth += Math.max(0, Math.max(number.precision(), number.scale()) - written.length());
        if (growth > MAX_GROWTH) {
            throw new EvaluationException("exponents in jsonb exceed Rowcast's limit of " + MAX_GROWTH + " digits");
        }
        return number;
    }

    private static void print(Object node, StringBuilder out) {
        String separator = "";
        if (node instanceof Map<?, ?> members) {
            out.append('{');
            for (Map.Entry<?, ?> member : members.entrySet()) {
                print(member.getKey(), out.append(separator));
                print(member.getValue(), out.append(": "));
                separator = ", ";
            }
            out.append('}');
        } else if (node instanceof List<?> elements) {
            out.append('[');
            for (Object element : elements) {
                print(element, out.append(separator));
                separator = ", ";
            }
            out.append(']');
        } else if (node instanceof String string) {
            JsonStrings.append(out, string);
        } else if (node instanceof BigDecimal number) {
            out.append(number.toPlainString());
        } else {
            out.append(node == Null.INSTANCE ? "null" : node);
        }
    }
}
