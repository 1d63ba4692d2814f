package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.RowcastException;
import io.rowcast.internal.read.ReadStatement;
import io.rowcast.internal.read.ReadStatements;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Groups, virtual tables and windows mean what they mean to the database, both when read and when followed. */
class GroupedQueriesTest {

    private static final Pattern TOKEN = Pattern.compile("'[^']*'|\"[^\"]*\"|[\\w.]+|[-+*/<>=%|:]+|\\S");

    private static SampleDatabase database;
    private static Catalog catalog;
    private static JdbcReader reader;

    @BeforeAll
    static void start() throws SQLException {
        database = new SampleDatabase("UTC");
        new SampleWriter(database).insertInTurn(6);
        database.execute("""
                create table sale (id int primary key, shop text, qty int, price numeric(8, 2), amount numeric,
                    paid boolean, at timestamptz, day date, note text, code varchar(3), english text collate "en-x-icu",
                    tags text[], doc json, ip inet);
                insert into sale select i, (array['a', 'b', 'A', null])[1 + i % 4], nullif(i % 5, 0), i * 1.25, i / 4.0,
                    nullif(i % 3, 2) = 0, timestamptz '2024-01-01' + nullif(i, 4) * interval '7 hours 40 minutes',
                    date '2024-01-20' + nullif(i, 2) * 5, nullif('n' || i % 2, 'n1'), chr(120 + i % 2), chr(96 + i % 3),
                    array[(i % 2)::text], json_build_object('k', i % 3), nullif(inet '10.0.0.1' + i, '10.0.0.2')
                    from generate_series(1, 12) i;
                create table pair (a int, b int, c text, primary key (a, b));
                insert into pair values (1, 1, 'x'), (1, 2, null);
                create view daily as select *, date_trunc('day', at) window_start,
                    date_trunc('day', at) + '1 day' window_end from sale where at is not null
                """);
        catalog = Catalog.read(database.connection());
        reader = new JdbcReader(catalog, database.connect(), Duration.ofMinutes(1));
    }

    @AfterAll
    static void stop() throws SQLException {
        database.close();
    }

    static List<String> served() {
        return SampleDatabase.lines("grouped-queries.txt");
    }

    static List<String> refused() {
        return SampleDatabase.lines("grouped-refusals.txt");
    }

    @ParameterizedTest
    @MethodSource("served")
    void isKept(String line) throws SQLException {
        String[] texts = line.split(" => ", -1);
        String reference = texts[texts.length - 1];
        KeptResult result = kept(Query.of(texts[0]));
        assertThat(result.columns().stream().map(column -> column.name() + " " + column.type()))
                .isEqualTo(database.describe(SampleQuery.of(reference)));
        List<String> expected = KeptResult.expected(database, reference);
        assertThat(result.rows()).as("when read").isEqualTo(expected);

        result.dispatch(writingAnew());
        assertThat(result.rows()).as("when followed").isEqualTo(expected);
    }

    @ParameterizedTest
    @MethodSource("refused")
    void isRefused(String line) {
        String[] parts = line.split(" +\\| ", 3);
        assertThatThrownBy(() -> kept(Query.of(parts[2])))
                .hasMessageStartingWith(parts[0])
                .hasMessageContaining(parts[1]);
        assertThat(isValid(parts[2])).as("the database runs it").isEqualTo(parts[0].equals("NEEDS_REREAD"));
    }

    @Test
    void bindsStandAnywhere() throws SQLException {
        assertAgrees(
                Query.named(
                        "select date_trunc(:unit, at), sum(qty * :n) + :n from sale where shop <> :shop"
                                + " group by date_trunc(:unit, at) having count(*) filter (where shop = :a) < :n",
                        Map.of("unit", "day", "n", 2, "shop", "b", "a", "a")),
                "select date_trunc('day', at), sum(qty * 2) + 2 from sale where shop <> 'b'"
                        + " group by 1 having count(*) filter (where shop = 'a') < 2");
        assertAgrees(
                Query.of("select ?, qty > ?, count(?) from sale group by 1, 2 having sum(qty) > ?", "x", "2", null, 1),
                "select 'x', qty > 2, 0 from sale group by 2 having sum(qty) > 1");
        assertAgrees(
                Query.of(
                        "with s as (select ? as k, ? is null as unused, at + ? as due from sale where id = any(?))"
                                + " select k || k || ?, window_start from tumble(s, due, '1 day') where window_end > ?",
                        "k",
                        "u",
                        "1 day",
                        List.of(1, 5, 9),
                        "!",
                        "2024-01-03"),
                "select 'kk!', window_end from daily where id in (5, 9)");
    }

    @Test
    void intoStatementsAndViewsAreVirtualTables() throws SQLException {
        assertAgrees(
                Query.of(
                        "select shop, at, qty * ? as n into big from sale where qty > ?;"
                                + " select window_start, sum(n) from tumble(big, at, '1 day') where shop <> ? group by 1",
                        3,
                        1,
                        "b"),
                "select window_start, sum(qty * 3) from daily where qty > 1 and shop <> 'b' group by 1");
        Catalog withViews = catalog.withViews(Map.of("by_shop", "select shop, count(*) n from sale group by 1"));
        assertThat(new KeptResult(database, withViews, Query.of("select n from by_shop where shop = ?", "a"))
                        .read(reader)
                        .rows())
                .containsExactly("[3]");
    }

    @Test
    void bootstrapLeavesOutRowsOfEndedWindows() throws SQLException {
        ReadStatements statements = new ReadStatements(catalog.dialect(), catalog.analyzer(), catalog.values());
        Instant noon = Instant.parse("2024-01-04T12:00:00Z");
        ReadStatement rows = statements.bootstrap(
                "select qty from tumble(sale, at, '1 day') where id = ? or id in (10, 11)", new Object[] {9}, noon);
        assertThat(RecordedRead.rows(reader, rows))
                .containsExactlyInAnyOrder(
                        Arrays.asList(null, "10", "2024-01-04 00:00:00+00", "2024-01-05 00:00:00+00"),
                        List.of("1", "11", "2024-01-04 00:00:00+00", "2024-01-05 00:00:00+00"));
        ReadStatement groups = statements.bootstrap(
                "select count(*) from tumble(sale, day, '1 month', 'UTC') group by window_start",
                new Object[0],
                Instant.parse("2024-03-15T00:00:00Z"));
        assertThat(RecordedRead.rows(reader, groups))
                .containsExactly(List.of("2024-03-01 00:00:00", "2024-04-01 00:00:00", "4"));
    }

    @Test
    void generatedQueriesAgreeAsSubqueriesAndAsKeys() throws SQLException {
        Random random = new Random(Integer.getInteger("rowcast.firstSeed", 1));
        QueryGenerator generator = new QueryGenerator(random, database);
        String computed = Arrays.stream(SampleColumn.values())
                .map(column -> "case when id <> 1 then %1$s end as %1$s".formatted(column.sqlName()))
                .collect(Collectors.joining(", ", "with sample as (select id, ", " from sample) "));
        List<UnaryOperator<String>> wrappers = List.of(
                sql -> computed + sql,
                sql -> "select *, a is null from (" + sql + ") q (i, a) where i <> 2",
                sql -> "select count(a), sum(i) filter (where a is not null) from (" + sql + ") q (i, a)",
                sql -> "with q (i, a) as (" + sql + ") select count(*), sum(i) from q group by a",
                sql -> sql + " group by id");
        List<String> differences = new ArrayList<>();
        int compared = 0;
        for (int i = 0; i < 600 * Integer.getInteger("rowcast.seeds", 1); i++) {
            SampleQuery inner = generator.next();
            UnaryOperator<String> wrapper = wrappers.get(i % wrappers.size());
            String inlined = wrapper.apply(inner.inlined());
            Query query = Query.of(
                    wrapper.apply(inner.query().sql()),
                    inner.query().bindsFor(catalog.analyzer().scan(inner.query().sql())));
            if (!isServed(inner.query()) || !isValid(inner.inlined()) || !isValid(inlined)) {
                continue;
            }
            try {
                if (!kept(query).rows().equals(KeptResult.expected(database, inlined))) {
                    differences.add(inlined);
                }
                compared++;
            } catch (RowcastException e) {
                if (!e.code().equals("NEEDS_REREAD") && !ReadStatementsTest.asksForACast(inner, e)) {
                    differences.add(inlined + ": " + e.getMessage());
                }
            } catch (AssertionError e) {
                differences.add(inlined + ": " + e.getMessage());
            }
        }
        assertThat(differences).isEmpty();
        assertThat(compared).isGreaterThan(250);
    }

    @Test
    void mangledQueryIsRefusedOrAgrees() throws SQLException {
        Random random = new Random(Integer.getInteger("rowcast.firstSeed", 1));
        List<String> queries =
                served().stream().filter(line -> !line.contains(" => ")).toList();
        List<String> differences = new ArrayList<>();
        int compared = 0;
        for (int i = 0; i < 1500 * Integer.getInteger("rowcast.seeds", 1); i++) {
            List<String> tokens = TOKEN.matcher(queries.get(i % queries.size()))
                    .results()
                    .map(MatchResult::group)
                    .collect(Collectors.toCollection(ArrayList::new));
            int place = random.nextInt(tokens.size());
            String token = random.nextInt(3) == 0 ? tokens.get(place) : tokens.remove(place);
            if (random.nextInt(3) > 0) {
                tokens.add(random.nextInt(tokens.size() + 1), token);
            }
            String sql = String.join(" ", tokens);
            try {
                new SubscriptionEngine(catalog).describe(Query.of(sql));
            } catch (RowcastException refusal) {
                if (!refusal.code().equals("NEEDS_REREAD") && isValid(sql)) {
                    differences.add(sql + ": " + refusal.getMessage());
                }
                continue;
            }
            if (isValid(sql)) {
                compared++;
                if (!kept(Query.of(sql)).rows().equals(KeptResult.expected(database, sql))) {
                    differences.add(sql);
                }
            }
        }
        assertThat(differences).isEmpty();
        assertThat(compared).isGreaterThan(100);
    }

    private static void assertAgrees(Query query, String reference) throws SQLException {
        KeptResult result = kept(query);
        List<String> expected = KeptResult.expected(database, reference);
        assertThat(result.rows()).isNotEmpty().isEqualTo(expected);
        result.dispatch(writingAnew());
        assertThat(result.rows()).isEqualTo(expected);
    }

    private static KeptResult kept(Query query) throws SQLException {
        return new KeptResult(database, catalog, query).read(reader);
    }

    /** Empties the tables, and inserts the rows that they have. Its position is after every fence. */
    private static Transaction writingAnew() throws SQLException {
        List<RowChange> changes = new ArrayList<>();
        for (String name : List.of("sale", "pair")) {
            Table table = catalog.table(name);
            changes.add(table.truncate());
            database.rows("select row_number() over (), * from " + name)
                    .values()
                    .forEach(row ->
                            changes.add(table.insert(row.subList(1, row.size()).toArray())));
        }
        return Transaction.of("FFFF/0", changes.toArray(RowChange[]::new)).withId(1L << 30);
    }

    private static boolean isServed(Query query) {
        try {
            new SubscriptionEngine(catalog).describe(query);
            return true;
        } catch (RowcastException refused) {
            return false;
        }
    }

    private static boolean isValid(String sql) {
        try {
            KeptResult.expected(database, sql);
            return true;
        } catch (SQLException refused) {
            return false;
        }
    }
}
