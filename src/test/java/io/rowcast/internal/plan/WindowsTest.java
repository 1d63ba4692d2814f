package io.rowcast.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.Words;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected windows are worked out from the calendar and the zones' published changes. */
class WindowsTest {

    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2m  | 2m  | 2023-02-01T22:01:59.999999 | 2023-02-01T22:00/2023-02-01T22:02
            2m  | 2m  | 2023-02-01T22:02           | 2023-02-01T22:02/2023-02-01T22:04
            1m  | 2m  | 2023-02-01T22:05:30        | 2023-02-01T22:04/2023-02-01T22:06 2023-02-01T22:05/2023-02-01T22:07
            2m  | 2m  | 1969-12-31T23:59:30        | 1969-12-31T23:58/1970-01-01T00:00
            1s  | 1s  | 1969-12-31T23:59:59.5      | 1969-12-31T23:59:59/1970-01-01T00:00
            7d  | 7d  | 2023-02-01T00:00           | 2023-01-26T00:00/2023-02-02T00:00
            1M  | 1M  | 2024-02-29T00:00           | 2024-02-01T00:00/2024-03-01T00:00
            3M  | 3M  | 1969-12-15T00:00           | 1969-10-01T00:00/1970-01-01T00:00
            12M | 12M | 0000-03-15T12:00           | 0000-01-01T00:00/0001-01-01T00:00
            5M  | 7M  | 1970-07-31T00:00           | 1970-01-01T00:00/1970-08-01T00:00 1970-06-01T00:00/1971-01-01T00:00
            2m  | 5m  | 2023-02-01T22:00           | 2023-02-01T21:56/2023-02-01T22:01 2023-02-01T21:58/2023-02-01T22:03 2023-02-01T22:00/2023-02-01T22:05
            2m  | 5m  | 2023-02-01T22:01           | 2023-02-01T21:58/2023-02-01T22:03 2023-02-01T22:00/2023-02-01T22:05
            5m  | 2m  | 2023-02-01T22:03           | ''
            1d  | 1d  | -4713-11-24T00:00          | -4713-11-24T00:00/-4713-11-25T00:00
            1d  | 1d  | +294276-12-30T23:00        | +294276-12-30T00:00/+294276-12-31T00:00
            """)
    void timesAlignOnMultiplesOfTheHopFrom1970(String hop, String size, LocalDateTime time, String expected) {
        long word = Words.ofTimestamp(time);

        assertThat(printed(windows(hop, size, null).holding(word, true))).isEqualTo(expected);
        assertThat(printed(windows(hop, size, null).holding(word, false))).isEqualTo(expected);
        assertThat(printed(windows(hop, size, BERLIN).holding(word, false))).isEqualTo(expected);
    }

    /** All times are in UTC. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Europe/Berlin       | 1d   | 1d   | 2025-03-29T23:30 | 2025-03-29T23:00/2025-03-30T22:00
            Europe/Berlin       | 1d   | 1d   | 2025-03-30T21:59 | 2025-03-29T23:00/2025-03-30T22:00
            Europe/Berlin       | 1d   | 1d   | 2025-03-30T22:00 | 2025-03-30T22:00/2025-03-31T22:00
            Europe/Berlin       | 1d   | 1d   | 2025-10-26T22:30 | 2025-10-25T22:00/2025-10-26T23:00
            Europe/Berlin       | 1M   | 1M   | 2025-02-28T23:00 | 2025-02-28T23:00/2025-03-31T22:00
            Europe/Berlin       | 60m  | 60m  | 2025-10-26T00:30 | 2025-10-26T00:00/2025-10-26T01:00
            Europe/Berlin       | 60m  | 60m  | 2025-10-26T01:30 | 2025-10-26T01:00/2025-10-26T02:00
            Europe/Berlin       | 120m | 120m | 2025-10-26T01:30 | 2025-10-26T00:00/2025-10-26T03:00
            Europe/Berlin       | 120m | 120m | 2025-03-30T01:30 | 2025-03-30T01:00/2025-03-30T02:00
            Europe/Berlin       | 160m | 160m | 2025-03-30T01:10 | 2025-03-29T23:00/2025-03-30T01:40
            Europe/Berlin       | 160m | 160m | 2025-10-26T01:10 | 2025-10-26T00:40/2025-10-26T04:20
            Asia/Kolkata        | 60m  | 60m  | 2025-01-01T10:00 | 2025-01-01T09:30/2025-01-01T10:30
            Asia/Kathmandu      | 1d   | 1d   | 2025-01-01T18:15 | 2025-01-01T18:15/2025-01-02T18:15
            Australia/Lord_Howe | 1d   | 1d   | 2025-10-05T00:00 | 2025-10-04T13:30/2025-10-05T13:00
            America/Havana      | 1d   | 1d   | 2024-11-03T04:30 | 2024-11-03T04:00/2024-11-04T05:00
            America/Sao_Paulo   | 1d   | 1d   | 2018-11-04T03:00 | 2018-11-04T03:00/2018-11-05T02:00
            America/Sao_Paulo   | 1d   | 1d   | 2019-02-17T02:30 | 2019-02-16T02:00/2019-02-17T03:00
            Pacific/Apia        | 1d   | 1d   | 2011-12-30T10:00 | 2011-12-30T10:00/2011-12-31T10:00
            Pacific/Apia        | 1d   | 2d   | 2011-12-30T10:00 | 2011-12-30T10:00/2012-01-01T10:00
            """)
    void instantsFollowTheZone(ZoneId zone, String hop, String size, LocalDateTime time, String expected) {
        assertThat(printed(windows(hop, size, zone).holding(Words.ofTimestamp(time), true)))
                .isEqualTo(expected);
    }

    @Test
    void infiniteTimeIsInNoWindow() {
        assertThat(windows("1d", "1d", BERLIN).holding(Words.INFINITY, true)).isEmpty();
        assertThat(windows("1M", "2M", null).holding(Words.MINUS_INFINITY, false))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "1s, +294276-12-31T23:59:59.999999",
        "366000d, +294276-12-31T00:00",
        "12000M, +294276-01-01T00:00",
        "1M, -4713-11-24T00:00"
    })
    void boundOutOfRangeFails(String size, LocalDateTime time) {
        assertThatThrownBy(() -> windows(size, size, null).holding(Words.ofTimestamp(time), true))
                .isInstanceOf(EvaluationException.class)
                .hasMessage("timestamp out of range");
    }

    @ParameterizedTest
    @CsvSource({
        "2025-07-01T00:00, 2025-06-30T22:00:00Z",
        "2025-03-30T02:30, 2025-03-30T01:00:00Z",
        "2025-10-26T02:00, 2025-10-26T00:00:00Z",
        "2025-10-26T02:30, 2025-10-26T01:30:00Z",
        "2025-10-26T03:00, 2025-10-26T02:00:00Z"
    })
    void zonelessBoundIsReachedOnceTheClockStaysPastIt(LocalDateTime bound, Instant expected) {
        assertThat(windows("30m", "30m", BERLIN).instantOf(Words.ofTimestamp(bound), false))
                .isEqualTo(expected);
    }

    @Test
    void extremeInstantsDoNotOverflow() {
        Windows monthly = windows("1M", "1M", BERLIN);

        assertThat(monthly.earliestTime(Instant.MIN, true)).isEqualTo(Words.MINUS_INFINITY);
        assertThat(Words.toTimestamp(monthly.earliestTime(Instant.MAX, false)).getYear())
                .isEqualTo(294_276);
        assertThat(monthly.nextEnd(Instant.MAX, true)).isEqualTo(Instant.MAX);
        assertThat(monthly.nextEnd(Instant.MIN, true)).isBefore(Instant.EPOCH);
    }

    /** Every time near a change of the clock is tried, in steps that divide all lengths and offsets. */
    @ParameterizedTest
    @CsvSource({
        "UTC, 2025-03-01T00:00:00Z",
        "Europe/Berlin, 2025-03-30T01:00:00Z",
        "Europe/Berlin, 2025-10-26T01:00:00Z",
        "Australia/Lord_Howe, 2025-04-05T15:00:00Z",
        "Australia/Lord_Howe, 2025-10-04T15:30:00Z",
        "America/Havana, 2020-11-01T05:00:00Z",
        "Pacific/Apia, 2011-12-30T10:00:00Z"
    })
    void deadlinesAndEarliestTimesAgreeWithTheWindows(ZoneId zone, Instant change) {
        Random random = new Random(1);
        for (String lengths : List.of("30m 30m", "60m 150m", "45m 15m", "90m 90m", "420m 900m", "1d 1d", "1d 2d")) {
            Windows windows = windows(lengths.split(" ", -1)[0], lengths.split(" ", -1)[1], zone);
            for (boolean instants : List.of(true, false)) {
                // For each end, the first time in a window that has it.
                TreeMap<Instant, Long> firstTimes = new TreeMap<>();
                for (int step = -480; step < 480; step++) {
                    long time = Words.ofInstant(change.plusSeconds(step * 900L));
                    long[] bounds = windows.holding(time, instants);
                    for (int i = 1; i < bounds.length; i += 2) {
                        firstTimes.putIfAbsent(windows.instantOf(bounds[i], instants), time);
                    }
                }
                for (int i = 0; i < 200; i++) {
                    Instant after = change.plusSeconds(random.nextInt(-120, 120) * 900L - random.nextInt(2));
                    Instant next = windows.nextEnd(after, instants);
                    long earliest = windows.earliestTime(after, instants);
                    long first =
                            Collections.min(firstTimes.tailMap(after, false).values());

                    assertThat(next).as("%s after %s", windows, after).isAfter(after);
                    assertThat(next).as("%s after %s", windows, after).isBeforeOrEqualTo(firstTimes.higherKey(after));
                    assertThat(earliest)
                            .as("%s after %s", windows, after)
                            .isBetween(first - 2 * Words.MICROS_PER_DAY, first);
                }
            }
        }
    }

    @Test
    void nextEndIsExactForCalendarWindows() {
        Instant march = Instant.parse("2025-03-10T00:00:00Z");

        assertThat(windows("1M", "3M", BERLIN).nextEnd(march, true)).isEqualTo("2025-03-31T22:00:00Z");
        assertThat(windows("1M", "3M", BERLIN).nextEnd(march, false)).isEqualTo("2025-03-31T22:00:00Z");
        assertThat(windows("2m", "5m", null).nextEnd(march, true)).isEqualTo("2025-03-10T00:01:00Z");
    }

    /** Lengths end in s, m, d, or M for months. */
    private static Windows windows(String hop, String size, @Nullable ZoneId zone) {
        return new Windows(hop.endsWith("M"), amount(hop), amount(size), zone);
    }

    private static long amount(String length) {
        long unit = length.endsWith("m") ? 60 : length.endsWith("d") ? 86_400 : 1;
        return unit * Long.parseLong(length.substring(0, length.length() - 1));
    }

    private static String printed(long[] bounds) {
        List<String> windows = new ArrayList<>();
        for (int i = 0; i < bounds.length; i += 2) {
            windows.add(Words.toTimestamp(bounds[i]) + "/" + Words.toTimestamp(bounds[i + 1]));
        }
        return String.join(" ", windows);
    }
}
