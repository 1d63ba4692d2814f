package io.rowcast.internal.totals;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.RowcastException;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.vm.Doubt;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TotalsTest {

    private static final SqlType MONEY = SqlType.NUMERIC.withModifiers(12, 2);
    private static final Map<String, SqlType> TYPES = Map.of(
            "integer", SqlType.INTEGER,
            "bigint", SqlType.BIGINT,
            "money", MONEY,
            "numeric", SqlType.NUMERIC,
            "real", SqlType.REAL,
            "double", SqlType.DOUBLE);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sum        | integer | 5                                | 5        |
            count      | integer | 5                                | 5        | 0
            sum        | bigint  | 9223372036854775807 1            |          | 9223372036854775808
            sum        | bigint  | -9223372036854775808 1           | -9223372036854775808 | 1
            avg        | integer | 1 2                              |          | 1.5000000000000000
            avg        | integer | 1 1                              |          | 1.00000000000000000000
            sum        | numeric | 1.5 2.250                        |          | 3.750
            sum        | numeric | 1.5 2.250                        | 2.250    | 1.5
            sum        | numeric | 1.5 0.000                        |          | 1.500
            sum        | numeric | Infinity 1 2                     | Infinity | 3
            avg        | numeric | Infinity -Infinity 2             |          | NaN
            sum        | money   | NaN 1.00                         | NaN      | 1.00
            sum        | double  | Infinity 1 2                     | Infinity | 3
            sum        | double  | 1e16 1                           | 1e16     | 1
            sum        | double  | 1e300 1e150 1 1e-150             | 1e150 1e300 1 | 1e-150
            sum        | double  | -0 -0 0                          | 0        | -0
            sum        | double  | -0 1 -1                          |          | 0
            avg        | double  | -0                               |          | 0
            sum        | double  | 1e308 1e308                      |          | raises
            sum        | double  | 1e308 1e308                      | 1e308    | 1e+308
            sum        | real    | 3e38 3e38                        |          | raises
            sum        | real    | 16777216 1 1e-30                 |          | 1.6777218e+07
            var_pop    | double  | 1000000001 1000000002 1000000003 |          | 0.6666666666666666
            var_pop    | double  | 1e200 -1e200                     |          | raises
            var_pop    | double  | Infinity                         |          | NaN
            var_samp   | double  | NaN                              |          |
            stddev_pop | money   | 1.50 1.50                        |          | 0
            stddev     | integer | 1 2                              | 2        |
            """)
    void knownValues(String name, String type, String added, String removed, String expected) {
        Folding folding = new Folding(TYPES.get(type), List.of(name));
        Totals totals = folding.of(added.split(" "));
        for (String text : removed == null ? new String[0] : removed.split(" ")) {
            folding.add(totals, text, -1);
        }
        assertThat(folding.printed(totals)).containsExactly(expected);
    }

    @Test
    void sumsPastTheirTypeFailUntilTheyFitAgain() {
        Folding numerics = new Folding(SqlType.NUMERIC, Folding.PLAIN);
        Object[] largest = {new BigDecimal(BigInteger.TEN.pow(131_072).subtract(BigInteger.ONE))};
        Totals totals = numerics.of("1");
        totals.add(0, largest, 1);
        assertThat(numerics.printed(totals)).containsExactly("2", "raises", "raises");
        totals.add(0, largest, -1);
        assertThat(numerics.printed(totals)).containsExactly("1", "1", "1.00000000000000000000");

        Folding integers = new Folding(SqlType.INTEGER, List.of("sum"));
        Totals many = integers.of("1");
        many.addRead(0, new String[] {"5000000000", "5000000000", "9223372036854775807"});
        assertThat(many.value(0, 0)).isEqualTo(new Doubt.Failure("sum: bigint out of range"));
    }

    @Test
    void sumsOutgrowTwoWordsWhenTheyAreMerged() {
        Folding folding = new Folding(SqlType.NUMERIC, List.of("sum"));
        for (BigInteger sign : List.of(BigInteger.ONE, BigInteger.ONE.negate())) {
            BigInteger term = BigInteger.ONE.shiftLeft(124).multiply(sign);
            Totals one = folding.of(term.toString());
            Totals all = folding.of();
            for (int count = 1; count < 40; count++) {
                all.add(0, one, 0);
                assertThat(all.value(0, 0)).isEqualTo(new BigDecimal(term.multiply(BigInteger.valueOf(count))));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"numeric, 1.0, 1.00", "numeric, NaN, Infinity", "double, 0, -0", "double, NaN, 0", "integer, 0,"})
    void replacingAValueByALikeOneIsAChange(String type, String before, String after) {
        Folding folding = new Folding(TYPES.get(type), Folding.PLAIN);
        Totals change = folding.of(new String[] {after});
        folding.add(change, before, -1);
        assertThat(change.isZero(0)).isFalse();
        Totals totals = folding.of(before);
        totals.add(0, change, 0);
        assertThat(folding.printed(totals)).isEqualTo(folding.printed(folding.of(new String[] {after})));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sum     | money   | 1.50 2.25       | 0    | 0
            var_pop | money   | 1.50 2.25       | 0    | 0
            var_pop | double  | 1.1 2.2         | 0    | 0
            sum     | money   | 1.50 NaN        | 250  | 400
            sum     | numeric | 1.5 2.25 3.125  | 600  | 800
            sum     | numeric | 1e1000          | 700  | 900
            var_pop | numeric | 1e1000          | 1200 | 1400
            sum     | double  | 1e300 1 1e-300  | 450  | 600
            """)
    void sumsThatOutgrowTheLayoutAreWeighedUntilTheyGo(String name, String type, String values, long least, long most) {
        Folding folding = new Folding(TYPES.get(type), List.of(name));
        Totals totals = folding.of(values.split(" "));
        long bytes = totals.extraBytes();
        assertThat(bytes).isBetween(least, most);

        int copy = totals.open();
        totals.add(copy, folding.of(values.split(" ")), 0);
        assertThat(totals.extraBytes(copy)).isEqualTo(bytes);
        assertThat(totals.extraBytes()).isEqualTo(2 * bytes);

        totals.release(copy);
        for (String value : values.split(" ")) {
            folding.add(totals, value, -1);
        }
        assertThat(totals.extraBytes()).isZero();
    }

    @Test
    void aChangeOfSpreadAloneIsAChange() {
        for (SqlType type : List.of(SqlType.INTEGER, SqlType.DOUBLE)) {
            Folding folding = new Folding(type, Folding.ALL);
            Totals change = folding.of("1", "3");
            folding.add(change, "2", -1);
            folding.add(change, "2", -1);
            assertThat(change.isZero(0)).isFalse();
        }
    }

    @Test
    void groupsAreApartAndStartEmptyWhenTheirNumberIsReused() {
        Totals totals = new Totals(new Folding(SqlType.NUMERIC, Folding.PLAIN).layout);
        for (int i = 0; i < 100; i++) {
            int group = totals.open();
            totals.add(group, new Object[] {BigDecimal.valueOf(i)}, 1);
            totals.add(group, new Object[] {BigDecimal.valueOf(0, i % 2)}, 1);
        }
        totals.release(7);
        totals.release(8);
        totals.clear(9);
        assertThat(List.of(totals.open(), totals.open(), totals.open())).containsExactly(8, 7, 100);
        for (int i = 0; i < 100; i++) {
            boolean emptied = i >= 7 && i <= 9;
            assertThat(totals.isZero(i)).isEqualTo(emptied);
            assertThat(totals.value(i, 1))
                    .isEqualTo(emptied ? null : BigDecimal.valueOf(i).setScale(i % 2));
        }
    }

    @Test
    void millionsOfUpdatesLeaveNoDrift() {
        SplittableRandom random = new SplittableRandom(1);
        for (List<String> names : List.of(Folding.PLAIN, Folding.ALL)) {
            for (SqlType type : List.of(SqlType.DOUBLE, SqlType.BIGINT, MONEY)) {
                Folding folding = new Folding(type, names);
                Totals updated = folding.of();
                Object[][] rows = new Object[50][1];
                for (Object[] row : rows) {
                    updated.add(0, row, 1);
                }
                for (int i = names == Folding.PLAIN ? 2_000_000 : 100_000; i > 0; i--) {
                    Object[] row = rows[random.nextInt(rows.length)];
                    updated.add(0, row, -1);
                    row[0] = switch (type.kind()) {
                        case DOUBLE -> (Object) (random.nextGaussian() * (i % 10_000 == 0 ? 1e40 : 1e3));
                        case BIGINT -> (Object) random.nextLong();
                        default -> BigDecimal.valueOf(random.nextInt(), 2);
                    };
                    updated.add(0, row, 1);
                }
                Totals fresh = folding.of();
                for (Object[] row : rows) {
                    fresh.add(0, row, 1);
                }
                assertThat(folding.printed(updated)).isEqualTo(folding.printed(fresh));
                for (Object[] row : rows) {
                    updated.add(0, row, -1);
                }
                assertThat(updated.isZero(0)).isTrue();
            }
        }
    }

    @Test
    void binaryNumbersRoundAsTheHardwareDoes() {
        SplittableRandom random = new SplittableRandom(2);
        for (int i = 0; i < 100_000; i++) {
            int exponent = random.nextInt(-1130, 970);
            double a = Math.scalb((double) (random.nextLong() >> 10), exponent);
            double b = Math.scalb((double) (random.nextLong() >> random.nextInt(10, 64)), exponent - random.nextInt(4));
            int divisor = 1 + random.nextInt(1 << random.nextInt(30));
            assertThat(Binary.of(a).plus(Binary.of(b)).toDouble()).isEqualTo(a + b);
            assertThat(Binary.of(a).dividedBy(BigInteger.valueOf(divisor))).isEqualTo(a / divisor);
            double small = Math.scalb((double) (random.nextLong() >> 38), random.nextInt(-180, 110));
            assertThat(Binary.of(small).toFloat()).isEqualTo((float) small);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            integer | 77 77 77
            integer | 77 77 77 77 77
            integer | -77 0 77 77
            integer | 77x 77 77 77
            integer | null 77 77 77
            integer | 77 -77 77 77
            integer | 77 777 77 77
            integer | 77 77 null 77
            integer | 77 77 77.5 77
            integer | 77 77 77e777777777 77
            integer | 77 77 77 -77
            integer | 9223372036854775807 77 77 77
            money   | 77 77 77 77.00 77
            money   | 77 0 77 NaN 77
            numeric | 77 77 77 77.0 77
            numeric | 77 null 77 77 77
            double  | 77 77777 77 77 77
            double  | 77 null 77 77 77
            double  | 77 0 77 77.5 77
            """)
    void malformedRowsAreRefusedWithoutTheirValues(String type, String row) {
        Totals totals = new Folding(TYPES.get(type), Folding.ALL).of("1");
        String[] texts = Stream.of(row.split(" "))
                .map(text -> text.equals("null") ? null : text)
                .toArray(String[]::new);
        assertThatThrownBy(() -> totals.addRead(0, texts)).isInstanceOfSatisfying(RowcastException.class, e -> {
            assertThat(e.code()).isEqualTo("INVALID_VALUE");
            assertThat(e).hasNoCause().hasMessageNotContaining("77");
        });
    }
}
