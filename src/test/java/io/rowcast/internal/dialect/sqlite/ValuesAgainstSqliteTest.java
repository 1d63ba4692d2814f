package io.rowcast.internal.dialect.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.sqlite.function.Functions;
import io.rowcast.internal.dialect.sqlite.function.Patterns;
import io.rowcast.internal.dialect.sqlite.function.TimeFunctions;
import io.rowcast.internal.dialect.sqlite.value.Affinity;
import io.rowcast.internal.dialect.sqlite.value.Literals;
import io.rowcast.internal.dialect.sqlite.value.StorageOrdering;
import io.rowcast.internal.dialect.sqlite.value.Texts;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.Collation;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The conversions whose digits and corners the differential test's few values do not reach. */
class ValuesAgainstSqliteTest {

    private static final int SAMPLES = 250 * Integer.getInteger("rowcast.seeds", 8);

    private final Random random = new Random(1);
    private final List<String> differences = new ArrayList<>();
    private Connection connection;
    private Texts texts;
    private Functions functions;

    @BeforeEach
    void open() throws SQLException {
        connection = DriverManager.getConnection("jdbc:sqlite::memory:");
        texts = Texts.in(new SqliteDialect().read(connection));
        functions = new Functions(texts);
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
    }

    @Test
    void realsPrintAndRoundWithTheSameDigits() throws SQLException {
        for (int i = 0; i < SAMPLES; i++) {
            double real = real();
            long places = random.nextInt(8);
            compare("cast(? as text)", texts.of(real), real);
            compare("round(?, ?)", call("round", real, places), real, places);
        }
        assertThat(differences).isEmpty();
    }

    @Test
    void textsAreReadAsTheSameNumbers() throws SQLException {
        for (int i = 0; i < SAMPLES; i++) {
            String text = i % 2 == 0
                    ? new BigDecimal(real())
                            .round(new MathContext(1 + random.nextInt(24)))
                            .toString()
                    : pieces(5, "0", "1", "9", "922337203685477580", "8", ".", "e", "-", "+", " ", "x", "\0");
            compare("? + 0", call("+", text, 0L), text);
            compare("cast(? as integer)", Affinity.INTEGER.cast(text, texts), text);
            compare("cast(? as real)", Affinity.REAL.cast(text, texts), text);
            compare("cast(? as numeric)", Affinity.NUMERIC.cast(text, texts), text);
            compare("floor(?)", call("floor", text), text);
        }
        assertThat(differences).isEmpty();
    }

    @Test
    void textFunctionsAndPatternsAgree() throws SQLException {
        for (int i = 0; i < SAMPLES; i++) {
            String text = pieces(4, "a", "B", "é", "😀", "-", "]", "%", "\\", " ", "\0");
            String other = pieces(4, "a", "A", "b", "😀", "%", "%", "_", "\\", " ", "\0");
            String glob = pieces(6, "a", "B", "*", "*", "?", "[", "[", "]", "]", "^", "-");
            String escape = pieces(1, "\\", "a", "%", "_");
            long position = random.nextInt(13) - 6;
            long count = random.nextInt(13) - 6;
            compare("? like ?", truth(Patterns.like(other, null).matches(Patterns.subject(text))), text, other);
            compare(
                    "? like ? escape ?",
                    truth(Patterns.like(other, escape).matches(Patterns.subject(text))),
                    text,
                    other,
                    escape);
            compare("glob(?, ?)", call("glob", glob, text), glob, text);
            compare("substr(?, ?, ?)", call("substr", text, position, count), text, position, count);
            compare("substr(?, ?)", call("substr", text, position), text, position);
            compare("instr(?, ?)", call("instr", text, other), text, other);
            compare("trim(?, ?)", call("trim", text, other), text, other);
            compare("? < ? collate nocase", truth(StorageOrdering.NOCASE.compare(text, other) < 0), text, other);
            compare("? < ? collate rtrim", truth(StorageOrdering.RTRIM.compare(text, other) < 0), text, other);
        }
        assertThat(differences).isEmpty();
    }

    @Test
    void timesAreReadAndShownAlike() throws SQLException {
        for (int i = 0; i < SAMPLES; i++) {
            Object time = i % 4 == 0
                    ? (Object) (random.nextDouble() * (i % 8 == 0 ? 5.4e6 : 2e9))
                    : pieces(
                                    1,
                                    "2024-02-29",
                                    "2023-02-31",
                                    "1969-12-31",
                                    "9999-12-31",
                                    "0000-01-01",
                                    "-0001-03-01",
                                    "2024-13-01",
                                    "")
                            + pieces(1, " ", "T", "")
                            + pieces(1, "23:59:59.9996", "24:00", "00:00:00", "07:08:09.5", "7:08", "")
                            + pieces(1, "", "", "Z", " +02:00", "-00:00", "-14:30", " ");
            String name = pieces(1, "date", "time", "datetime", "unixepoch", "julianday", "strftime");
            List<Object> arguments =
                    new ArrayList<>(name.equals("strftime") ? List.of("%Y/%m/%d %H%M%S %s %w%%") : List.of());
            int place = arguments.size();
            for (int left = random.nextInt(3); left > 0; left--) {
                arguments.add(
                        arguments.size() == place && random.nextInt(3) == 0
                                ? "unixepoch"
                                : pieces(
                                        1,
                                        "start of day",
                                        "START OF MONTH",
                                        "start of year",
                                        "+1 day",
                                        "-90 minutes",
                                        "5 seconds"));
            }
            Routine routine = TimeFunctions.routine(
                    name, arguments.stream().map(String::valueOf).toList());
            arguments.add(place, time);
            String call = name + "(?" + ", ?".repeat(arguments.size() - 1) + ")";
            compare(call, ((Routine.OnValues) routine.body()).apply(arguments.toArray()), arguments.toArray());
        }
        assertThat(differences).isEmpty();
    }

    @Test
    void olderVersionsPrintFifteenDigitsAndRoundByThemselves() {
        DatabaseSchema older = new DatabaseSchema(
                Map.of(), Map.of(), Map.of(), Collation.C, Set.of(), Set.of(), List.of(), ZoneOffset.UTC, 50);
        ExpressionRules rules = new SqliteDialect().expressions(older);

        assertThat(Texts.in(older).of(0.1 + 0.2)).isEqualTo("0.3");
        assertThatThrownBy(() -> rules.function("round", List.of(rules.number("411.575"), rules.number("2"))))
                .hasMessageContaining("NEEDS_REREAD")
                .hasMessageContaining("3.53");
    }

    private double real() {
        double real = switch (random.nextInt(4)) {
            case 0 -> Double.longBitsToDouble(random.nextLong());
            case 1 -> random.nextInt(2_000_000) / 1000.0;
            case 2 -> random.nextInt(10_000) / 100.0 * random.nextInt(100);
            default -> random.nextGaussian() * Math.pow(10, random.nextInt(30) - 10);
        };
        return Double.isFinite(real) ? real : 0;
    }

    private String pieces(int most, String... choices) {
        return Stream.generate(() -> choices[random.nextInt(choices.length)])
                .limit(1 + random.nextInt(most))
                .collect(Collectors.joining());
    }

    private static long truth(boolean holds) {
        return holds ? 1 : 0;
    }

    private @Nullable Object call(String name, Object... arguments) {
        return ((Routine.OnValues) functions.find(name, arguments.length).body()).apply(arguments);
    }

    private void compare(String expression, @Nullable Object engines, Object... binds) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("select " + expression)) {
            for (int i = 0; i < binds.length; i++) {
                statement.setObject(i + 1, binds[i]);
            }
            ResultSet row = statement.executeQuery();
            row.next();
            Object cell = row.getObject(1);
            if (!Objects.equals(cell instanceof Integer small ? Long.valueOf(small) : cell, engines)) {
                differences.add(("%n%s of %s is %s, not %s"
                                .formatted(expression, Literals.write(List.of(binds)), cell, engines))
                        .replace("\0", "<NUL>"));
            }
        }
    }
}
