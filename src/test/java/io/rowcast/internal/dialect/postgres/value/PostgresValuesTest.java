package io.rowcast.internal.dialect.postgres.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.SqlType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresValuesTest {

    private final PostgresValues values = new PostgresValues(ServerAnswers.schema("UTC", 17));

    @ParameterizedTest
    @ValueSource(strings = {"now", "today", "tomorrow 10:00", "01/02/2024", "Jan 8 1999", "2024-01-01 12:00 EST"})
    void textThatDependsOnTheClockOrOnSettingsNeedsAReread(String text) {
        assertNeedsReread(() -> values.parse(SqlType.TIMESTAMPTZ, text));
    }

    @Test
    void formsOfLaterVersionsAreNotCalledInvalid() {
        assertNeedsReread(() -> values.parse(SqlType.INTEGER, "1_000"));
        assertNeedsReread(() -> values.parse(SqlType.NUMERIC, "0xff"));
        assertThat(values.format(SqlType.INTERVAL, values.parse(SqlType.INTERVAL, "-infinity")))
                .isEqualTo("-infinity");
    }

    @Test
    void aValueThatIsAlreadyRightIsNotRebuilt() {
        Map<SqlType, Object> cells = Map.of(
                SqlType.BIGINT,
                1L << 40,
                SqlType.NUMERIC.withModifiers(10, 2),
                new BigDecimal("1.50"),
                SqlType.TIMESTAMPTZ,
                Instant.EPOCH.plusMillis(1),
                SqlType.JSONB,
                "{\"a\": [1.0, \"é\\n\", {}], \"b\": null, \"aa\": -0.5}");
        cells.forEach((type, cell) -> assertThat(values.convert(type, cell)).isSameAs(cell));
    }

    @Test
    void javaValuesTakeTheClassOfTheirType() {
        assertThat(values.convert(SqlType.BIGINT, new BigDecimal("7.0"))).isEqualTo(7L);
        assertThat(values.convert(SqlType.NUMERIC.withModifiers(5, 2), 0.1)).isEqualTo(new BigDecimal("0.10"));
        assertThat(values.convert(SqlType.CHAR.withModifiers(3, 0), 'a')).isEqualTo("a  ");
        assertThat(values.convert(SqlType.TEXT, DayOfWeek.MONDAY)).isEqualTo("MONDAY");
        assertThat(values.convert(SqlType.DATE, Date.valueOf("2024-02-29"))).isEqualTo(LocalDate.of(2024, 2, 29));
        assertThat(values.convert(SqlType.TIME, Time.valueOf("01:02:03"))).isEqualTo(LocalTime.of(1, 2, 3));
        assertThat(values.convert(SqlType.TIMESTAMP, Timestamp.valueOf("2024-01-01 00:00:00.0000015")))
                .isEqualTo(LocalDateTime.of(2024, 1, 1, 0, 0, 0, 2000));
        assertThat(values.convert(SqlType.TIMESTAMPTZ, Timestamp.from(Instant.EPOCH)))
                .isEqualTo(Instant.EPOCH);
        assertThat(values.convert(SqlType.TIMESTAMPTZ, Instant.EPOCH.atZone(ZoneId.of("Asia/Tokyo"))))
                .isEqualTo(Instant.EPOCH);
        assertThat(values.typeOf(List.of(1, 2L))).isEqualTo(SqlType.arrayOf(SqlType.BIGINT));
        assertThat(values.typeOf(Set.of(DayOfWeek.MONDAY))).isEqualTo(SqlType.arrayOf(SqlType.UNKNOWN));
    }

    @Test
    void mutableInputIsCopied() {
        byte[] bytes = {1, 2};
        Object fromArray = values.convert(SqlType.BYTEA, bytes);
        Object fromBuffer = values.convert(SqlType.BYTEA, ByteBuffer.wrap(bytes));
        Object nested = values.convert(SqlType.arrayOf(SqlType.BYTEA), List.of(bytes));
        bytes[0] = 9;
        assertThat(List.of(fromArray, fromBuffer, ((SqlArray) nested).get(0)))
                .allSatisfy(copy -> assertThat(copy).isEqualTo(new byte[] {1, 2}));
    }

    @Test
    void whatDoesNotFitIsRefusedWithoutShowingIt() {
        List<Object> endless = new ArrayList<>();
        endless.add(endless);
        assertRefused(() -> values.convert(SqlType.SMALLINT, 40_000), "smallint out of range");
        assertRefused(() -> values.convert(SqlType.INTEGER, 1.5), "this java.lang.Double does not fit type integer");
        assertRefused(() -> values.convert(ServerAnswers.MOOD, "secret"), "invalid input value for enum mood");
        assertRefused(
                () -> values.convert(SqlType.TIMESTAMP, LocalDateTime.of(300_000, 1, 1, 0, 0)),
                "timestamp out of range");
        assertRefused(
                () -> values.parse(SqlType.VARCHAR.withModifiers(2, 0), "abc"),
                "value too long for type character varying(2)");
        assertRefused(() -> values.typeOf(List.of(1, true)), "a list cannot mix integer and boolean");
        assertRefused(() -> values.typeOf(endless), "an array has at most 6 dimensions");
        assertRefused(() -> values.typeOf(new Object()), "java.lang.Object has no SQL type; bind its text instead");
    }

    @Test
    void shortTextCannotDemandUnboundedMemory() {
        assertRefused(() -> values.parse(SqlType.NUMERIC, "1e999999999"), "numeric out of range");
        assertRefused(() -> values.convert(SqlType.NUMERIC, new BigDecimal("1e-999999999")), "numeric out of range");
        assertRefused(
                () -> values.parse(SqlType.JSONB, "[" + "1e999,".repeat(2000) + "1]"),
                "exponents in jsonb exceed Rowcast's limit of 1000000 digits");
    }

    @Test
    void deepJsonPassesUnlessItMustBeRebuilt() {
        String deep = "[".repeat(100_000) + "]".repeat(100_000);
        assertThat(values.convert(SqlType.JSONB, deep)).isSameAs(deep);
        assertThat(PostgresOrderings.of(SqlType.JSONB).orElseThrow().equalityKey(deep))
                .isEqualTo(deep);
        assertRefused(
                () -> values.convert(SqlType.JSONB, " " + deep),
                "jsonb is nested deeper than Rowcast's limit of 500 levels");
    }

    private static void assertNeedsReread(ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(RowcastException.class).hasMessageStartingWith("NEEDS_REREAD");
    }

    private static void assertRefused(ThrowingCallable call, String message) {
        assertThatThrownBy(call).isInstanceOf(EvaluationException.class).hasMessage(message);
    }
}
