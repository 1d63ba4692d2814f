package io.rowcast.internal.dialect.mysql.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.internal.dialect.common.TextRows;
import io.rowcast.internal.type.Ordering;
import io.rowcast.throwaway.mysql.Product;
import io.rowcast.throwaway.mysql.ThrowawayMySql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The collations against both servers. {@code -Drowcast.everyCharacter=true} asks about all of Unicode, and not a sample. */
class TextRulesTest {

    private static final boolean EVERY_CHARACTER = Boolean.getBoolean("rowcast.everyCharacter");
    private static final int PAIRS = EVERY_CHARACTER ? 50_000 : 400;

    /** What contracts, expands, is ignored or is padded under some collation. */
    private static final int[] LETTERS =
            " \t\u0000\u00a0aAáäåbsSßæeEl·Lchйи\u0306\u0301가\u1100\u1161😀😁\ufffd\uf900\u8c48เก\u0cc6\u0cc2\u0cd5\u0fb2\u0f71\u0f80%％€"
                    .codePoints()
                    .toArray();

    @ParameterizedTest
    @EnumSource
    void textsCompareAsOnTheServer(Product product) throws SQLException {
        assumeTrue(product.isExpected(), product + " is not installed");
        List<String> checked = new ArrayList<>();
        try (Connection connection = ThrowawayMySql.shared(product).connect("")) {
            String names = "select %s from information_schema.collation_character_set_applicability"
                    .formatted(product == Product.MYSQL ? "collation_name" : "full_collation_name");
            for (String name : TextRows.column(connection, names)) {
                Optional<TextRules> rules = TextRules.of(TextRules.collation(name));
                if (rules.isPresent()) {
                    ServerCollation collation = new ServerCollation(connection, name);
                    List<Integer> repertoire = collation.repertoire();
                    checkCharacters(collation, rules.get(), repertoire);
                    checkPairs(collation, rules.get(), repertoire);
                    checked.add(name);
                }
            }
        }
        assertThat(checked)
                .contains(
                        product == Product.MYSQL ? "utf8mb4_0900_ai_ci" : "utf8mb4_uca1400_ai_ci",
                        "utf8mb4_general_ci",
                        "utf8mb4_bin");
    }

    private static void checkCharacters(ServerCollation collation, TextRules rules, List<Integer> repertoire)
            throws SQLException {
        List<Integer> points = repertoire.stream()
                .filter(point -> EVERY_CHARACTER || point < 0x250 || point % (point < 0x20000 ? 211 : 20_011) == 0)
                .toList();
        CharacterTables tables = CharacterTables.named(rules.tables());
        if (!rules.binary()) {
            assertThat(differing(collation.weights(points), tables::weigh))
                    .as("weights in %s", collation.name())
                    .isEmpty();
        }
        assertThat(differing(collation.cased("lower", points), rules::lower))
                .as("lower in %s", collation.name())
                .isEmpty();
        assertThat(differing(collation.cased("upper", points), rules::upper))
                .as("upper in %s", collation.name())
                .isEmpty();
    }

    private static List<String> differing(Map<Integer, List<Integer>> servers, UnaryOperator<String> ours) {
        return servers.entrySet().stream()
                .filter(entry -> !ours.apply(Character.toString(entry.getKey()))
                        .equals(entry.getValue().stream()
                                .map(Character::toString)
                                .collect(Collectors.joining())))
                .map(entry -> Integer.toHexString(entry.getKey()))
                .limit(20)
                .toList();
    }

    private static void checkPairs(ServerCollation collation, TextRules rules, List<Integer> repertoire)
            throws SQLException {
        int[] letters = Arrays.stream(LETTERS)
                .filter(point -> Collections.binarySearch(repertoire, point) >= 0)
                .toArray();
        Random random = new Random(1);
        List<List<String>> pairs = Stream.generate(() -> {
                    String start = text(random, letters);
                    return List.of(
                            start + text(random, letters),
                            (random.nextBoolean() ? start : rules.upper(start)) + text(random, letters));
                })
                .limit(PAIRS)
                .toList();
        String json = pairs.stream().map(ServerCollation::json).toList().toString();
        String one = collation.collated("convert(unhex(a) using utf8mb4)");
        String other = collation.collated("convert(unhex(b) using utf8mb4)");
        List<List<String>> answers = TextRows.of(
                collation.connection(),
                "select (%1$s > %2$s) - (%1$s < %2$s), %1$s like replace(%2$s, '%%', '\\\\%%')".formatted(one, other)
                        + " from json_table(?, '$[*]' columns (n for ordinality, a text path '$[0]', b text path '$[1]')) j order by n",
                json);
        for (int i = 0; i < pairs.size(); i++) {
            String left = pairs.get(i).get(0);
            String right = pairs.get(i).get(1);
            int order = Integer.parseInt(answers.get(i).get(0));
            String what = collation.name() + " " + left.codePoints().boxed().toList() + " "
                    + right.codePoints().boxed().toList();
            Ordering ordering = rules.ordering();
            assertThat(Integer.signum(ordering.compare(left, right))).as(what).isEqualTo(order);
            assertThat(ordering.equalityKey(left).equals(ordering.equalityKey(right)))
                    .as(what)
                    .isEqualTo(order == 0);
            assertThat(Long.compare(ordering.rank(left), ordering.rank(right)))
                    .as(what)
                    .isIn(0, order);
            assertThat(rules.foldedForLike(left).equals(rules.foldedForLike(right)))
                    .as("LIKE " + what)
                    .isEqualTo(answers.get(i).get(1).equals("1"));
        }
    }

    private static String text(Random random, int[] letters) {
        return random.ints(random.nextInt(3), 0, letters.length)
                .mapToObj(i -> Character.toString(letters[i]))
                .collect(Collectors.joining());
    }
}
