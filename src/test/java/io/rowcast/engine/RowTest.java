package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Row;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.Period;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowTest {

    private enum State {
        OPEN
    }

    private final EngineFixture db = new EngineFixture("""
            create table t (id bigint primary key, price numeric, state text, "State" text, at timestamptz,
              wait interval, term interval, data bytea, nothing int)""");
    private final Row row = selecting("*");

    @Test
    void exactNameWinsOverOneThatIgnoresCase() {
        assertThat(row.get("State")).isEqualTo("other");
        assertThat(row.get("STATE")).isEqualTo("OPEN");
        assertThat(row.get("nothing", int.class)).isNull();
    }

    @Test
    void convertsWithoutLoss() {
        assertThat(row.get("id", BigDecimal.class)).isEqualTo("9007199254740993");
        assertThat(row.get("id", long.class)).isEqualTo(9007199254740993L);
        assertThat(row.get("price", String.class)).isEqualTo("12.50");
        assertThat(row.get("price", Double.class)).isEqualTo(12.5);
        assertThat(row.get("state", State.class)).isEqualTo(State.OPEN);
        assertThat(row.get("at", OffsetDateTime.class)).isEqualTo(OffsetDateTime.parse("2024-01-01T10:00Z"));
        assertThat(row.get("wait", Duration.class)).isEqualTo(Duration.ofHours(25));
        assertThat(row.get("term", Period.class)).isEqualTo(Period.of(1, 2, 0));
    }

    @Test
    void refusesWhatDoesNotFitWithoutQuotingTheValue() {
        assertThatThrownBy(() -> row.get("id", Integer.class))
                .hasMessage("The value of column 'id', of type bigint, does not fit java.lang.Integer");
        assertThatThrownBy(() -> row.get("price", Long.class)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> row.get("State", State.class)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> row.get("term", Duration.class)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void subscriberCannotChangeWhatOthersSee() {
        row.get("data", byte[].class)[0] = 9;

        assertThat(row.get("data", byte[].class)).containsExactly(1);

        Row arrays = selecting("array[[data]] as all_data");
        firstBytes(arrays)[0] = 9;
        assertThat(firstBytes(arrays)).containsExactly(1);
    }

    @Test
    void floatKeepsItsValueAndNothingOverflowsToInfinity() {
        Row numbers =
                selecting("2147483648::real as whole, 0.002::float8 as part, 1e300::float8 as large, 1e400 as huge,"
                        + " 'infinity'::numeric as endless");

        assertThat(numbers.get("whole", Long.class)).isEqualTo(2147483648L);
        assertThat(numbers.get("part", BigDecimal.class)).isEqualTo("0.002");
        assertThat(numbers.get("endless", Float.class)).isEqualTo(Float.POSITIVE_INFINITY);
        assertThatThrownBy(() -> numbers.get("large", Float.class)).hasMessageContaining("does not fit");
        assertThatThrownBy(() -> numbers.get("huge", Double.class)).hasMessageContaining("does not fit");
    }

    @Test
    void infiniteInstantsConvertAsWithTheDriver() {
        Row ends = selecting("timestamptz 'infinity' as never, timestamptz '-infinity' as always");

        assertThat(ends.get("never", OffsetDateTime.class)).isEqualTo(OffsetDateTime.MAX);
        assertThat(ends.get("always", OffsetDateTime.class)).isEqualTo(OffsetDateTime.MIN);
    }

    private static byte[] firstBytes(Row arrays) {
        return (byte[]) ((List<?>) ((List<?>) arrays.get(0)).get(0)).get(0);
    }

    private Row selecting(String list) {
        db.engine.unregister("a");
        db.subscribe("a", "select " + list + " from t");
        RowChange insert = db.table("t")
                .insert(
                        9007199254740993L,
                        "12.50",
                        "OPEN",
                        "other",
                        "2024-01-01 12:00+02",
                        "1 day 1 hour",
                        "14 months",
                        new byte[] {1},
                        null);
        return db.outcome(insert).batches().get(0).changes().get(0).row();
    }
}
