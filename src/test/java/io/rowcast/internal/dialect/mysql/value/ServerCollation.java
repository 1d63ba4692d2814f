package io.rowcast.internal.dialect.mysql.value;

import io.rowcast.internal.dialect.common.TextRows;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What a server says about single characters under one collation. */
record ServerCollation(Connection connection, String name) {

    private static final int CHUNK = 50_000;

    /** All code points, or those that {@code latin1} has. */
    List<Integer> repertoire() throws SQLException {
        List<Integer> all = IntStream.rangeClosed(
                        0,
                        name.startsWith("latin1")
                                ? 0x2200
                                : name.startsWith("ascii")
                                        ? 0x7F
                                        : name.startsWith("utf8mb3") ? 0xFFFF : Character.MAX_CODE_POINT)
                .filter(point -> point < Character.MIN_SURROGATE || point > Character.MAX_SURROGATE)
                .boxed()
                .toList();
        if (!name.startsWith("latin1")) {
            return all;
        }
        return ask("hex(convert(c using utf32))", all).entrySet().stream()
                .filter(entry -> Integer.parseInt(entry.getValue(), 16) == entry.getKey())
                .map(Map.Entry::getKey)
                .toList();
    }

    Map<Integer, List<Integer>> weights(List<Integer> points) throws SQLException {
        return numbers("hex(weight_string(c))", name.startsWith("utf8") ? 4 : 2, points);
    }

    /** @param function {@code lower} or {@code upper} */
    Map<Integer, List<Integer>> cased(String function, List<Integer> points) throws SQLException {
        return numbers("hex(convert(" + function + "(c) using utf32))", 8, points);
    }

    /** Those that LIKE takes for this character. */
    List<Integer> like(int pattern, List<Integer> points) throws SQLException {
        return ask("c like concat('\\\\', " + character(Integer.toString(pattern)) + ")", points).entrySet().stream()
                .filter(entry -> entry.getValue().equals("1"))
                .map(Map.Entry::getKey)
                .toList();
    }

    /**
     * The texts of two and three characters whose weights are not those of their parts. Unicode's table has them only for a
     * letter with a diacritic or a middle dot, and within the block of a script that is written with vowel signs.
     */
    Map<String, String> contractions() throws SQLException {
        Map<String, String> found = new TreeMap<>();
        addContractions(
                texts(IntStream.range(0x41, 0x530)),
                texts(IntStream.concat(IntStream.range(0x300, 0x370), IntStream.of(0xB7, 0x387))),
                found);
        for (int block = 0x600; block < 0x11E00; block += 0x100) {
            if (block < 0x1D00 || (block >= 0xA800 && block < 0xAC00) || block >= 0x11000) {
                List<String> script = texts(IntStream.range(block, block + 0x100));
                Map<String, String> pairs = new TreeMap<>();
                addContractions(script, script, pairs);
                List<String> parts = texts(
                        pairs.keySet().stream().flatMapToInt(String::codePoints).distinct());
                found.putAll(pairs);
                addContractions(List.copyOf(pairs.keySet()), parts, found);
                addContractions(parts, List.copyOf(pairs.keySet()), found);
            }
        }
        return found;
    }

    private static List<String> texts(IntStream points) {
        return points.mapToObj(Character::toString).toList();
    }

    private void addContractions(List<String> starts, List<String> ends, Map<String, String> found)
            throws SQLException {
        String list =
                "(select h, weight_string(%s) w from json_table(?, '$[*]' columns (h char(24) path '$')) j limit 9999)"
                        .formatted(collated("convert(unhex(h) using utf8mb4)"));
        String whole = "weight_string(" + collated("convert(unhex(concat(a.h, b.h)) using utf8mb4)") + ")";
        String sql = "select concat(a.h, b.h), hex(%1$s) from %2$s a, %2$s b where %1$s <> concat(a.w, b.w)"
                .formatted(whole, list);
        for (List<String> row : TextRows.of(connection, sql, json(starts), json(ends))) {
            found.put(
                    new String(HexFormat.of().parseHex(row.get(0)), StandardCharsets.UTF_8),
                    ByteBuffer.wrap(HexFormat.of().parseHex(row.get(1)))
                            .asCharBuffer()
                            .toString());
        }
    }

    /** An array of their UTF-8, in hexadecimal. */
    static String json(List<String> texts) {
        return texts.stream()
                .map(text -> '"' + HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8)) + '"')
                .toList()
                .toString();
    }

    /** SQL for a text under this collation. */
    String collated(String text) {
        return "(convert(" + text + " using " + name.split("_", 2)[0] + ") collate " + name + ")";
    }

    private String character(String point) {
        return collated("convert(unhex(lpad(hex(" + point + "), 8, '0')) using utf32)");
    }

    private Map<Integer, List<Integer>> numbers(String expression, int digits, List<Integer> points)
            throws SQLException {
        Map<Integer, List<Integer>> all = new TreeMap<>();
        ask(expression, points)
                .forEach((point, hex) -> all.put(
                        point,
                        IntStream.range(0, hex.length() / digits)
                                .mapToObj(i -> Integer.parseInt(hex, i * digits, (i + 1) * digits, 16))
                                .toList()));
        return all;
    }

    private Map<Integer, String> ask(String expression, List<Integer> points) throws SQLException {
        Map<Integer, String> answers = new TreeMap<>();
        for (int start = 0; start < points.size(); start += CHUNK) {
            String sql = "select n, " + expression + " from (select n, " + character("n")
                    + " as c from json_table(?, '$[*]' columns (n int path '$')) j) q";
            for (List<String> row : TextRows.of(
                    connection,
                    sql,
                    points.subList(start, Math.min(points.size(), start + CHUNK))
                            .toString())) {
                answers.put(Integer.valueOf(row.get(0)), row.get(1));
            }
        }
        return answers;
    }
}
