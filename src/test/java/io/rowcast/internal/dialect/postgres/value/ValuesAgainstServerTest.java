package io.rowcast.internal.dialect.postgres.value;

import static io.rowcast.internal.dialect.postgres.value.ServerAnswers.argument;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesAgainstServerTest {

    private final Samples samples = new Samples(1);

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "America/New_York"})
    void everyTypeIsReadAndPrintedAsByTheServer(String zone) throws SQLException {
        try (ServerAnswers server = new ServerAnswers(zone)) {
            for (SqlType type : Samples.TYPES) {
                List<String> texts = samples.of(type, type.kind().isFloat() ? 2000 : 200);
                assertThat(read(server, type, texts)).as("declined %s", type).isEmpty();
            }
            assertThat(server.differences()).isEmpty();
        }
    }

    @Test
    void damagedTextIsNeverGivenAnotherMeaningThanTheServers() throws SQLException {
        try (ServerAnswers server = new ServerAnswers("America/New_York")) {
            for (SqlType type : Samples.TYPES) {
                List<String> texts = samples.of(type, 10);
                read(
                        server,
                        type,
                        Stream.generate(() -> samples.damage(samples.pick(texts)))
                                .limit(2000)
                                .toList());
            }
            assertThat(server.differences()).isEmpty();
        }
    }

    @Test
    void powersOfTwoWhoseNeighboursAreUnevenPrintAsOnTheServer() throws SQLException {
        try (ServerAnswers server = new ServerAnswers("UTC")) {
            List<String> powers = IntStream.rangeClosed(-1074, 1023)
                    .mapToObj(n -> Double.toString(Math.scalb(1.0, n)))
                    .toList();
            read(server, SqlType.DOUBLE, powers);
            read(server, SqlType.REAL, powers);
            assertThat(server.differences()).isEmpty();
        }
    }

    @Test
    void everyOrderingAgreesWithTheServerAndWithItsKeysAndRanks() throws SQLException {
        try (ServerAnswers server = new ServerAnswers("UTC")) {
            for (SqlType type : Samples.TYPES) {
                Optional<Ordering> ordering = PostgresOrderings.of(type);
                assertThat(ordering.isEmpty()).isEqualTo(type.equals(SqlType.JSON));
                if (ordering.isPresent()) {
                    checkOrdering(server, type, ordering.get());
                }
            }
        }
    }

    @Test
    void bindsMeanWhatTheDriverSends() throws SQLException {
        List<Object> binds = List.of(
                (byte) 7,
                new BigInteger("123456789012345678901234567890"),
                new BigDecimal("1E+3"),
                0.1f,
                new byte[] {1, -1},
                new long[] {1, 2},
                new Integer[][] {{1, null}, {3, 4}},
                LocalDate.of(-43, 3, 15),
                LocalDate.MAX,
                LocalTime.of(1, 2, 3, 499),
                LocalTime.of(23, 59, 59, 999_999_500),
                LocalDateTime.of(1969, 12, 31, 23, 59, 59, 999_999_500),
                LocalDateTime.of(2024, 1, 1, 0, 0, 0, 2500),
                LocalDateTime.MIN,
                OffsetDateTime.of(2024, 1, 1, 0, 0, 0, 500, ZoneOffset.ofHours(5)),
                OffsetDateTime.MAX);
        try (ServerAnswers server = new ServerAnswers("America/New_York")) {
            PostgresValues values = server.values();
            for (Object bind : binds) {
                SqlType type = values.typeOf(bind);
                assertThat(server.column("select pg_typeof(?) || ' ' || format('%s', ?)", bind, bind))
                        .containsExactly(type + " " + values.format(type, values.convert(type, bind)));
            }
            for (Object span : List.of(Duration.ofSeconds(-90_061, 5000), Period.of(1, -14, 3))) {
                assertThat(server.column("select ?::interval", span.toString()))
                        .containsExactly(values.format(SqlType.INTERVAL, values.convert(SqlType.INTERVAL, span)));
            }
        }
    }

    private static List<List<String>> read(ServerAnswers server, SqlType type, List<String> texts) throws SQLException {
        return server.compare(
                argument(0, type),
                type,
                texts.stream().map(List::of).toList(),
                row -> server.values().parse(type, row.get(0)));
    }

    private void checkOrdering(ServerAnswers server, SqlType type, Ordering ordering) throws SQLException {
        List<String> texts = samples.of(type, 60);
        List<Object> parsed =
                texts.stream().map(text -> server.values().parse(type, text)).toList();
        List<Integer> places = server
                .column(
                        "select rank() over (order by t::" + ServerAnswers.sql(type)
                                + ") from unnest(?::text[]) with ordinality x(t, i) order by i",
                        (Object) texts.toArray(String[]::new))
                .stream()
                .map(Integer::valueOf)
                .toList();
        List<String> wrong = new ArrayList<>();
        for (int i = 0; i < texts.size(); i++) {
            for (int j = 0; j < texts.size(); j++) {
                Object a = parsed.get(i);
                Object b = parsed.get(j);
                int expected = places.get(i).compareTo(places.get(j));
                boolean sameKey = new HashSet<>(List.of(ordering.equalityKey(a))).contains(ordering.equalityKey(b));
                if (Integer.signum(ordering.compare(a, b)) != expected
                        || sameKey != (expected == 0)
                        || (expected <= 0 && ordering.rank(a) > ordering.rank(b))) {
                    wrong.add(texts.get(i) + " against " + texts.get(j));
                }
            }
        }
        assertThat(wrong).as("%s", type).isEmpty();
    }
}
