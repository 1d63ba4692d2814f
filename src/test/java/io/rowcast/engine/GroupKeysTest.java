package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.RetainPlan;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.sql.Analyzer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which grouping values are a group's key, when it is retained and when it is read again. */
class GroupKeysTest {

    private static InspectedShop shop;

    @BeforeAll
    static void start() throws SQLException {
        shop = new InspectedShop("""
                create table a (id int primary key, x int, y int);
                create table b (like a including all);
                create table c (like a including all);
                create table line (id bigint, n int, x int, primary key (id, n));
                create table coded (code varchar(9) primary key, padded char(3));
                create table bag (id int, x int);
                select setseed(0.5);
                insert into a select n, nullif((random() * 7)::int, 0), n % 2 from generate_series(1, 12) n;
                insert into b select n, nullif((random() * 7)::int, 0), n % 2 from generate_series(2, 9) n;
                insert into c select n, nullif((random() * 7)::int, 0), n % 2 from generate_series(3, 14) n""");
    }

    @AfterAll
    static void stop() throws SQLException {
        shop.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            select distinct a.x, a.id, a.y from a join b on b.x = a.id                                  | [1]
            select a.id, a.x, count(*) from a left join b on b.x = a.id group by a.id, a.x              | [0]
            select distinct * from coded                                                                | [0]
            select distinct * from line                                                                 | [0, 1]
            select distinct id, x from line                                                             | [0, 1]
            select distinct * from bag                                                                  | [0, 1]
            select distinct a.id, b.x, c.id from a join b on b.id = a.x left join c on c.id = b.x       | [0]
            select distinct l.id, l.n, a.y from line l, a where a.id = l.id                             | [0, 1]
            select distinct a.id, c.y from a join b on b.x = a.id left join c on c.id = a.x             | [0]
            select distinct a.id, c.y from a join b on b.x = a.id left join c on c.id = a.x and b.y = 1 | [0, 1]
            select distinct a.id, b.x, b.id from a join b on b.x = a.id                                 | [0, 2]
            select distinct a.id, l.x from a join line l on l.id = a.x                                  | [0, 1]
            select distinct one.code, two.code from coded one join coded two on two.code = one.padded   | [0, 1]
            select distinct code::bpchar, padded from coded                                             | [0, 1]
            """)
    void aPrimaryKeyStandsForWhatItDecides(String sql, String key) throws SQLException {
        assertThat(retainedKey(sql)).hasToString(key);
        assertThat(shop.inspect(sql).key()).hasToString(key);
    }

    @Test
    void rollUpKeepsAllColumns() throws SQLException {
        assertThat(shop.inspect("select distinct id, x from a group by rollup (id, x)")
                        .key())
                .containsExactly(0, 1);
    }

    @Test
    void noTwoOfTheDatabasesRowsHaveOneKey() throws SQLException {
        Random random = new Random(1);
        int narrowed = 0;
        for (int i = 0; i < 150 * Integer.getInteger("rowcast.seeds", 1); i++) {
            String sql = query(random);
            List<Object[]> rows = shop.returned(sql);
            for (List<Integer> key : List.of(retainedKey(sql), shop.inspect(sql).key())) {
                assertThat(rows.stream()
                                .map(row -> key.stream().map(at -> row[at]).toList()))
                        .as("key %s of %s", key, sql)
                        .doesNotHaveDuplicates();
                narrowed += key.size() < 3 ? 1 : 0;
            }
        }
        assertThat(narrowed).isGreaterThan(60);
    }

    private static String query(Random random) {
        String from = random.nextBoolean()
                ? "a" + join(random, "b", "a", "b") + join(random, "c", "ab", "c")
                : "a" + join(random, "(b" + join(random, "c", "b", "c") + ")", "a", "bc");
        List<String> columns = new ArrayList<>(List.of(table(random, "abc") + ".id"));
        Stream.generate(() -> column(random, "abc"))
                .filter(column -> !columns.contains(column))
                .limit(2)
                .forEach(columns::add);
        return "select distinct " + String.join(", ", columns) + " from " + from;
    }

    private static String join(Random random, String joined, String left, String right) {
        return List.of(" join ", " left join ", " left join ", " right join ").get(random.nextInt(4))
                + joined + " on " + column(random, left) + " = " + column(random, right)
                + (random.nextInt(3) == 0 ? " and " + table(random, left + right) + ".y = 1" : "");
    }

    private static String column(Random random, String tables) {
        return table(random, tables) + (random.nextBoolean() ? ".id" : ".x");
    }

    private static char table(Random random, String tables) {
        return tables.charAt(random.nextInt(tables.length()));
    }

    private static List<Integer> retainedKey(String sql) {
        Analyzer analyzer = shop.catalog().analyzer();
        RetainPlan plan = analyzer.retain(analyzer.scan(sql), List.of());
        List<Expr> outputs =
                plan.outputs().stream().map(SelectPlan.Output::value).toList();
        return plan.relation().key().stream()
                .map(cell -> SelectPlan.positionOf(cell, outputs))
                .toList();
    }
}
