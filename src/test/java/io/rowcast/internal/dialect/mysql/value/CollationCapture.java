package io.rowcast.internal.dialect.mysql.value;

import io.rowcast.throwaway.mysql.Product;
import io.rowcast.throwaway.mysql.ThrowawayMySql;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/**
 * Writes the files that {@link CharacterTables} reads. Run it on the test class path, in the repository's root, with a product and
 * its collations: {@code MARIADB utf8mb4_uca1400_ai_ci}. The others are from {@code MYSQL}.
 */
public final class CollationCapture {

    private static final Path FOLDER = Path.of("src/main/resources/io/rowcast/internal/dialect/mysql/value");

    /** A class of this size that LIKE splits into single characters is not asked about each. */
    private static final int HUGE = 10_000;

    private CollationCapture() {}

    public static void main(String[] args) throws Exception {
        try (ThrowawayMySql server = ThrowawayMySql.start(Product.valueOf(args[0]));
                Connection connection = server.connect("")) {
            for (String name : List.of(args).subList(1, args.length)) {
                capture(new ServerCollation(connection, name));
            }
        }
    }

    private static void capture(ServerCollation collation) throws IOException, SQLException {
        List<Integer> points = collation.repertoire();
        Map<Integer, List<Integer>> weights = collation.weights(points);
        try (Writer out = new OutputStreamWriter(
                new GZIPOutputStream(Files.newOutputStream(FOLDER.resolve(collation.name() + ".txt.gz"))),
                StandardCharsets.US_ASCII)) {
            write("weights", weights, out);
            write("like", likes(collation, weights), out);
            write("lower", collation.cased("lower", points), out);
            write("upper", collation.cased("upper", points), out);
            out.write("contractions\n");
            for (Map.Entry<String, String> each : collation.contractions().entrySet()) {
                out.write(hex(each.getKey()) + ":" + hex(each.getValue()) + "\n");
            }
        }
    }

    private static String hex(String text) {
        return text.codePoints().mapToObj(Integer::toHexString).collect(Collectors.joining(" "));
    }

    private static Map<Integer, List<Integer>> likes(ServerCollation collation, Map<Integer, List<Integer>> weights)
            throws SQLException {
        Map<Integer, List<Integer>> firsts = new TreeMap<>();
        for (List<Integer> equal : weights.keySet().stream()
                .collect(Collectors.groupingBy(weights::get))
                .values()) {
            Set<Integer> rest = new LinkedHashSet<>(equal);
            for (int alone = 0; rest.size() > 1 && (rest.size() < HUGE || alone < 3); ) {
                int first = rest.iterator().next();
                List<Integer> alike = collation.like(first, List.copyOf(rest));
                alike.forEach(point -> firsts.put(point, List.of(first)));
                alike.forEach(rest::remove);
                rest.remove(first);
                alone = alike.size() > 1 ? 0 : alone + 1;
            }
        }
        return firsts;
    }

    private static void write(String table, Map<Integer, List<Integer>> values, Writer out) throws IOException {
        out.write(table + "\n");
        List<Integer> points = values.keySet().stream()
                .filter(point -> !values.get(point).equals(List.of(point)))
                .toList();
        for (int start = 0, end; start < points.size(); start = end) {
            int level = endOfRun(points, values, start, 0);
            end = Math.max(level, endOfRun(points, values, start, 1));
            out.write(Stream.concat(
                            Stream.of(points.get(start), points.get(end - 1)), values.get(points.get(start)).stream())
                    .map(Integer::toHexString)
                    .collect(Collectors.joining(" ", "", end > level ? "+\n" : "\n")));
        }
    }

    private static int endOfRun(List<Integer> points, Map<Integer, List<Integer>> values, int start, int step) {
        List<Integer> expected = new ArrayList<>(values.get(points.get(start)));
        int end = start;
        while (end < points.size()
                && points.get(end) == points.get(start) + end - start
                && values.get(points.get(end)).equals(expected)) {
            end++;
            if (!expected.isEmpty()) {
                expected.set(expected.size() - 1, expected.get(expected.size() - 1) + step);
            }
        }
        return end;
    }
}
