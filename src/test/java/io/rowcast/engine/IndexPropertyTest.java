package io.rowcast.engine;

import static io.rowcast.engine.EngineFixture.MISSING;
import static io.rowcast.engine.EngineFixture.lines;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The index never hides, and never adds to, what a linear scan finds. {@code matchesConsumer} is that scan: it runs each
 * of a consumer's filters in the VM, and here one consumer has them all.
 */
class IndexPropertyTest {

    private static final String DDL = """
            create table t (id int primary key, few int, n bigint, f double precision, d numeric, s text, u uuid,
              at timestamp, flag boolean)""";
    private static final List<String> COLUMNS = List.of("few", "n", "f", "d", "s", "u", "at");
    private static final List<String> OPERATORS =
            List.of("=", "=", "<>", "<", "<=", ">", ">=", "is distinct from", "is not distinct from");
    private static final List<String> PREFIXES =
            List.of("", "a", "é", "\uFFFD", "😀", "customer-0000", "https://example.test/ü/");

    private final EngineFixture db = new EngineFixture(DDL);
    private final Table table = db.table("t");
    private final List<String> registered = new ArrayList<>();
    private final Map<String, String> descriptions = new HashMap<>();
    private SplittableRandom random;
    private int matches;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void anyFilterUnderAddsAndRemoves(long seed) {
        random = new SplittableRandom(seed);
        List<Template> templates = Stream.generate(() -> template(2)).limit(150).toList();

        churn(() -> pick(templates), 500, 60);
    }

    /** Few templates and many binds, so that buckets grow into sorted runs, split, merge and vanish. */
    @ParameterizedTest
    @ValueSource(strings = {"n", "f", "d", "s", "at"})
    void crowdedRangesUnderAddsAndRemoves(String column) {
        random = new SplittableRandom(column.hashCode());
        List<Template> templates = List.of(
                range(column),
                range(column),
                range(column),
                compare(column, ">"),
                compare(column, "<="),
                compare(column, "="),
                join("and", compare("few", "="), range(column)),
                join("and", range(column), compare("few", "<>")),
                join("or", range(column), range(column)),
                compare(column, "<>"));

        churn(() -> pick(templates), 1500, 25);
    }

    /**
     * Mostly narrow ranges, with rows enough for signposts to be made and to go stale. The wider ones are evicted from the
     * short run as it fills, among them twins: branches of one filter with the same range.
     */
    @ParameterizedTest
    @ValueSource(strings = {"n", "f", "s"})
    void narrowRangesAmongWideOnes(String column) {
        random = new SplittableRandom(column.hashCode());
        Template narrow = new Template(column + " between ? and ?", () -> bounds(column, random.nextInt(4)));
        Template twins = new Template(
                "(# between ? and ? and few <> 1) or (# between ? and ? and few <> 2)".replace("#", column), () -> {
                    List<Object> bounds = bounds(column, random.nextInt(150));
                    return Stream.concat(bounds.stream(), bounds.stream()).toList();
                });

        churn(() -> random.nextInt(4) == 0 ? twins : narrow, 800, 150);
    }

    /** A table with a cell for every key, which turns into a hash table and back as it shrinks and grows. */
    @Test
    void serialKeysUnderAddsAndRemoves() {
        random = new SplittableRandom(9);
        List<Template> templates = List.of(
                new Template("n = ?", () -> List.of(random.nextInt(256))),
                new Template("n = ? and few <> ?", () -> List.of(random.nextInt(256), random.nextInt(4))),
                new Template("n = ? and few = ?", () -> List.of(random.nextInt(16), random.nextInt(4))));

        churn(() -> pick(templates), 900, 100);
    }

    /** Every possible tag is taken, and then a key comes that needs more bits than a tag has. */
    @ParameterizedTest
    @ValueSource(longs = {0, -300, 1L << 50, Long.MAX_VALUE - 255})
    void keysThatShareTheirHighBits(long first) {
        Catalog catalog = Catalog.fromDdl("create table t (id bigint primary key)");
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        List<Long> keys = LongStream.concat(LongStream.range(0, 256).map(i -> first + i), LongStream.of(~first))
                .boxed()
                .toList();
        for (int added = 1; added <= keys.size(); added++) {
            engine.register("k" + keys.get(added - 1), Query.of("select * from t where id = ?", keys.get(added - 1)));
            for (int i = 0; i < keys.size(); i++) {
                Outcome outcome =
                        engine.dispatch(Transaction.of("0/1", catalog.table("t").insert(keys.get(i))));
                assertThat(outcome.batches()).hasSize(i < added ? 1 : 0);
            }
        }
    }

    /** With no other filter on the table, nothing removes a match that two branches would both report. */
    @Test
    void listsOfUuidsMatchOnce() {
        random = new SplittableRandom(10);
        List<Template> templates = List.of(in("u", ""), in("u", ""), join("and", in("u", ""), compare("few", "<>")));

        churn(() -> pick(templates), 200, 40);
    }

    @Test
    void expressionsBeyondTheProbeLimitAreStillMatched() {
        random = new SplittableRandom(7);
        Template modulo = new Template("n % ? = ?", () -> List.of(1 + random.nextInt(400), random.nextInt(3)));

        churn(() -> modulo, 400, 20);
    }

    @Test
    void filtersTooWideToInlineAreStillMatched() {
        random = new SplittableRandom(8);
        Template exclusions = Stream.generate(() -> compare("n", "<>"))
                .limit(40)
                .reduce((a, b) -> join("and", a, b))
                .orElseThrow();
        Template choices = Stream.generate(() -> compare("few", "="))
                .limit(20)
                .reduce((a, b) -> join("or", a, b))
                .orElseThrow();
        List<Template> templates =
                List.of(exclusions, join("and", choices, exclusions), join("and", in("s", ""), choices));

        churn(() -> pick(templates), 60, 40);
    }

    /** Grows to the peak, shrinks to nothing and grows again, comparing on random rows all the way. */
    private void churn(Supplier<Template> templates, int peak, int rowsPerStep) {
        for (double share : new double[] {0.02, 0.3, 1, 0.6, 0.9, 0.05, 0, 0.2}) {
            while (registered.size() != (int) (peak * share)) {
                boolean grow = registered.size() < (int) (peak * share);
                if (registered.isEmpty() || grow != (random.nextInt(5) == 0)) {
                    add(templates.get());
                } else {
                    Collections.swap(registered, random.nextInt(registered.size()), registered.size() - 1);
                    assertThat(db.engine.unregister(registered.remove(registered.size() - 1)))
                            .isTrue();
                }
            }
            for (int i = 0; i < rowsPerStep; i++) {
                compareOnOneChange();
            }
        }
        assertThat(matches).isGreaterThan(peak);
    }

    private void add(Template template) {
        String id = "q" + descriptions.size();
        List<Object> binds = template.binds.get();
        descriptions.put(id, template.sql + " with " + binds);
        db.engine.register(Request.of("all", Query.of("select id from t where " + template.sql, binds.toArray()))
                .withId(id));
        registered.add(id);
    }

    private void compareOnOneChange() {
        Object[] before = cells();
        Object[] after = cells();
        RowChange change = pick(List.of(table.insert(after), table.delete(before), table.update(before, after)));
        Transaction transaction = db.transaction(change);

        List<String> scanned = lines(db.engine.matchesConsumer("all", transaction));
        List<String> indexed = lines(db.engine.dispatch(transaction));

        Map<String, Integer> differing = new TreeMap<>();
        scanned.forEach(line -> differing.merge(line, 1, Integer::sum));
        indexed.forEach(line -> differing.merge(line, -1, Integer::sum));
        differing.values().removeIf(surplus -> surplus == 0);
        assertThat(differing.keySet().stream()
                        .map(line -> line + ": " + descriptions.get(line.substring(0, line.indexOf(' ')))))
                .as("%s from %s to %s", change, Arrays.toString(before), Arrays.toString(after))
                .isEmpty();
        matches += indexed.size();
    }

    private Object[] cells() {
        List<Object> cells = new ArrayList<>(List.of(random.nextInt(2)));
        COLUMNS.forEach(column -> cells.add(value(column)));
        cells.add(random.nextInt(5) == 0 ? null : random.nextBoolean());
        if (random.nextInt(6) == 0) {
            cells.set(1 + random.nextInt(cells.size() - 1), MISSING);
        }
        return cells.toArray();
    }

    private Template template(int depth) {
        String column = pick(COLUMNS);
        return switch (random.nextInt(depth == 0 ? 10 : 20)) {
            case 0, 1, 2 -> compare(column, pick(OPERATORS));
            case 3, 4 -> range(column);
            case 5 -> in(column, pick(List.of("", "", "not ")));
            case 6 ->
                fixed(pick(List.of(
                        column + " is null",
                        column + " is not null",
                        "flag",
                        "not flag",
                        "flag is not true",
                        "few < n",
                        "1 = 1",
                        "1 = 0")));
            case 7 -> new Template("s like ?", () -> List.of(text() + pick(List.of("%", "%", "", "_", "%1", "\\"))));
            case 8 -> new Template("12 / few > ? ", () -> List.of(random.nextInt(8)));
            case 9 -> new Template("upper(s) >= upper(?)", () -> List.of(text()));
            case 10, 11, 12, 13, 14 -> join("and", template(depth - 1), template(depth - 1));
            case 15, 16, 17 -> join("or", template(depth - 1), template(depth - 1));
            case 18 -> join("and", template(depth - 1), join("and", template(depth - 1), template(depth - 1)));
            default -> {
                Template inner = template(depth - 1);
                yield new Template(
                        pick(List.of("not (%s)", "(%s) is true", "(%s) is null"))
                                .replace("%s", inner.sql),
                        inner.binds);
            }
        };
    }

    private static Template fixed(String sql) {
        return new Template(sql, List::of);
    }

    private Template compare(String column, String operator) {
        return new Template(column + " " + operator + " ?", () -> Collections.singletonList(value(column)));
    }

    private Template range(String column) {
        return new Template(column + " between ? and ?", () -> {
            int low = random.nextInt(1000);
            String prefix = pick(PREFIXES);
            return random.nextInt(10) == 0
                    ? Arrays.asList(value(column), value(column))
                    : List.of(
                            nth(column, low, prefix),
                            nth(column, low + random.nextInt(1 << random.nextInt(10)), prefix));
        });
    }

    private List<Object> bounds(String column, int width) {
        int low = random.nextInt(1000);
        String prefix = pick(PREFIXES);
        return List.of(nth(column, low, prefix), nth(column, low + width, prefix));
    }

    private Template in(String column, String not) {
        int size = 1 + random.nextInt(9);
        return new Template(
                column + " " + not + "in (" + String.join(", ", Collections.nCopies(size, "?")) + ")",
                () -> Stream.generate(() -> value(column)).limit(size).toList());
    }

    private static Template join(String operator, Template left, Template right) {
        return new Template(
                "(" + left.sql + " " + operator + " " + right.sql + ")",
                () -> Stream.concat(left.binds.get().stream(), right.binds.get().stream())
                        .toList());
    }

    /** As text, so that a bind takes its column's type and a template is planned once. */
    private Object value(String column) {
        if (random.nextInt(25) == 0) {
            return null;
        }
        if (random.nextInt(8) > 0) {
            return nth(column, random.nextInt(random.nextBoolean() ? 12 : 1000), pick(PREFIXES));
        }
        return pick(
                switch (column) {
                    case "n" ->
                        List.of(
                                "" + Long.MIN_VALUE,
                                "" + Long.MAX_VALUE,
                                "-1",
                                "2147483646",
                                "2147483647",
                                "2147483648",
                                "-2147483647",
                                "-2147483648",
                                "-2147483649");
                    case "f" -> List.of("NaN", "Infinity", "-Infinity", "-0", "0", "-1e-300");
                    case "d" ->
                        List.of("NaN", "Infinity", "-Infinity", "1.0", "1.00", "1.00000000000000000001", "1e400");
                    case "s" -> List.of("", "Aa-collides", "BB-collides", "customer-", "https://example.test/");
                    case "at" -> List.of("infinity", "-infinity");
                    default -> List.of(nth(column, 0, ""));
                });
    }

    private static String nth(String column, int n, String prefix) {
        return switch (column) {
            case "few" -> "" + n % 4;
            case "f", "d" -> "" + (n - 100) / 4.0;
            case "s" -> prefix + String.format(Locale.ROOT, "%04d", n);
            case "u" -> new UUID(n % 3 - 1, n % 20).toString();
            case "at" -> LocalDateTime.of(1999, 12, 31, 20, 0).plusMinutes(n).toString();
            default -> "" + n;
        };
    }

    private String text() {
        String whole = nth("s", random.nextInt(12), pick(PREFIXES));
        return whole.substring(0, whole.offsetByCodePoints(whole.length(), -random.nextInt(5)));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private record Template(String sql, Supplier<List<Object>> binds) {}
}
