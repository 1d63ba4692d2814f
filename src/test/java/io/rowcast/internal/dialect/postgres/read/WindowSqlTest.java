package io.rowcast.internal.dialect.postgres.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.Words;
import io.rowcast.throwaway.ThrowawayPostgres;
import io.rowcast.throwaway.common.SqlAnswers;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The server's windows are the engine's, whose own test has expectations that come from neither. */
class WindowSqlTest {

    private static final long SEED = Long.getLong("rowcast.seed", 1);
    private static final long HOUR = 3600;
    private static final long DAY = 24 * HOUR;
    private static final long[] SECONDS = {1, 7, 120, 1500, HOUR, HOUR + 1, 5400, 2 * HOUR, 7 * HOUR, DAY, 7 * DAY};
    private static final long[] MONTHS = {1, 3, 5, 12, 84};

    private final Random random = new Random(SEED);
    private Connection connection;

    @BeforeEach
    void connect() throws SQLException {
        connection = ThrowawayPostgres.shared().connect("postgres");
        execute("set jit = off; set time zone 'America/St_Johns';"
                + " create temporary table times (id int, instant timestamptz, zoneless timestamp, day date)");
    }

    @AfterEach
    void disconnect() throws SQLException {
        connection.close();
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(
            strings = {
                "Z",
                "Europe/Berlin",
                "Asia/Kolkata",
                "Asia/Kathmandu",
                "Australia/Lord_Howe",
                "America/Havana",
                "America/Sao_Paulo",
                "Pacific/Apia"
            })
    void agreesAroundChangesOfTheClock(@Nullable ZoneId zone) throws SQLException {
        List<Long> times = timesNearChanges(zone == null ? ZoneId.of("America/St_Johns") : zone);
        insert(times);

        for (long hop : SECONDS) {
            compare(new Windows(false, hop, hop, zone), times);
            compare(new Windows(false, hop, size(hop), zone), times);
        }
        for (long hop : MONTHS) {
            compare(new Windows(true, hop, hop, zone), times);
            compare(new Windows(true, hop, size(hop), zone), times);
        }
    }

    @Test
    void agreesOverTheWholeRange() throws SQLException {
        List<Long> times = new ArrayList<>();
        for (int year : new int[] {-2600, -1, 0, 1, 1969, 1970, 1999, 2000, 10_000, 292_200}) {
            long first = Words.ofTimestamp(LocalDateTime.of(year, 1, 1, 0, 0));
            times.addAll(List.of(first - 1, first, first + random.nextLong(365 * Words.MICROS_PER_DAY)));
        }
        insert(times);
        for (ZoneId zone : Arrays.asList(null, ZoneId.of("Europe/Berlin"))) {
            for (long hop : new long[] {1, 7, 7 * DAY, 366_000 * DAY}) {
                compare(new Windows(false, hop, hop, zone), times);
                compare(new Windows(false, hop, 2 * hop - 1, zone), times);
            }
            compare(new Windows(true, 7, 10, zone), times);
            compare(new Windows(true, 12_000, 12_000, zone), times);
        }

        times = List.of(
                Words.FIRST_DAY * Words.MICROS_PER_DAY, (Words.END_OF_TIMESTAMPS - 1) * Words.MICROS_PER_DAY - 1);
        insert(times);
        compare(new Windows(false, DAY, DAY, null), times);
    }

    @Test
    void plainTumbleIsOneScan() throws SQLException {
        for (SqlType type : Arrays.asList(SqlType.TIMESTAMPTZ, null)) {
            String from = "times t cross join " + WindowSql.of("t.instant", type, new Windows(false, 60, 60, null));

            assertThat(texts("explain (costs off) select * from " + from + " w"))
                    .filteredOn(line -> line.contains("Scan") || line.contains("Filter"))
                    .satisfiesExactly(
                            scan -> assertThat(scan).contains("Seq Scan on times"),
                            filter -> assertThat(filter).contains(" Filter: isfinite"));
        }
    }

    private long size(long hop) {
        return random.nextBoolean() ? 2 * hop : 1 + random.nextLong(3 * hop);
    }

    /** From 1975 on, since builds of the time zone database differ before 1970. */
    private List<Long> timesNearChanges(ZoneId zone) {
        List<Instant> changes = new ArrayList<>(List.of(Instant.parse("2011-12-30T10:00:00Z")));
        for (int i = 0; i < 8; i++) {
            Instant from = Instant.ofEpochSecond(random.nextLong(10 * 365 * DAY, 52 * 365 * DAY));
            ZoneOffsetTransition change = zone.getRules().previousTransition(from);
            changes.add(change == null || change.toEpochSecond() < 5 * 365 * DAY ? from : change.getInstant());
        }
        List<Long> times = new ArrayList<>();
        for (Instant change : changes) {
            for (int i = 0; i < 12; i++) {
                int quarters = i < 6 ? random.nextInt(-6, 7) : random.nextInt(-120, 120);
                times.add(Words.ofInstant(change.plusSeconds(quarters * 900L)) - random.nextInt(2));
            }
        }
        return times;
    }

    private void insert(List<Long> times) throws SQLException {
        StringJoiner rows = new StringJoiner(", ");
        rows.add("(-1, null), (-2, 'infinity'), (-3, '-infinity')");
        for (int id = 0; id < times.size(); id++) {
            long time = times.get(id);
            rows.add("(" + id + ", date '2000-01-01' + " + Math.floorDiv(time, Words.MICROS_PER_DAY) + " + time '"
                    + Words.toTimestamp(time).toLocalTime() + "')");
        }
        execute("truncate times; insert into times select id, t at time zone 'UTC', t, t from (values " + rows
                + ") v(id, t)");
    }

    private void compare(Windows windows, List<Long> times) throws SQLException {
        List<Long> days = times.stream()
                .map(time -> time - Math.floorMod(time, Words.MICROS_PER_DAY))
                .toList();
        compare(windows, "instant", SqlType.TIMESTAMPTZ, times);
        compare(windows, "zoneless", SqlType.TIMESTAMP, times);
        compare(windows, "day", SqlType.DATE, days);
    }

    private void compare(Windows windows, String column, SqlType type, List<Long> times) throws SQLException {
        boolean instants = type.equals(SqlType.TIMESTAMPTZ);
        String boundType = (instants ? SqlType.TIMESTAMPTZ : SqlType.TIMESTAMP).name();
        List<String> expected = new ArrayList<>();
        for (int id = 0; id < times.size(); id++) {
            long[] bounds = windows.holding(times.get(id), instants);
            for (int i = 0; i < bounds.length; i += 2) {
                expected.add(id + " " + Words.toInstant(bounds[i]).getEpochSecond() + " "
                        + Words.toInstant(bounds[i + 1]).getEpochSecond() + " " + boundType + " " + boundType);
            }
        }
        for (SqlType told : Arrays.asList(type, null)) {
            List<String> actual = texts("select concat_ws(' ', id, extract(epoch from window_start)::bigint,"
                    + " extract(epoch from window_end)::bigint, pg_typeof(window_start), pg_typeof(window_end))"
                    + " from times t cross join " + WindowSql.of("t." + column, told, windows)
                    + " w order by id, window_start");
            assertThat(actual).as("%s on %s as %s", windows, column, told).containsExactlyElementsOf(expected);
        }
    }

    private List<String> texts(String sql) throws SQLException {
        return SqlAnswers.column(connection, sql);
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
