package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import io.rowcast.RowcastException;
import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.plan.RetainPlan;
import io.rowcast.internal.read.ReadStatement;
import io.rowcast.internal.read.ReadStatements;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Plans over several tables accept, refuse, name, type and compute what the database does. */
class RetainPlanAgreementTest {

    /** A bind, around its value as a literal. */
    private static final Pattern BIND = Pattern.compile("\\{\\{(.*?)}}");

    private static final Pattern TOKEN = Pattern.compile("'[^']*'|\"[^\"]*\"|[\\w.]+|[-+*/<>=|:]+|\\S");
    private static final Pattern CUTS = Pattern.compile("limit|offset|fetch");
    private static final String RETAINED = "retained";
    private static final String REREAD = "NEEDS_REREAD";

    private static SampleDatabase database;
    private static Catalog catalog;
    private static JdbcReader reader;
    private static ReadStatements statements;

    @BeforeAll
    static void start() throws SQLException {
        database = new SampleDatabase("UTC");
        database.execute(String.join("\n", SampleDatabase.lines("joined-schema.sql")));
        catalog = Catalog.read(database.connection());
        reader = new JdbcReader(catalog, database.connect(), Duration.ofMinutes(1));
        statements = new ReadStatements(catalog.dialect(), catalog.analyzer(), catalog.values());
    }

    @AfterAll
    static void stop() throws SQLException {
        database.close();
    }

    @Test
    void listedQueriesGiveTheDatabasesColumnsAndRows() {
        assertSoftly(softly -> SampleDatabase.lines("joined-queries.txt")
                .forEach(sql -> softly.assertThat(outcome(sql, true)).as(sql).isEqualTo(RETAINED)));
    }

    @Test
    void listedRefusalsGiveTheirReasons() {
        assertSoftly(softly -> SampleDatabase.lines("joined-refusals.txt").forEach(line -> {
            String[] parts = line.split(" +\\| ", 3);
            softly.assertThat(outcome(parts[2], true))
                    .as(line)
                    .startsWith(parts[0])
                    .contains(parts[1]);
        }));
    }

    @Test
    void generatedJoinsAgree() {
        JoinGenerator generator = new JoinGenerator(new Random(Integer.getInteger("rowcast.firstSeed", 1)));
        List<String> queries = Stream.generate(generator::next)
                .limit(300L * Integer.getInteger("rowcast.seeds", 1))
                .toList();
        assertAgreement(queries, queries.size() / 2);
    }

    @Test
    void mangledQueriesAreRefusedOrAgree() {
        Random random = new Random(Integer.getInteger("rowcast.firstSeed", 1));
        List<String> seeds = SampleDatabase.lines("joined-queries.txt").stream()
                .filter(sql -> !sql.contains("tumble") && !sql.contains("hop"))
                .toList();
        List<String> queries = new ArrayList<>();
        while (queries.size() < 1000 * Integer.getInteger("rowcast.seeds", 1)) {
            List<String> tokens = TOKEN.matcher(inlined(seeds.get(random.nextInt(seeds.size()))))
                    .results()
                    .map(MatchResult::group)
                    .collect(Collectors.toCollection(ArrayList::new));
            int place = random.nextInt(tokens.size());
            String token = random.nextInt(3) == 0 ? tokens.get(place) : tokens.remove(place);
            if (random.nextInt(3) > 0) {
                tokens.add(random.nextInt(tokens.size() + 1), token);
            }
            queries.add(String.join(" ", tokens));
        }
        assertAgreement(queries, queries.size() / 20);
    }

    @Test
    void aScanReadsOnlyItsOwnRowsAndTheColumnsAskedFor() throws SQLException {
        String sql =
                "select o.id from customer c left join orders o on o.customer_id = c.id and o.total between ? and ?"
                        + " where c.id in (?, 3) and exists (select 1 from tag t where t.customer_id = c.id)";
        Object[] binds = {10, 20, 1};
        assertThat(RecordedRead.rows(reader, statements.scan(sql, binds, 0, List.of(1, 0))))
                .containsExactlyInAnyOrder(List.of("Ann", "1"), List.of("Cy", "3"));
        assertThat(RecordedRead.rows(reader, statements.scan(sql, binds, 1, List.of(0))))
                .containsExactlyInAnyOrder(List.of("1"), List.of("2"));
        assertThat(RecordedRead.rows(reader, statements.scan(sql, binds, 2, List.of())))
                .containsExactly(List.of("1"), List.of("1"), List.of("1"));
    }

    private static void assertAgreement(List<String> queries, int retainedAtLeast) {
        List<String> outcomes = queries.stream().map(sql -> outcome(sql, false)).toList();
        assertThat(outcomes.stream().filter(outcome -> outcome.startsWith("differs")))
                .isEmpty();
        assertThat(Collections.frequency(outcomes, RETAINED)).isGreaterThan(retainedAtLeast);
    }

    /**
     * {@link #RETAINED}, a refusal's message, or how the two differ.
     *
     * @param listed whether it is known to be valid if it needs the database, and any ORDER BY of it leaves no ties
     */
    private static String outcome(String written, boolean listed) {
        String sql = BIND.matcher(written).replaceAll("?");
        Object[] binds = BIND.matcher(written)
                .results()
                .map(bind -> value(bind.group(1)))
                .toArray();
        Answer expected = answer(inlined(written));
        RetainPlan plan;
        try {
            plan = catalog.analyzer()
                    .retain(
                            catalog.analyzer().scan(sql),
                            Stream.of(binds).map(catalog.values()::typeOf).toList());
        } catch (RowcastException refusal) {
            boolean agrees = refusal.code().equals(REREAD) ? !listed || expected != null : expected == null;
            return (agrees ? "" : "differs: " + sql + ": ") + refusal.getMessage();
        }
        if (expected == null) {
            return "differs: only the database refuses " + sql;
        }
        List<String> columns = plan.outputs().stream()
                .map(output -> output.name() + " " + output.value().type())
                .toList();
        List<List<String>> rows = new PlanInterpreter(
                        catalog.values(), binds, (scan, selected) -> read(statements.scan(sql, binds, scan, selected)))
                .result(plan);
        boolean same = listed
                        && plan.relation() instanceof Relation.Top top
                        && !top.order().isEmpty()
                ? rows.equals(expected.rows())
                : (!listed && CUTS.matcher(sql).find() && !sql.contains(JoinGenerator.WITHOUT_TIES))
                        || sorted(rows).equals(sorted(expected.rows()));
        return same && columns.equals(expected.columns())
                ? RETAINED
                : "differs: " + sql + " gives " + new Answer(columns, rows) + ", not " + expected;
    }

    private static List<List<String>> read(ReadStatement statement) {
        try {
            return RecordedRead.rows(reader, statement);
        } catch (SQLException | RowcastException e) {
            throw new AssertionError(statement.toString(), e);
        }
    }

    /** Null if the database refuses it. */
    private static Answer answer(String sql) {
        try (Statement statement = database.connection().createStatement()) {
            String plain = sql.contains("tumble") || sql.contains("hop")
                    ? reader.inspect(Query.of(sql)).plan().statement().sql()
                    : sql;
            ResultSet result = statement.executeQuery(plain);
            List<String> columns = database.describe(SampleQuery.of(plain));
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                while (row.size() < columns.size()) {
                    row.add(result.getString(row.size() + 1));
                }
                rows.add(row);
            }
            return new Answer(columns, rows);
        } catch (SQLException refused) {
            return null;
        }
    }

    private static String inlined(String written) {
        return BIND.matcher(written).replaceAll("$1");
    }

    private static Object value(String literal) {
        if (literal.startsWith("'")) {
            return literal.substring(1, literal.length() - 1);
        }
        return literal.equals("null") ? null : Integer.valueOf(literal);
    }

    private static List<String> sorted(List<List<String>> rows) {
        return rows.stream().map(String::valueOf).sorted().toList();
    }

    private record Answer(List<String> columns, List<List<String>> rows) {}
}
