package io.rowcast.internal.dialect.postgres.function;

import io.rowcast.internal.dialect.common.TextSearch;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.SqlType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PrimitiveIterator;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The functions on text that no collation changes. Positions and lengths count code points. */
public final class TextFunctions {

    private static final int MAX_LENGTH = 1 << 24;
    private static final SqlType TEXT = SqlType.TEXT;
    private static final SqlType INTEGER = SqlType.INTEGER;

    private TextFunctions() {}

    public static void addTo(FunctionTable table) {
        addMeasures(table);
        addSlices(table);
        addSearches(table);
        addEdits(table);
    }

    /** Refuses, before it is built, a result that could exhaust the heap. */
    static void requireFits(long length) {
        if (length > MAX_LENGTH) {
            throw new EvaluationException("a computed value exceeds the limit of 16,777,216 characters or bytes");
        }
    }

    private static void addMeasures(FunctionTable table) {
        for (String name : List.of("length", "char_length", "character_length")) {
            unary(table, name, INTEGER, TextFunctions::length);
        }
        unary(table, "octet_length", INTEGER, TextFunctions::octets);
        table.values("octet_length", List.of(SqlType.CHAR), INTEGER, args -> octets((String) args[0]));
        unary(table, "bit_length", INTEGER, text -> octets(text) * Byte.SIZE);
        unary(table, "ascii", INTEGER, text -> text.isEmpty() ? 0 : text.codePointAt(0));
        table.values("chr", List.of(INTEGER), TEXT, args -> character((Integer) args[0]));
    }

    private static void addSlices(FunctionTable table) {
        for (String name : List.of("substring", "substr")) {
            counted(table, name, (text, start) -> slice(text, start, Long.MAX_VALUE));
            table.values(
                    name,
                    List.of(TEXT, INTEGER, INTEGER),
                    TEXT,
                    args -> slice((String) args[0], (Integer) args[1], end((Integer) args[1], (Integer) args[2])));
        }
        // These take a regular expression. They are listed so that a string argument picks them, as in the database.
        table.notReproduced("substring", List.of(TEXT, TEXT), TEXT);
        table.notReproduced("substring", List.of(TEXT, TEXT, TEXT), TEXT);
        counted(table, "left", (text, count) -> slice(text, 1, 1L + (count < 0 ? length(text) + count : count)));
        counted(
                table,
                "right",
                (text, count) -> slice(text, 1L + (count < 0 ? -count : length(text) - count), Long.MAX_VALUE));
        for (String name : List.of("btrim", "ltrim", "rtrim")) {
            boolean leading = !name.equals("rtrim");
            boolean trailing = !name.equals("ltrim");
            unary(table, name, TEXT, text -> trim(text, " ", leading, trailing));
            binary(table, name, TEXT, (text, characters) -> trim(text, characters, leading, trailing));
        }
    }

    private static void addSearches(FunctionTable table) {
        binary(table, "position", INTEGER, TextFunctions::position);
        binary(table, "strpos", INTEGER, TextFunctions::position);
        binary(table, "starts_with", SqlType.BOOLEAN, String::startsWith);
        binary(table, "^@", SqlType.BOOLEAN, String::startsWith);
        table.values(
                "replace",
                List.of(TEXT, TEXT, TEXT),
                TEXT,
                args -> join((String) args[2], split((String) args[0], (String) args[1])));
        table.values(
                "split_part",
                List.of(TEXT, TEXT, INTEGER),
                TEXT,
                args -> part(split((String) args[0], (String) args[1]), (Integer) args[2]));
        Routine.NullAware toArray = args -> args[0] instanceof String text
                ? toArray(text, (String) args[1], args.length > 2 ? (String) args[2] : null)
                : null;
        for (List<SqlType> parameters : List.of(List.of(TEXT, TEXT), List.of(TEXT, TEXT, TEXT))) {
            table.add(new Routine("string_to_array", parameters, SqlType.arrayOf(TEXT), toArray));
        }
    }

    /** Without a separator, each character is an element. */
    private static SqlArray toArray(String text, @Nullable String separator, @Nullable String nullText) {
        List<@Nullable String> elements = new ArrayList<>(
                separator == null || text.isEmpty()
                        ? text.codePoints().mapToObj(Character::toString).toList()
                        : split(text, separator));
        elements.replaceAll(element -> Objects.equals(element, nullText) ? null : element);
        return SqlArray.of(elements);
    }

    private static void addEdits(FunctionTable table) {
        binary(table, "||", TEXT, (left, right) -> {
            requireFits((long) left.length() + right.length());
            return left.concat(right);
        });
        unary(table, "reverse", TEXT, text -> new StringBuilder(text).reverse().toString());
        counted(table, "repeat", (text, count) -> {
            requireFits((long) text.length() * count);
            return text.repeat(Math.max(0, count));
        });
        for (String name : List.of("lpad", "rpad")) {
            boolean left = name.equals("lpad");
            counted(table, name, (text, length) -> pad(text, length, " ", left));
            table.values(
                    name,
                    List.of(TEXT, INTEGER, TEXT),
                    TEXT,
                    args -> pad((String) args[0], (Integer) args[1], (String) args[2], left));
        }
        table.values(
                "translate",
                List.of(TEXT, TEXT, TEXT),
                TEXT,
                args -> translate((String) args[0], (String) args[1], (String) args[2]));
        table.values(
                "overlay",
                List.of(TEXT, TEXT, INTEGER),
                TEXT,
                args -> overlay((String) args[0], (String) args[1], (Integer) args[2], length((String) args[1])));
        table.values(
                "overlay",
                List.of(TEXT, TEXT, INTEGER, INTEGER),
                TEXT,
                args -> overlay((String) args[0], (String) args[1], (Integer) args[2], (Integer) args[3]));
    }

    private static void unary(FunctionTable table, String name, SqlType result, Function<String, Object> body) {
        table.values(name, List.of(TEXT), result, args -> body.apply((String) args[0]));
    }

    private static void binary(
            FunctionTable table, String name, SqlType result, BiFunction<String, String, Object> body) {
        table.values(name, List.of(TEXT, TEXT), result, args -> body.apply((String) args[0], (String) args[1]));
    }

    private static void counted(FunctionTable table, String name, BiFunction<String, Integer, String> body) {
        table.values(name, List.of(TEXT, INTEGER), TEXT, args -> body.apply((String) args[0], (Integer) args[1]));
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    private static int octets(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }

    private static String character(int codePoint) {
        if (codePoint == 0
                || !Character.isValidCodePoint(codePoint)
                || Character.getType(codePoint) == Character.SURROGATE) {
            throw new EvaluationException("the argument of chr is not a character");
        }
        return Character.toString(codePoint);
    }

    /** The position after a substring. */
    static long end(int start, int count) {
        if (count < 0) {
            throw new EvaluationException("negative substring length not allowed");
        }
        return (long) start + count;
    }

    /** From one position to before another, counted from 1, as far as they lie in the text. */
    private static String slice(String text, long start, long end) {
        long first = Math.max(1, start);
        long after = Math.min(length(text) + 1L, end);
        if (first >= after) {
            return "";
        }
        int from = text.offsetByCodePoints(0, (int) first - 1);
        return text.substring(from, text.offsetByCodePoints(from, (int) (after - first)));
    }

    private static String trim(String text, String characters, boolean leading, boolean trailing) {
        BitSet trimmed = new BitSet();
        characters.codePoints().forEach(trimmed::set);
        int start = 0;
        int end = text.length();
        while (leading && start < end && trimmed.get(text.codePointAt(start))) {
            start += Character.charCount(text.codePointAt(start));
        }
        while (trailing && start < end && trimmed.get(text.codePointBefore(end))) {
            end -= Character.charCount(text.codePointBefore(end));
        }
        return text.substring(start, end);
    }

    private static int position(String text, String sought) {
        int index = new TextSearch(sought).indexIn(text, 0);
        return index < 0 ? 0 : text.codePointCount(0, index) + 1;
    }

    private static List<String> split(String text, String separator) {
        List<String> parts = new ArrayList<>();
        TextSearch search = new TextSearch(separator);
        int start = 0;
        for (int end = separator.isEmpty() ? -1 : search.indexIn(text, 0);
                end >= 0;
                end = search.indexIn(text, start)) {
            parts.add(end == start ? "" : text.substring(start, end));
            start = end + separator.length();
        }
        parts.add(text.substring(start));
        return parts;
    }

    static String join(String separator, List<String> parts) {
        requireFits(parts.stream().mapToLong(String::length).sum() + (parts.size() - 1L) * separator.length());
        return String.join(separator, parts);
    }

    private static String part(List<String> parts, int number) {
        if (number == 0) {
            throw new EvaluationException("field position must not be zero");
        }
        int index = number > 0 ? number - 1 : parts.size() + number;
        return index >= 0 && index < parts.size() ? parts.get(index) : "";
    }

    private static String pad(String text, int length, String fill, boolean left) {
        long missing = (long) length - length(text);
        if (missing <= 0 || fill.isEmpty()) {
            return slice(text, 1, length + 1L);
        }
        requireFits(length);
        String padding = slice(fill.repeat((int) (missing / length(fill)) + 1), 1, missing + 1);
        return left ? padding + text : text + padding;
    }

    private static String translate(String text, String from, String to) {
        Map<Integer, String> replacements = new HashMap<>();
        PrimitiveIterator.OfInt targets = to.codePoints().iterator();
        from.codePoints()
                .forEachOrdered(codePoint -> replacements.putIfAbsent(
                        codePoint, targets.hasNext() ? Character.toString(targets.nextInt()) : ""));
        StringBuilder translated = new StringBuilder(text.length());
        text.codePoints()
                .forEachOrdered(codePoint ->
                        translated.append(replacements.getOrDefault(codePoint, Character.toString(codePoint))));
        return translated.toString();
    }

    private static String overlay(String text, String placed, int start, int count) {
        long resume = (long) start + count;
        if (start < 1 || resume > Integer.MAX_VALUE) {
            throw new EvaluationException("the position of an OVERLAY is out of range");
        }
        return join(placed, List.of(slice(text, 1, start), slice(text, resume, Long.MAX_VALUE)));
    }
}
