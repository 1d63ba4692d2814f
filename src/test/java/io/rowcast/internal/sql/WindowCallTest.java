package io.rowcast.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.dialect.postgres.PostgresDialect;
import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.sql.parse.WindowCall;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WindowCallTest {

    private static final Dialect DIALECT = new PostgresDialect();
    private static final SyntaxRules SYNTAX =
            DIALECT.expressions(DIALECT.readDdl("")).syntax();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Trips, At                         | trips                         | trips | at
            "Trips", "At"                     | "Trips"                       | Trips | At
            'Trips', 'At'                     | "trips"                       | trips | at
            'Shop."Order"', '"At"'            | "shop" . "Order"              | Order | At
            shop.trips, 'end'                 | shop . trips                  | trips | end
            (select a, f(b, c) from t), at    | ( select a , f ( b , c ) from t ) |   | at
            """)
    void readsTheTableAndTheColumn(String arguments, String input, @Nullable String name, String column) {
        WindowCall call = call("TUMBLE(" + arguments + ", '1 day') as w");

        assertThat(DIALECT.reads().write(call.input())).isEqualTo(input);
        assertThat(call.name()).isEqualTo(name);
        assertThat(call.column()).isEqualTo(column);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            '1 SECOND'           | false | 1
            ' 02  Minutes '      | false | 120
            '3hours'             | false | 10800
            interval '2 days'    | false | 172800
            INTERVAL '2' MINUTE  | false | 120
            '1 month'            | true  | 1
            '1000 YEARS'         | true  | 12000
            """)
    void readsALength(String length, boolean inMonths, long amount) {
        assertThat(call("tumble(t, at, " + length + ")").windows())
                .isEqualTo(new Windows(inMonths, amount, amount, null));
    }

    @Test
    void readsAHopWithAZone() {
        WindowCall call = call("Hop(t, at, '1 second', '10000 seconds', 'europe/berlin') w");

        assertThat(call.windows()).isEqualTo(new Windows(false, 1, 10_000, ZoneId.of("Europe/Berlin")));
        assertThat(call.end()).isEqualTo(12);
    }

    @ParameterizedTest
    @ValueSource(strings = {"hop", "hop h", "\"hop\"(1)", "public.hop(1)", "hops(1)"})
    void otherItemsAreNoCalls(String item) {
        assertThat(WindowCall.at(SYNTAX.tokens(item), 0, DIALECT, SYNTAX)).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tumble()                                  | INVALID_VALUE  | but has 0 arguments
            hop(t, at, '1 day')                       | INVALID_VALUE  | a hop, a size and an optional time zone, but has 3
            tumble(t, at, '1 day', 'UTC', 1)          | INVALID_VALUE  | but has 5 arguments
            tumble(t, at, '1 day'                     | INVALID_VALUE  | closing parenthesis
            tumble(, at, '1 day')                     | INVALID_VALUE  | as its table, but has nothing
            tumble('t; drop', at, '1 day')            | INVALID_VALUE  | as its table, but has 't; drop'
            tumble('"t', at, '1 day')                 | INVALID_VALUE  | as its table
            tumble((select 1) x, at, '1 day')         | INVALID_VALUE  | as its table
            tumble(t, at + 1, '1 day')                | INVALID_VALUE  | as its time column, but has 'at + 1'
            tumble(t, t.at, '1 day')                  | INVALID_VALUE  | without its table
            tumble(t, at, '0 days')                   | INVALID_VALUE  | positive size, but has '0 days'
            hop(t, at, '-1 day', '1 day')             | INVALID_VALUE  | positive hop
            tumble(t, at, '1.5 hours')                | INVALID_VALUE  | a whole number and a unit
            tumble(t, at, '1 hour 5 minutes')         | INVALID_VALUE  | a whole number and a unit
            tumble(t, at, 5)                          | INVALID_VALUE  | as its size, but has '5'
            tumble(t, at, '2 weeks')                  | INVALID_VALUE  | unknown unit 'weeks'
            tumble(t, at, '1001 years')               | LIMIT_EXCEEDED | the limit is 1,000 years
            tumble(t, at, '99999999999999999999 days')| LIMIT_EXCEEDED | the limit is 1,000 years
            hop(t, at, '1 day', '1 month')            | INVALID_VALUE  | mixes MONTH or YEAR
            hop(t, at, '2 seconds', '20001 seconds')  | LIMIT_EXCEEDED | 10,001 windows, but the limit is 10,000
            tumble(t, at, '1 day', 'Mars/Base')       | INVALID_VALUE  | as its time zone, but has 'Mars/Base'
            tumble(t, at, '1 day', '+02:00')          | INVALID_VALUE  | no abbreviation or offset
            tumble(t, at, '1 day', 'CET')             | INVALID_VALUE  | no abbreviation or offset
            tumble(t, at, ?)                          | INVALID_VALUE  | placeholder as its size
            tumble($1, at, '1 day')                   | INVALID_VALUE  | placeholder as its table
            tumble(t, at, '1 day', :zone)             | INVALID_VALUE  | placeholder as its time zone
            """)
    void namesABadArgument(String text, String code, String message) {
        assertThatExceptionOfType(RowcastException.class)
                .isThrownBy(() -> call(text))
                .withMessageContaining(message)
                .satisfies(refusal -> assertThat(refusal.code()).isEqualTo(code));
    }

    private static WindowCall call(String text) {
        return Objects.requireNonNull(WindowCall.at(SYNTAX.tokens(text), 0, DIALECT, SYNTAX));
    }
}
