package io.rowcast.internal.dialect.postgres.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.internal.dialect.common.LikePattern;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.Collation;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** LIKE and the case functions against a real server. */
class TextMatchingTest {

    private static Connection connection;

    @BeforeAll
    static void connect() throws SQLException {
        ThrowawayPostgres server = ThrowawayPostgres.shared();
        connection = server.connect(server.createDatabase());
        try (Statement statement = connection.createStatement()) {
            statement.execute("""
                    create function verdict(t text, p text) returns text language plpgsql as $$
                    begin return t like p; exception when invalid_escape_sequence then return 'error'; end $$""");
        }
    }

    @AfterAll
    static void disconnect() throws SQLException {
        connection.close();
    }

    @Test
    void everyShortPatternAgrees() throws SQLException {
        List<String> texts = words(List.of("a", "😀", "\\"), 3);
        List<String> patterns = words(List.of("a", "😀", "%", "_", "\\"), 4);

        assertAgreement(
                patterns.stream().flatMap(pattern -> texts.stream()).toList(),
                patterns.stream()
                        .flatMap(pattern -> texts.stream().map(text -> pattern))
                        .toList());
    }

    @Test
    void longSegmentsAgree() throws SQLException {
        Random random = new Random(1);
        List<String> texts = new ArrayList<>();
        List<String> patterns = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            String text = random.ints(400, 0, 12)
                    .mapToObj(pick -> pick == 0 ? "b" : "a")
                    .collect(Collectors.joining());
            int start = random.nextInt(200);
            char[] segment =
                    text.substring(start, start + 1 + random.nextInt(200)).toCharArray();
            random.ints(random.nextInt(3), 0, segment.length)
                    .forEach(place -> segment[place] = "_b%".charAt(random.nextInt(3)));
            texts.add(text);
            patterns.add("%" + new String(segment) + "%");
        }

        assertAgreement(texts, patterns);
    }

    /** A matcher that backtracks, or starts again at each position, would not finish. */
    @Test
    void hostilePatternsFinish() {
        String text = "a".repeat(2_000_000);

        assertThat(new LikePattern("%a_".repeat(5000) + "%b%").matches(text)).isFalse();
        assertThat(new LikePattern("%" + "a".repeat(500_000) + "b%").matches(text))
                .isFalse();
        assertThat(new LikePattern("%" + "a_".repeat(511) + "b%").matches(text)).isFalse();
        assertThatThrownBy(() -> new LikePattern("%" + "a_".repeat(513) + "%")).hasMessageContaining("1,024");
    }

    @Test
    void refusesToBuildAHugeText() {
        FunctionTable table = new FunctionTable();
        TextFunctions.addTo(table);
        Routine.OnValues repeat =
                (Routine.OnValues) table.overloads("repeat").get(0).body();

        assertThatThrownBy(() -> repeat.apply(new Object[] {"ab", Integer.MAX_VALUE}))
                .isInstanceOf(EvaluationException.class)
                .hasMessageContaining("16,777,216");
    }

    @ParameterizedTest
    @CsvSource({"C, ASCII", "C.utf8, SIMPLE_UNICODE", "und-x-icu, FULL_UNICODE"})
    void caseAgreesForEveryCharacter(String collation, Collation.CaseRules rules) throws SQLException {
        boolean installed = !ask(
                        "select collname from pg_collation, unnest(?::text[]) n where collname = n", List.of(collation))
                .isEmpty();
        assumeTrue(installed || "true".equals(System.getenv("CI")), "this server lacks the collation " + collation);
        List<String> texts = Stream.concat(
                        IntStream.range(1, 0x1F000)
                                .filter(codePoint -> Character.isDefined(codePoint)
                                        && Character.getType(codePoint) != Character.SURROGATE
                                        && Character.getType(codePoint) != Character.OTHER_LETTER)
                                .mapToObj(codePoint ->
                                        Character.toString(codePoint) + "aA" + Character.toString(codePoint)),
                        words(List.of("Σ", "A", "1", ".", "\u0301"), 4).stream())
                .filter(text -> (text + text.toUpperCase(Locale.ROOT))
                        .codePoints()
                        .mapToObj(Character.UnicodeBlock::of)
                        .noneMatch(TextMatchingTest::isRecent))
                .toList();

        for (String name : List.of("lower", "upper", "initcap")) {
            Optional<Routine> function = LetterCase.function(name, rules);
            if (function.isPresent()) {
                List<String> expected =
                        ask("select " + name + "(t collate \"" + collation + "\") from unnest(?::text[]) t", texts);
                Routine.OnValues body = (Routine.OnValues) function.get().body();
                assertThat(IntStream.range(0, texts.size())
                                .filter(i -> !expected.get(i).equals(body.apply(new Object[] {texts.get(i)})))
                                .mapToObj(
                                        i -> Integer.toHexString(texts.get(i).codePointAt(0)) + " " + expected.get(i)))
                        .as(name)
                        .isEmpty();
            }
        }
    }

    /** A server's libraries may be older than these letters, which date from Unicode 11 or later. */
    private static boolean isRecent(Character.UnicodeBlock block) {
        return Set.of("GEORGIAN_EXTENDED", "LATIN_EXTENDED_D", "MEDEFAIDRIN").contains(String.valueOf(block));
    }

    private static void assertAgreement(List<String> texts, List<String> patterns) throws SQLException {
        List<String> expected =
                ask("select verdict(t, p) from unnest(?::text[], ?::text[]) pairs (t, p)", texts, patterns);
        assertThat(expected).contains("true", "false");
        for (int i = 0; i < texts.size(); i++) {
            assertThat(verdict(texts.get(i), new LikePattern(patterns.get(i))))
                    .as("%s like %s", texts.get(i), patterns.get(i))
                    .isEqualTo(expected.get(i));
        }
    }

    /** Also checks what the pattern promises the index. */
    private static String verdict(String text, LikePattern pattern) {
        if (!text.startsWith(pattern.prefix())) {
            assertThat(pattern.matches(text)).isFalse();
            return "false";
        }
        if (pattern.matchesOnlyPrefix() || pattern.matchesAllWithPrefix()) {
            assertThat(pattern.matches(text))
                    .isEqualTo(pattern.matchesAllWithPrefix() || text.equals(pattern.prefix()));
        }
        try {
            return String.valueOf(pattern.matches(text));
        } catch (EvaluationException e) {
            return "error";
        }
    }

    private static List<String> words(List<String> letters, int longest) {
        List<String> words = new ArrayList<>(List.of(""));
        if (longest > 0) {
            words(letters, longest - 1).forEach(rest -> letters.forEach(letter -> words.add(letter + rest)));
        }
        return words;
    }

    private static List<String> ask(String sql, List<?>... arrays) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < arrays.length; i++) {
                statement.setArray(i + 1, connection.createArrayOf("text", arrays[i].toArray()));
            }
            List<String> answers = new ArrayList<>();
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    answers.add(result.getString(1));
                }
            }
            return answers;
        }
    }
}
