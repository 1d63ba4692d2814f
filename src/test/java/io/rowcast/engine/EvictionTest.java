package io.rowcast.engine;

import static io.rowcast.engine.EngineFixture.row;
import static io.rowcast.engine.ReadFixture.fence;
import static io.rowcast.engine.ReadFixture.request;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.Tier;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Windows of a minute, just after noon. Results show the minute at which a window starts. */
class EvictionTest {

    private static final String WINDOWS = " from tumble(ping, seen, '1 minute')";
    private static final String MINUTE = "extract(minute from window_start)";
    private static final String COUNTS =
            "select " + MINUTE + " as m, count(*) as c" + WINDOWS + " group by window_start";
    private static final String ROWS = "select id, n, " + MINUTE + " as m" + WINDOWS;

    private ReadFixture f = new ReadFixture();
    private int position = 10;

    @Test
    void anOldWindowLeavesTheResultAndLaterChangesToItAreCounted() {
        start(request("a", COUNTS).withRetention(ofMinutes(2)));
        commit(ping(1, "00:10"), ping(2, "01:10"));
        assertThat(at("02:59")).isEmpty();
        assertThat(at("03:00")).containsExactly("a DELETED {m=0, c=1}");
        assertThat(f.batches.get(f.batches.size() - 1).changes().get(0).cause()).isEqualTo(Change.Cause.EXPIRED);

        assertThat(commit(ping(3, "00:20"), f.ping.delete(1, time("00:10"), 0), ping(4, "01:20")))
                .containsExactly("a UPDATED {m=1, c=2} was {m=1, c=1}");
        assertThat(f.engine.lateChanges()).isEqualTo(2);
    }

    @Test
    void aWindowIsEmittedOnceWhenItsGraceHasPassed() {
        start(request("a", COUNTS).closeAfter(ofSeconds(5)));
        assertThat(commit(ping(1, "00:10"), ping(2, "00:50"), ping(3, "59:00"))).isEmpty();
        assertThat(at("01:04")).isEmpty();
        assertThat(commit(ping(4, "00:59"))).isEmpty();
        assertThat(at("01:05")).containsExactly("a INSERTED {m=0, c=3}");

        assertThat(commit(ping(5, "00:30"))).isEmpty();
        assertThat(commit(f.ping.truncate())).isEmpty();
        assertThat(at("00:00")).isEmpty();
        assertThat(at("59:59")).isEmpty();
        assertThat(f.engine.lateChanges()).isEqualTo(1);
    }

    @Test
    void aJumpInTimeEmitsAWindowBeforeItExpires() {
        start(request("a", COUNTS).closeAfter(ofSeconds(5)).withRetention(ofSeconds(5)));
        commit(ping(1, "00:10"));
        assertThat(at("30:00")).containsExactly("a INSERTED {m=0, c=1}", "a DELETED {m=0, c=1}");
    }

    @Test
    void aWindowThatClosesDuringATransactionIsClosedToIt() {
        start(request("a", COUNTS).closeAfter(Duration.ZERO));
        commit(ping(1, "00:10"));
        try (OpenTransaction open = f.engine.begin()) {
            open.add(ping(2, "00:20"));
            open.add(ping(3, "00:30"));
            assertThat(at("01:00")).containsExactly("a INSERTED {m=0, c=1}");
            open.commit("0/50", 150, f);
        }
        assertThat(f.heard()).isEmpty();
        assertThat(f.engine.lateChanges()).isEqualTo(2);
    }

    @Test
    void theFirstReadHasTheClosedWindowsAndSkipsTheExpired() {
        f.engine.register(request("a", COUNTS).closeAfter(Duration.ZERO).withRetention(ofMinutes(5)));
        try (Read read = f.engine.nextRead(time("10:30"))) {
            assertThat(read.sql() + read.binds()).contains("2025-01-01 12:05");
            assertThat(f.answer(read, fence("100:100:", 10), window(4, 7), window(9, 2), window(10, 1)))
                    .containsExactly("a RESET SNAPSHOT", "a INSERTED {m=9, c=2}");
        }
        assertThat(at("11:00")).containsExactly("a INSERTED {m=10, c=1}");
    }

    @Test
    void noWindowClosesWhileItsValueIsNotKnownAndNoneIsEmittedTwice() {
        start(request("a", COUNTS).closeAfter(Duration.ZERO));
        commit(ping(1, "00:10"), ping(2, "01:10"));
        at("01:00");
        assertThat(commit(f.ping.update(null, row(2, time("01:20"), 0)))).containsExactly("a UNANSWERED");
        assertThat(at("02:00")).isEmpty();

        assertThat(f.answer(fence("200:200:", position), window(0, 9), window(1, 1)))
                .containsExactly("a INSERTED {m=1, c=1}", "a recovered");
    }

    @Test
    void expiryMakesRoomForAQueryWithTooManyGroups() {
        f = new ReadFixture(catalog -> EngineSettings.defaults().withGroupLimit(1));
        start(request("a", COUNTS).withRetention(Duration.ZERO));
        commit(ping(1, "00:10"));
        assertThat(commit(ping(2, "01:10"))).containsExactly("a LIMIT_EXCEEDED");
        assertThat(at("01:30")).containsExactly("a DELETED {m=0, c=1}");
        assertThat(f.answer(fence("200:200:", position), window(0, 1), window(1, 1)))
                .containsExactly("a INSERTED {m=1, c=1}", "a recovered");
    }

    @Test
    void plainRowsAreHeldUntilTheirWindowExpires() {
        Registration rows = f.engine.register(request("a", ROWS).withRetention(Duration.ZERO));
        assertThat(rows.tier()).isEqualTo(Tier.RETAIN);
        assertThat(f.answer(fence("100:100:", 10))).isEmpty();
        assertThat(commit(ping(1, "00:10"))).containsExactly("a INSERTED {id=1, n=0, m=0}");
        assertThat(commit(f.ping.update(row(1, time("00:10"), 0), row(1, time("00:20"), 5))))
                .containsExactly("a UPDATED {id=1, n=5, m=0} was {id=1, n=0, m=0}");
        assertThat(at("01:00")).containsExactly("a DELETED {id=1, n=5, m=0}");
    }

    @Test
    void deadlinesFollowTheGridAndEndWithTheSubscription() {
        start(request("a", COUNTS).closeAfter(ofSeconds(5)).withRetention(ofSeconds(20)));
        assertThat(f.engine.nextDeadline(time("00:00"))).isEqualTo(time("00:05"));
        assertThat(f.engine.nextDeadline(time("00:05"))).isEqualTo(time("00:20"));
        assertThat(f.engine.unregisterQuery(Query.of(COUNTS))).isEqualTo(1);
        assertThat(f.engine.nextDeadline(time("00:00"))).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            select count(*) from ping | a query on TUMBLE or HOP
            select count(*) from tumble(ping, seen, '1 day') group by n | window_start or window_end
            select * from tumble((select id, seen::timestamp as local from ping), local, '1 day') | a time zone
            """)
    void aQueryThatCannotEvictIsRefused(String sql, String needed) {
        assertThatThrownBy(() -> f.engine.register(request("a", sql).withRetention(ofMinutes(1))))
                .hasMessageContainingAll("INVALID_OPTION", "retention needs", needed);
    }

    @Test
    void delaysThatMakeNoSenseAreRefused() {
        Request counts = request("a", COUNTS);
        assertThatThrownBy(() -> counts.closeAfter(ofSeconds(-1))).hasMessageContaining("closeAfter must be from zero");
        assertThatThrownBy(
                        () -> f.engine.register(counts.closeAfter(ofMinutes(2)).withRetention(ofMinutes(1))))
                .hasMessageContaining("a retention of at least closeAfter");
    }

    private void start(Request request) {
        f.engine.register(request);
        f.answer(fence("100:100:", 10));
    }

    private List<String> commit(RowChange... changes) {
        position++;
        return f.commit(position, 100 + position, changes);
    }

    private List<String> at(String minuteAndSecond) {
        f.engine.advanceTime(time(minuteAndSecond), f);
        return f.heard();
    }

    private RowChange ping(int id, String minuteAndSecond) {
        return f.ping.insert(id, time(minuteAndSecond), 0);
    }

    private static String window(int minute, int count) {
        return "2025-01-01 12:%02d:00+00,2025-01-01 12:%02d:00+00,%d".formatted(minute, minute + 1, count);
    }

    private static Instant time(String minuteAndSecond) {
        return Instant.parse("2025-01-01T12:" + minuteAndSecond + "Z");
    }
}
