package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.RowcastException;
import io.rowcast.internal.read.ReadStatement;
import io.rowcast.internal.read.ReadStatements;
import io.rowcast.internal.read.RereadPlan;
import io.rowcast.internal.type.SqlType;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A statement with binds gives the rows that the query gives with literals. */
class ReadStatementsTest {

    private static final Pattern BIND_BEFORE_OPERANDS = Pattern.compile("\\? +(not )?(between|in) |\\?.*\\) in \\(\\(");

    private static SampleDatabase database;
    private static Catalog catalog;
    private static JdbcReader reader;
    private static ReadStatements statements;

    @BeforeAll
    static void start() throws SQLException {
        database = new SampleDatabase("Europe/Paris");
        new SampleWriter(database).insertInTurn(8);
        database.execute("""
                create type hue as enum ('red', 'blue');
                create table t (id int primary key, n int, s text, doc jsonb, tags text[], h hue, "Odd ?" int);
                insert into t values (1, 7, '7', '{"a": 1}', '{x,y}', 'red', 5), (2, 8, '{fn x} ? $1 \\', '{}', '{}', 'blue', 6)
                """);
        catalog = Catalog.read(database.connection());
        reader = new JdbcReader(catalog, database.connect(), Duration.ofMinutes(1));
        statements = new ReadStatements(catalog.dialect(), catalog.analyzer(), catalog.values());
    }

    @AfterAll
    static void stop() throws SQLException {
        database.close();
    }

    @Test
    void generatedQueriesGiveTheRowsOfTheirInlinedText() throws SQLException {
        QueryGenerator generator = new QueryGenerator(new Random(1), database);
        List<String> differences = new ArrayList<>();
        int compared = 0;
        for (int i = 0; i < 600 * Integer.getInteger("rowcast.seeds", 1); i++) {
            SampleQuery query = generator.next();
            if (!matches(query.query()) || !runs(query)) {
                continue;
            }
            compared++;
            try {
                if (!rows(query.query())
                        .equals(List.copyOf(database.rows(query.inlined()).values()))) {
                    differences.add(query.inlined());
                }
            } catch (RowcastException e) {
                if (!asksForACast(query, e)) {
                    differences.add(query.query() + ": " + e.getMessage());
                }
            }
        }
        assertThat(differences).isEmpty();
        assertThat(compared).isGreaterThan(300);
    }

    @Test
    void inspectedQueriesGiveThemToo() throws SQLException {
        QueryGenerator generator = new QueryGenerator(new Random(2), database);
        List<String> differences = new ArrayList<>();
        int compared = 0;
        for (int i = 0; i < 150 * Integer.getInteger("rowcast.seeds", 1); i++) {
            SampleQuery query = generator.next();
            if (!matches(query.query()) || !runs(query)) {
                continue;
            }
            compared++;
            try {
                RereadPlan plan = reader.inspect(query.query()).plan();
                List<String> types = new SubscriptionEngine(catalog)
                        .describe(query.query()).columns().stream()
                                .map(Column::type)
                                .toList();
                if (!RecordedRead.rows(reader, plan.statement()).equals(rows(query.query()))
                        || !plan.types().stream().map(SqlType::name).toList().equals(types)
                        || !List.of(0).equals(plan.key())) {
                    differences.add(plan.statement() + " " + plan.types() + types);
                }
            } catch (RowcastException e) {
                if (!asksForACast(query, e)) {
                    differences.add(query.query() + ": " + e.getMessage());
                }
            }
        }
        assertThat(differences).isEmpty();
        assertThat(compared).isGreaterThan(75);
    }

    @Test
    void everyServedFormIsWrittenAsItWasRead() throws SQLException {
        int compared = 0;
        for (String expression : SampleDatabase.lines("served-expressions.txt")) {
            SampleQuery query = SampleQuery.selecting(expression);
            if (runs(query)) {
                compared++;
                assertThat(rows(query.query()))
                        .as(expression)
                        .isEqualTo(List.copyOf(database.rows(query.inlined()).values()));
            }
        }
        assertThat(compared).isGreaterThan(30);
    }

    @Test
    void oneTextIsWrittenOnceForEachSetOfBindTypes() {
        String sql = "select id from t where n = ?";
        ReadStatement first = select(Query.of(sql, 7));
        ReadStatement second = select(Query.of(sql, 8));
        assertThat(second.sql()).isSameAs(first.sql());
        assertThat(second.binds()).containsExactly("8");
        assertThat(select(Query.of(sql, 8L)).sql()).contains("bigint");
    }

    @Test
    void eachUseOfAStringTakesItsOwnType() throws SQLException {
        String optional = "select id from t where :a is null or n = :a and s = :a";

        assertThat(ids(Query.of(optional, "7"))).containsExactly("1");
        assertThat(ids(Query.of(optional, (Object) null))).containsExactly("1", "2");
        assertThat(ids(Query.of("select concat($2, id) from t where ($2, n) is not null", 0, "a")))
                .containsExactly("a1", "a2");
        assertThat(ids(Query.of("select id from t where ? is distinct from null and h = ?", "x", "red")))
                .containsExactly("1");
    }

    @Test
    void bindThatMeetsSeveralTypesIsExactOrRefused() throws SQLException {
        assertThat(ids(Query.of("select id from t where (?, 1) in ((n, 1), (n * 1.5, 1))", "12")))
                .containsExactly("2");
        assertThat(ids(Query.of("select id from t where ? in (s::char(3), s || 'x')", "7 ")))
                .containsExactly("1");
        assertThatThrownBy(() -> ids(Query.of("select id from sample where ? between d and ts", "2024-01-01 10:00")))
                .hasMessageContaining("Cast it");
    }

    @Test
    void listsAreArrays() throws SQLException {
        assertThat(ids(Query.of("select id from t where id = any(?)", List.of(2L, 3L))))
                .containsExactly("2");
        assertThat(ids(Query.of("select id from t where id = any(?)", List.of())))
                .isEmpty();
        assertThat(ids(Query.of("select id from t where h = any(?)", List.of("red"))))
                .containsExactly("1");
        assertThat(ids(Query.named(
                        "select cardinality(:l) from t where tags && :l",
                        Map.of("l", Arrays.asList("x", null, "\",")))))
                .containsExactly("3");
    }

    @Test
    void pastedTextStaysWhatItWas() throws SQLException {
        assertThat(ids(Query.of("\uFEFF(SELECT id /* ? */ FROM t\r\nWHERE doc ?? 'a');; -- it's {d ?")))
                .containsExactly("1");
        assertThat(ids(Query.of("select \"Odd ?\" from t where s = $q${fn x} ? $1 \\$q$ and s <> E'\\''")))
                .containsExactly("6");
        assertThat(ids(Query.of("select id from t where s = ?", "' or true --")))
                .isEmpty();
    }

    @Test
    void hiddenColumnsComeLastAndKeysPickRows() throws SQLException {
        ReadStatement all = select(Query.of("select n is distinct from ? as x, \"Odd ?\" from t -- end", 7));
        List<SqlType> types = List.of(SqlType.BOOLEAN, SqlType.INTEGER, SqlType.INTEGER);
        List<Object[]> pairs = List.of(new Object[] {5, 1}, new Object[] {5, 2});

        assertThat(RecordedRead.rows(reader, statements.byKeys(all, types, List.of(1, 2), pairs)))
                .containsExactly(List.of("f", "5", "1"));
        assertThat(RecordedRead.rows(
                        reader, statements.byKeys(all, types, List.of(2), List.of(new Object[] {2}, new Object[] {9}))))
                .containsExactly(List.of("t", "6", "2"));
    }

    /** A parameter cannot have a different type for each operand of BETWEEN or IN. */
    static boolean asksForACast(SampleQuery query, RowcastException refusal) {
        return refusal.code().equals("TYPE_MISMATCH")
                && BIND_BEFORE_OPERANDS.matcher(query.query().sql()).find();
    }

    private static boolean runs(SampleQuery query) throws SQLException {
        try {
            database.describe(query);
        } catch (SQLException refused) {
            return false;
        }
        return !database.raises(query);
    }

    private static boolean matches(Query query) {
        try {
            new SubscriptionEngine(catalog).register("test", query);
            return true;
        } catch (RowcastException refused) {
            return false;
        }
    }

    private static List<@Nullable String> ids(Query query) throws SQLException {
        return rows(query).stream().map(row -> row.get(0)).toList();
    }

    private static List<List<@Nullable String>> rows(Query query) throws SQLException {
        return RecordedRead.rows(reader, select(query));
    }

    private static ReadStatement select(Query query) {
        return statements.rows(query.sql(), query.bindsFor(catalog.analyzer().scan(query.sql())));
    }
}
