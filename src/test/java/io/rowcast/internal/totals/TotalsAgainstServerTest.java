package io.rowcast.internal.totals;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.postgres.value.Modifiers;
import io.rowcast.internal.dialect.postgres.value.Samples;
import io.rowcast.internal.dialect.postgres.value.ServerAnswers;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TotalsAgainstServerTest {

    private static final int HISTORIES = 25 * Integer.getInteger("rowcast.seeds", 1);
    private static final SqlType MONEY = SqlType.NUMERIC.withModifiers(12, 2);

    private static Connection connection;

    @BeforeAll
    static void connect() throws SQLException {
        connection =
                ThrowawayPostgres.shared().connect(ThrowawayPostgres.shared().createDatabase());
        try (Statement statement = connection.createStatement()) {
            statement.execute("set time zone 'UTC'; set jit = off; create type mood as enum ('sad', 'ok', 'happy')");
        }
    }

    @AfterAll
    static void disconnect() throws SQLException {
        connection.close();
    }

    static List<SqlType> numbers() {
        return List.of(
                SqlType.SMALLINT,
                SqlType.INTEGER,
                SqlType.BIGINT,
                SqlType.NUMERIC,
                MONEY,
                SqlType.NUMERIC.withModifiers(60, 20),
                SqlType.REAL,
                SqlType.DOUBLE);
    }

    @ParameterizedTest
    @MethodSource("numbers")
    void aBootstrapAndItsTransactionsEqualTheServer(SqlType type) throws SQLException, IOException {
        for (int seed = 0; seed < HISTORIES; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            List<String> pool = pool(type, seed, random);
            List<String> rows = new ArrayList<>();
            random.ints(random.nextInt(12), 0, pool.size()).forEach(i -> rows.add(pool.get(i)));
            Folding folding = new Folding(type, seed % 2 == 0 ? Folding.ALL : Folding.PLAIN);
            Totals totals = bootstrap(folding, rows);
            for (int transaction = 0; transaction < 12; transaction++) {
                compare(folding, totals, rows);
                Totals change = folding.of();
                for (int i = random.nextInt(5); i >= 0; i--) {
                    if (rows.isEmpty() || random.nextBoolean()) {
                        rows.add(pool.get(random.nextInt(pool.size())));
                        folding.add(change, rows.get(rows.size() - 1), 1);
                    } else {
                        folding.add(change, rows.remove(random.nextInt(rows.size())), -1);
                    }
                }
                if (random.nextBoolean()) {
                    copy(change, totals);
                } else if (!change.isZero(0)) {
                    totals.add(0, change, 0);
                }
            }
            rows.forEach(row -> folding.add(totals, row, -1));
            assertThat(totals.isZero(0)).as("seed %d", seed).isTrue();
        }
    }

    @ParameterizedTest
    @MethodSource("numbers")
    void theServersComponentsAreExactlyThoseOfTheRows(SqlType type) throws SQLException {
        List<String> rows = stored(type, new Samples(1).of(type, 1000));
        Folding folding = new Folding(type, Folding.ALL);
        Totals totals = bootstrap(folding, rows);
        rows.forEach(row -> folding.add(totals, row, -1));
        assertThat(totals.isZero(0)).isTrue();
    }

    @ParameterizedTest
    @MethodSource("numbers")
    void resultsHaveTheServersTypes(SqlType type) throws SQLException {
        for (Aggregate aggregate : new Folding(type, Folding.ALL).grouping.aggregates()) {
            assertThat(query("select pg_typeof(" + aggregate.name() + "(c0)) from (" + inputs(type) + ") i", List.of())
                            .get(0))
                    .containsExactly(aggregate.type().name());
        }
    }

    @Test
    void scalesTooWideToSquareStayExact() throws SQLException {
        String fine = "1." + "0".repeat(16_382) + "7";
        List<String> rows = new ArrayList<>(List.of(fine, "2.5", "3." + "1".repeat(8192), "4"));
        Folding folding = new Folding(SqlType.NUMERIC, Folding.ALL);
        Totals totals = bootstrap(folding, rows);
        while (!rows.isEmpty()) {
            compare(folding, totals, rows);
            folding.add(totals, rows.remove(0), -1);
        }
        assertThat(totals.isZero(0)).isTrue();
    }

    @Test
    void keysGroupAsOnTheServerAndAreReadInEachSpelling() throws SQLException {
        List<SqlType> types = new ArrayList<>(Samples.TYPES);
        types.remove(SqlType.JSON);
        types.addAll(List.of(MONEY, SqlType.CHAR.withModifiers(3, 0), SqlType.arrayOf(SqlType.DOUBLE)));
        for (SqlType type : types) {
            List<String> rows = stored(type, new Samples(1).of(type, 50));
            Grouping.Key key = Folding.RULES.key(Operand.column(0, type));
            Grouping grouping = Folding.grouping(List.of(key), List.of());
            Totals totals = new Totals(new TotalsLayout(grouping));
            Map<String, Long> read = new HashMap<>();
            Set<Object> groups = new HashSet<>();
            for (String[] row : query(Folding.DIALECT.reads().totals(inputs(type), grouping), rows)) {
                read.merge(row[0], totals.addRead(totals.open(), row), Long::sum);
                groups.add(
                        key.equality() == null
                                ? row[0]
                                : key.equality().equalityKey(Folding.VALUES.parse(type, row[0])));
            }
            assertThat(read)
                    .as("%s", type)
                    .isEqualTo(rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting())));
            assertThat(groups).as("%s", type).hasSameSizeAs(query(inputs(type) + " group by 1", rows));
        }
    }

    @Test
    void anInputRowNeedsNoColumns() throws SQLException {
        Grouping grouping =
                Folding.grouping(List.of(), List.of(Folding.RULES.aggregate("count", null, Aggregate.ROWS, false)));
        Totals totals = new Totals(new TotalsLayout(grouping));
        String sql = Folding.DIALECT.reads().totals("select from unnest(?::text[])", grouping);
        totals.addRead(totals.open(), query(sql, List.of("a", "b")).get(0));
        assertThat(totals.value(0, 0)).isEqualTo(2L);
    }

    @Test
    void theWidestGroupingThatIsFoldedCanBeRead() throws SQLException {
        for (SqlType type : List.of(SqlType.DOUBLE, SqlType.NUMERIC, MONEY)) {
            Operand argument = Operand.column(0, type);
            Grouping grouping = Folding.grouping(
                    List.of(),
                    IntStream.range(0, 400)
                            .mapToObj(i -> Folding.RULES.aggregate("var_pop", argument, i, false))
                            .toList());
            String inputs = IntStream.range(0, 400)
                    .mapToObj(i -> "(c0 + " + i + ")::" + ServerAnswers.sql(type) + " c" + i)
                    .collect(Collectors.joining(", ", "select ", " from (" + inputs(type) + ") i"));
            Totals totals = new Totals(new TotalsLayout(grouping));
            int group = totals.open();
            for (String[] row : query(Folding.DIALECT.reads().totals(inputs, grouping), List.of("1", "3"))) {
                totals.addRead(group, row);
            }
            assertThat(((Number) totals.value(group, 399)).doubleValue()).isEqualTo(1);
            assertThatThrownBy(() -> Folding.RULES.aggregate("sum", argument, 400, false))
                    .hasMessageContaining("more than 400");
        }
    }

    @Test
    void everyAggregateOfTheServerIsKnownAsOne() throws SQLException {
        List<String[]> names = query(
                "select proname from pg_proc join pg_aggregate on aggfnoid = oid where aggkind <> 'h' and proname <> all (?)",
                List.of());
        assertThat(names).isNotEmpty().allMatch(name -> Folding.RULES.isAggregate(name[0]));
    }

    /** A few values, so that they repeat and leave again: awkward ones for some seeds, ordinary ones for the others. */
    private static List<String> pool(SqlType type, int seed, SplittableRandom random) throws SQLException {
        Samples samples = new Samples(seed);
        List<String> texts = samples.of(type, 30);
        List<String> all = stored(type, seed % 3 == 0 ? texts : texts.subList(texts.size() - 30, texts.size()));
        List<String> pool = new ArrayList<>();
        random.ints(1 + random.nextInt(8), 0, all.size()).forEach(i -> pool.add(all.get(i)));
        pool.add(null);
        return pool;
    }

    /** As a column of the type holds them, without those that it refuses. */
    private static List<String> stored(SqlType type, List<String> texts) throws SQLException {
        List<String> fitting = texts.stream().filter(text -> fits(type, text)).toList();
        return query(inputs(type), fitting).stream().map(row -> row[0]).toList();
    }

    private static boolean fits(SqlType type, String text) {
        try {
            Modifiers.apply(type, Folding.VALUES.parse(type, text));
            return true;
        } catch (EvaluationException refused) {
            return false;
        }
    }

    private static Totals bootstrap(Folding folding, List<String> rows) throws SQLException {
        Totals totals = folding.of();
        long read = 0;
        for (String[] row : query(Folding.DIALECT.reads().totals(inputs(folding.type), folding.grouping), rows)) {
            read += totals.addRead(0, row);
        }
        assertThat(read).isEqualTo(rows.size()).isEqualTo(totals.rows(0));
        return totals;
    }

    private static void copy(Totals from, Totals to) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        from.write(new DataOutputStream(bytes), 0);
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
        to.read(in, 0);
        assertThat(in.available()).isZero();
    }

    private static void compare(Folding folding, Totals totals, List<String> rows) throws SQLException {
        List<Aggregate> aggregates = folding.grouping.aggregates();
        String sql = aggregates.stream()
                .map(aggregate -> aggregate.name() + "(c0)")
                .collect(Collectors.joining(", ", "select ", " from (" + inputs(folding.type) + ") i"));
        List<String> ours = folding.printed(totals);
        if (!folding.type.kind().isFloat()) {
            assertThat(ours).as("%s", rows).containsExactly(query(sql, rows).get(0));
            return;
        }
        double[] values = rows.stream()
                .filter(Objects::nonNull)
                .mapToDouble(row -> ((Number) Folding.VALUES.parse(folding.type, row)).doubleValue())
                .toArray();
        double[] finite = Arrays.stream(values).filter(Double::isFinite).toArray();
        double size = Arrays.stream(finite).map(Math::abs).sum();
        boolean real = folding.type.kind() == TypeKind.REAL;
        // Above this the server may overflow on the way, depending on the order of the rows.
        String[] theirs = size < (real ? 1e38 : 1e150) ? query(sql, rows).get(0) : null;
        for (int i = 0; i < aggregates.size(); i++) {
            Aggregate.Statistic statistic = aggregates.get(i).statistic();
            boolean computed = i > 0 && finite.length == values.length && size > 0 && ours.get(i) != null;
            if (computed) {
                assertThat(ours.get(i)).as("%s of %s", statistic, rows).isEqualTo(exact(aggregates.get(i), finite));
            }
            if (theirs != null && computed && theirs[i] != null) {
                double unit = statistic.needsSquares() && !statistic.isDeviation() ? size * size : size;
                assertThat(Double.parseDouble(ours.get(i)))
                        .as("%s of %s", statistic, rows)
                        .isCloseTo(Double.parseDouble(theirs[i]), within(unit * (real ? 1e-5 : 1e-12) + 1e-150));
            } else if (theirs != null) {
                assertThat(ours.get(i)).as("%s of %s", statistic, rows).isEqualTo(theirs[i]);
            }
        }
    }

    /** By decimal arithmetic, with the variance from each value's distance to the mean. */
    private static String exact(Aggregate aggregate, double[] values) {
        Aggregate.Statistic statistic = aggregate.statistic();
        BigDecimal sum = Arrays.stream(values).mapToObj(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
        if (aggregate.type().kind() == TypeKind.REAL) {
            float rounded = Float.parseFloat(sum.toString());
            return Float.isInfinite(rounded) ? "raises" : Folding.VALUES.format(SqlType.REAL, rounded);
        }
        double result = Double.parseDouble(sum.toString());
        if (statistic == Aggregate.Statistic.AVG) {
            result /= values.length;
        } else if (statistic.needsSquares() && Double.isFinite(result)) {
            BigDecimal n = BigDecimal.valueOf(values.length);
            BigDecimal distances = Arrays.stream(values)
                    .mapToObj(value ->
                            new BigDecimal(value).multiply(n).subtract(sum).pow(2))
                    .reduce(BigDecimal.ZERO, BigDecimal::add);
            BigDecimal divisor = n.pow(2).multiply(statistic.isOfSample() ? n.subtract(BigDecimal.ONE) : n);
            double variance = quotient(distances, divisor);
            result = statistic.isDeviation() ? Math.sqrt(variance) : variance;
            if (Double.isInfinite(quotient(distances, n.pow(2)))) {
                return "raises";
            }
        }
        return Double.isInfinite(result) ? "raises" : Folding.VALUES.format(SqlType.DOUBLE, result);
    }

    private static double quotient(BigDecimal dividend, BigDecimal divisor) {
        return Double.parseDouble(dividend.divide(divisor, new MathContext(dividend.precision() + 40))
                .toString());
    }

    private static String inputs(SqlType type) {
        return "select x::" + ServerAnswers.sql(type) + " c0 from unnest(?::text[]) x";
    }

    private static List<String[]> query(String sql, List<String> bind) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            // A statement that the server has prepared would send binary cells.
            statement.unwrap(org.postgresql.PGStatement.class).setPrepareThreshold(0);
            statement.setObject(1, bind.toArray(String[]::new));
            ResultSet result = statement.executeQuery();
            List<String[]> rows = new ArrayList<>();
            while (result.next()) {
                String[] row = new String[result.getMetaData().getColumnCount()];
                for (int i = 0; i < row.length; i++) {
                    row[i] = result.getString(i + 1);
                }
                rows.add(row);
            }
            return rows;
        }
    }
}
