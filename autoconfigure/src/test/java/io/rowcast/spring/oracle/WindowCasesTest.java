package io.rowcast.spring.oracle;

import static io.rowcast.Tier.FOLD;
import static io.rowcast.Tier.MATCH;
import static io.rowcast.Tier.REREAD;
import static io.rowcast.Tier.RETAIN;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Tier;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.internal.capture.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Windows whose bounds are written out: as changes bring them, as a snapshot does, and as the database re-reads them. */
class WindowCasesTest {

    private static final TestDatabase DATABASE = new TestDatabase();
    private static final String TABLES = "taxi_trips, moment, sale";
    private static final String TRIPS = """
            insert into taxi_trips values
                (1001, '2023-02-01 22:00:00', 4), (1002, '2023-02-01 22:01:00', 6), (1003, '2023-02-01 22:02:00', 3),
                (1004, '2023-02-01 22:03:00', 7), (1005, '2023-02-01 22:05:00', 2), (1006, '2023-02-01 22:05:30', 8)""";
    private static final String TUMBLE = " from TUMBLE(taxi_trips, completed_at, '2 MINUTES')";
    private static final String HOP = " from HOP(taxi_trips, completed_at, '1 MINUTE', '2 MINUTES')";
    private static final String TRIP = "select taxi_id, window_start::time, window_end::time";
    private static final String DISTANCE = "select window_start::time, sum(distance)";
    private static Rowcast rowcast;

    private final List<Transcript> open = new ArrayList<>();

    @BeforeAll
    static void start() {
        DATABASE.execute("""
                create table taxi_trips (taxi_id int primary key, completed_at timestamp, distance int);
                create table moment (id serial primary key, wall timestamp, instant timestamptz);
                create table sale (id serial primary key, sold timestamptz)""");
        rowcast =
                DATABASE.listen(Object.class, "rowcast.source.tables=" + TABLES).getBean(Rowcast.class);
    }

    @AfterAll
    static void stop() {
        DATABASE.close();
    }

    @AfterEach
    void empty() {
        open.forEach(Transcript::close);
        DATABASE.execute("truncate " + TABLES);
    }

    @Test
    void taxiTripsTumble() {
        assertRows(
                MATCH,
                TRIP + TUMBLE,
                TRIPS,
                "1001 22:00 22:02",
                "1002 22:00 22:02",
                "1003 22:02 22:04",
                "1004 22:02 22:04",
                "1005 22:04 22:06",
                "1006 22:04 22:06");
    }

    @Test
    void taxiTripsHop() {
        assertRows(MATCH, TRIP + HOP, TRIPS, """
                1001 21:59 22:01, 1001 22:00 22:02, 1002 22:00 22:02, 1002 22:01 22:03, \
                1003 22:01 22:03, 1003 22:02 22:04, 1004 22:02 22:04, 1004 22:03 22:05, \
                1005 22:04 22:06, 1005 22:05 22:07, 1006 22:04 22:06, 1006 22:05 22:07""".split(", "));
    }

    @Test
    void taxiDistancesByTumblingWindow() {
        assertRows(FOLD, DISTANCE + TUMBLE + " group by window_start", TRIPS, "22:00 10", "22:02 10", "22:04 10");
    }

    @Test
    void taxiDistancesByHoppingWindow() {
        assertRows(
                FOLD,
                DISTANCE + HOP + " group by window_start",
                TRIPS,
                "21:59 4, 22:00 10, 22:01 9, 22:02 10, 22:03 7, 22:04 10, 22:05 10".split(", "));
    }

    @Test
    void movedTripLeavesOneWindowStaysInAnotherAndEntersAThird() {
        DATABASE.execute(TRIPS);
        Transcript trips = subscribe(MATCH, "select taxi_id, window_start::time, distance" + HOP);
        Transcript distances = subscribe(FOLD, DISTANCE + HOP + " group by window_start");

        DATABASE.execute(
                "update taxi_trips set completed_at = '2023-02-01 22:01:30', distance = 5 where taxi_id = 1001");

        assertThat(trips.changes())
                .containsExactlyInAnyOrder("DELETED 1001 21:59 4", "UPDATED 1001 22:00 5", "INSERTED 1001 22:01 5");
        assertThat(distances.changes())
                .containsExactlyInAnyOrder("DELETED 21:59 4", "UPDATED 22:00 11", "UPDATED 22:01 14");
    }

    @ParameterizedTest(name = "{0} {1} at {2}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            TUMBLE | '2 MINUTES'              | 1969-12-31 23:59:30 | 1969-12-31T23:58 1970-01-01T00:00
            TUMBLE | '7 DAYS'                 | 2023-02-01 00:00:00 | 2023-01-26T00:00 2023-02-02T00:00
            TUMBLE | '1 MONTH'                | 2024-02-29 00:00:00 | 2024-02-01T00:00 2024-03-01T00:00
            TUMBLE | '3 MONTHS'               | 1969-12-15 00:00:00 | 1969-10-01T00:00 1970-01-01T00:00
            HOP    | '2 MINUTES', '5 MINUTES' | 2023-02-01 22:00:00 | 2023-02-01T21:56 2023-02-01T22:01, 2023-02-01T21:58 2023-02-01T22:03, 2023-02-01T22:00 2023-02-01T22:05
            HOP    | '2 MINUTES', '5 MINUTES' | 2023-02-01 22:01:00 | 2023-02-01T21:58 2023-02-01T22:03, 2023-02-01T22:00 2023-02-01T22:05
            HOP    | '5 MINUTES', '2 MINUTES' | 2023-02-01 22:03:00 | ""
            """)
    void windowsCountFromTheEpoch(String function, String lengths, String time, String windows) {
        String[] expected = windows.isEmpty() ? new String[0] : windows.split(", ");
        String insert = "truncate moment; insert into moment (wall, instant) values ('%1$s', '%1$sZ')".formatted(time);
        String from = " from " + function + "(moment, %s, " + lengths + ")";

        assertRows(MATCH, "select window_start, window_end" + from.formatted("wall"), insert, expected);
        assertRows(
                MATCH,
                "select window_start at time zone 'UTC', window_end at time zone 'UTC'" + from.formatted("instant"),
                insert,
                expected);
    }

    @Test
    void dayOnWhichTheClocksGoForwardHasTwentyThreeHours() {
        assertRows(
                FOLD,
                """
                select window_start, window_end, count(*) from TUMBLE(sale, sold, '1 DAY', 'Europe/Berlin')
                group by window_start, window_end""",
                "insert into sale (sold) values ('2025-03-29T23:30Z'), ('2025-03-30T21:59Z'), ('2025-03-30T22:00Z')",
                "2025-03-29T23:00:00Z 2025-03-30T22:00:00Z 2",
                "2025-03-30T22:00:00Z 2025-03-31T22:00:00Z 1");
    }

    @Test
    void hourThatComesTwiceIsTwoWindows() {
        assertRows(
                FOLD,
                "select window_start, count(*) from TUMBLE(sale, sold, '1 HOUR', 'Europe/Berlin') group by 1",
                "insert into sale (sold) values ('2025-10-26 02:30+02'), ('2025-10-26 02:00+01'), ('2025-10-26 02:30+01')",
                "2025-10-26T00:00:00Z 1",
                "2025-10-26T01:00:00Z 2");
    }

    private void assertRows(Tier tier, String sql, String insert, String... expected) {
        Transcript changed = subscribe(tier, sql);
        DATABASE.execute(insert);
        assertThat(changed.rows()).as("from changes").containsExactlyInAnyOrder(expected);
        // Or the next would share its state, and not read.
        changed.close();
        assertThat(subscribe(tier, sql).rows()).as("from a snapshot").containsExactlyInAnyOrder(expected);
        assertThat(subscribe(RETAIN, sql + " order by 1 limit 99").rows())
                .as("retained")
                .containsExactlyInAnyOrder(expected);
        assertThat(subscribe(REREAD, sql + " order by random()").rows())
                .as("re-read")
                .containsExactlyInAnyOrder(expected);
    }

    private Transcript subscribe(Tier tier, String sql) {
        open.add(new Transcript(rowcast, tier, sql));
        return open.get(open.size() - 1);
    }
}
