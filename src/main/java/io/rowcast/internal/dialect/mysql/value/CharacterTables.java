package io.rowcast.internal.dialect.mysql.value;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;

/**
 * What a collation does with each character, as the server told it. A file has four tables, each after its name. A line has a
 * first and a last code point and the values of the first; with {@code +} the last value rises with the code point. All
 * numbers are hexadecimal. A fifth table may have contractions: code points that have other weights together than apart, a
 * colon, and those weights.
 */
final class CharacterTables {

    private static final Map<String, CharacterTables> LOADED = new ConcurrentHashMap<>();

    private static final int LONGEST_CONTRACTION = 3;

    private final Runs weights;
    private final Map<String, String> contractions = new HashMap<>();
    private final BitSet contractionStarts = new BitSet();

    /** To the first character that LIKE takes for the same. */
    final Runs likes;

    final Runs lower;
    final Runs upper;

    private CharacterTables(Map<String, List<String>> lines) {
        this.weights = new Runs(lines.getOrDefault("weights", List.of()));
        this.likes = new Runs(lines.getOrDefault("like", List.of()));
        this.lower = new Runs(lines.getOrDefault("lower", List.of()));
        this.upper = new Runs(lines.getOrDefault("upper", List.of()));
        for (String line : lines.getOrDefault("contractions", List.of())) {
            String[] sides = line.split(":", -1);
            contractions.put(text(sides[0]), text(sides[1]));
            contractionStarts.set(text(sides[0]).codePointAt(0));
        }
    }

    private static String text(String numbers) {
        return Arrays.stream(numbers.split(" ", -1))
                .filter(number -> !number.isEmpty())
                .map(number -> Character.toString(Integer.parseInt(number, 16)))
                .collect(Collectors.joining());
    }

    /** One unit for each weight. */
    String weigh(String text) {
        StringBuilder all = new StringBuilder(text.length());
        for (int start = 0, end; start < text.length(); start = end) {
            int point = text.codePointAt(start);
            end = start + Character.charCount(point);
            String together = null;
            for (int count = 1, next = end;
                    count < LONGEST_CONTRACTION && next < text.length() && contractionStarts.get(point);
                    count++) {
                next = text.offsetByCodePoints(next, 1);
                String found = contractions.get(text.substring(start, next));
                if (found != null) {
                    together = found;
                    end = next;
                }
            }
            if (together == null) {
                weights.append(point, all);
            } else {
                all.append(together);
            }
        }
        return all.toString();
    }

    /** One of this package's resources. */
    static CharacterTables named(String name) {
        return LOADED.computeIfAbsent(name, CharacterTables::load);
    }

    private static CharacterTables load(String name) {
        Map<String, List<String>> lines = new HashMap<>();
        try (InputStream file =
                        Objects.requireNonNull(CharacterTables.class.getResourceAsStream(name + ".txt.gz"), name);
                BufferedReader text = new BufferedReader(
                        new InputStreamReader(new GZIPInputStream(file), StandardCharsets.US_ASCII))) {
            List<String> table = new ArrayList<>();
            for (String line = text.readLine(); line != null; line = text.readLine()) {
                if (line.contains(" ")) {
                    table.add(line);
                } else {
                    table = new ArrayList<>();
                    lines.put(line, table);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new CharacterTables(lines);
    }

    /** Values for ranges of code points. One that is in no range stands for itself. */
    static final class Runs {

        /** The alphabets of Europe and the Near East need no search. */
        private static final int DIRECT = 0x800;

        private final int[] firsts;
        private final int[] lasts;
        private final boolean[] rising;
        private final int[][] values;
        private final int[] direct = new int[DIRECT];

        Runs(List<String> lines) {
            firsts = new int[lines.size()];
            lasts = new int[lines.size()];
            rising = new boolean[lines.size()];
            values = new int[lines.size()][];
            for (int i = 0; i < firsts.length; i++) {
                String line = lines.get(i);
                rising[i] = line.endsWith("+");
                int[] numbers = Arrays.stream(line.replace("+", "").split(" ", -1))
                        .mapToInt(number -> Integer.parseInt(number, 16))
                        .toArray();
                firsts[i] = numbers[0];
                lasts[i] = numbers[1];
                values[i] = Arrays.copyOfRange(numbers, 2, numbers.length);
            }
            Arrays.setAll(direct, this::search);
        }

        String apply(String text) {
            StringBuilder mapped = new StringBuilder(text.length());
            for (int i = 0; i < text.length(); ) {
                int point = text.codePointAt(i);
                i += Character.charCount(point);
                append(point, mapped);
            }
            return mapped.toString();
        }

        void append(int point, StringBuilder out) {
            int run = point < DIRECT ? direct[point] : search(point);
            if (run < 0) {
                out.appendCodePoint(point);
                return;
            }
            int[] ofFirst = values[run];
            for (int i = 0; i < ofFirst.length; i++) {
                out.appendCodePoint(ofFirst[i] + (rising[run] && i == ofFirst.length - 1 ? point - firsts[run] : 0));
            }
        }

        private int search(int point) {
            int found = Arrays.binarySearch(firsts, point);
            int run = found >= 0 ? found : -found - 2;
            return run >= 0 && point <= lasts[run] ? run : -1;
        }
    }
}
