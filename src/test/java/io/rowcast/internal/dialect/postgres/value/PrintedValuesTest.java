package io.rowcast.internal.dialect.postgres.value;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.Words;
import java.time.ZoneId;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The general readers, which {@link ValuesAgainstServerTest} holds to the server, are the oracle. */
class PrintedValuesTest {

    private static final String UNITS = "00112233456789-+.: afFg\\٣";

    static Stream<Arguments> printed() {
        return Stream.of(
                Arguments.of(SqlType.INTEGER, "-1047483"),
                Arguments.of(SqlType.BIGINT, "922337203685477580"),
                Arguments.of(SqlType.NUMERIC, "-120.50"),
                Arguments.of(SqlType.NUMERIC, "99999999.999999999"),
                Arguments.of(SqlType.UUID, "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"),
                Arguments.of(SqlType.BYTEA, "\\x00ff10"),
                Arguments.of(SqlType.DATE, "2024-02-29"),
                Arguments.of(SqlType.TIMESTAMP, "0001-12-31 23:59:59"),
                Arguments.of(SqlType.TIMESTAMP, "1999-01-31 00:00:00.000501"),
                Arguments.of(SqlType.TIMESTAMPTZ, "2026-03-29 01:30:00.25+00"),
                Arguments.of(SqlType.TIMESTAMPTZ, "9999-12-31 23:59:59-03:30"));
    }

    @ParameterizedTest
    @MethodSource("printed")
    void readsWhatTheGeneralReaderDoesOrLeavesItToThat(SqlType type, String printed) {
        assertThat(PrintedValues.read(type, printed)).isEqualTo(general(type, printed));

        SplittableRandom random = new SplittableRandom(printed.hashCode());
        int read = 0;
        for (int i = 0; i < 5000; i++) {
            StringBuilder text = new StringBuilder(printed);
            for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
                int at = random.nextInt(text.length());
                String unit = random.nextInt(5) == 0 ? "" : "" + UNITS.charAt(random.nextInt(UNITS.length()));
                text.replace(at, at + (random.nextInt(4) == 0 ? 0 : 1), unit);
            }
            Object value = PrintedValues.read(type, text.toString());
            if (value != null) {
                assertThat(value).as(text.toString()).isEqualTo(general(type, text.toString()));
                read++;
            }
        }
        assertThat(read).isBetween(200, 4900);
    }

    private static Object general(SqlType type, String text) {
        return switch (type.kind()) {
            case INTEGER, BIGINT -> NumberText.parseInteger(type, text, 15);
            case NUMERIC -> NumberText.parseNumeric(text, 15);
            case UUID -> SimpleText.parseUuid(text);
            case BYTEA -> SimpleText.parseBytes(text);
            default -> Words.toValue(type, DateTimeReader.read(type, text, ZoneId.of("Asia/Tokyo")));
        };
    }
}
