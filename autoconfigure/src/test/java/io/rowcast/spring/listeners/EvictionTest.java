package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.PATIENCE;
import static io.rowcast.spring.listeners.Applications.assertRefused;
import static io.rowcast.spring.listeners.Applications.eventually;
import static io.rowcast.spring.listeners.SettableClock.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.autoconfigure.RowcastMetricsAutoConfiguration;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.EventListener;

/** Windows that close and expire as the application's clock goes on. */
class EvictionTest {
    private static final String PER_MINUTE =
            "select window_start, count(*) as pings from tumble(ping, seen, '1 MINUTE') group by window_start";

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    private final SettableClock clock = new SettableClock();
    private ConfigurableApplicationContext application;
    private Rowcast rowcast;

    @BeforeEach
    void createTables() {
        database.execute(
                "create table ping (id serial primary key, seen timestamptz); create table gate (id serial primary key)");
    }

    @Test
    void windowClosesOnceOnQuietInputAndLaterChangesAreCounted() {
        Mirror<Minute> closed = start(Closing.class).closed;
        ping("22:00:10", "22:00:20");
        moveTo("22:01:04.999");
        assertThat(closed.history()).containsExactly("RESET");

        clock.set("22:01:05");
        eventually(() -> assertThat(closed.rows()).containsExactly(minute("22:00:00", 2)));

        ping("22:00:50");
        moveTo("22:05:00");
        assertThat(closed.history()).containsExactly("RESET", "INSERTED " + minute("22:00:00", 2));
        assertThat(lateChanges()).isEqualTo(1);

        application.stop();
        assertThat(lateChanges()).isEqualTo(1);
        application.start();
        ping("22:00:51");
        rowcast.sync(PATIENCE);
        assertThat(lateChanges()).as("over both starts").isEqualTo(2);
    }

    @Test
    void windowThatEndsDuringDowntimeHasTheRowsThatWereNotRead() {
        Mirror<Minute> before = start(Closing.class).closed;
        application.close();
        ping("22:00:10", "22:00:20");
        clock.set("22:01:30");

        Mirror<Minute> after = start(Closing.class).closed;
        moveTo("22:03:00");

        assertThat(before.rows()).isEmpty();
        assertThat(after.history()).containsExactly("INSERTED " + minute("22:00:00", 2));
        assertThat(lateChanges()).isZero();
    }

    @Test
    void whileCaptureLagsACommitCountsOnlyIfItCameBeforeTheGraceEnded() throws SQLException {
        Gated gated = start(Gated.class, "rowcast.delivery.backlog-size=1B");
        rowcast.sync(PATIENCE);
        try (Connection blocker = database.begin("lock table rowcast_store.rowcast_shard in exclusive mode")) {
            eventually(() -> {
                database.execute("insert into gate default values");
                assertCaptureWaits();
            });
            ping("22:00:10", "22:00:20");
            clock.set("22:01:05");
            eventually(this::assertCaptureWaits);
            ping("22:00:30", "22:01:10");
            clock.set("22:02:05");
            eventually(this::assertCaptureWaits);
            assertThat(gated.closed.rows()).isEmpty();
            blocker.rollback();
        }
        rowcast.sync(PATIENCE);

        assertThat(gated.closed.rows()).containsExactly(minute("22:00:00", 2), minute("22:01:00", 1));
        assertThat(lateChanges()).isEqualTo(1);
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void windowClosesAfterAnOutage(CapturedOutput output) {
        Mirror<Minute> closed = start(Closing.class).closed;
        ping("22:00:10");
        rowcast.sync(PATIENCE);
        ThrowawayPostgres server = ThrowawayPostgres.shared();
        String allow = "alter database " + database.name() + " allow_connections ";
        server.execute("postgres", allow + false);
        try {
            server.execute(
                    "postgres",
                    "select pg_terminate_backend(pid, 10000) from pg_stat_activity where datname = '" + database.name()
                            + "'");
            clock.set("22:01:05");
            eventually(() -> assertThat(output).contains("until a heartbeat succeeds"));
            assertThat(closed.rows()).isEmpty();
        } finally {
            server.execute("postgres", allow + true);
        }

        eventually(() -> assertThat(closed.rows()).containsExactly(minute("22:00:00", 1)));
    }

    @Test
    void oldWindowsAreNotReadAndOthersExpire() {
        ping("21:50:00", "21:59:10", "22:00:10");
        start(Received.class, "rowcast.source.tables=ping");
        Mirror<Minute> totals = new Mirror<>();
        Mirror<Row> rows = new Mirror<>();
        Duration retention = Duration.ofMinutes(1);
        rowcast.subscribe(LiveQuery.sql(PER_MINUTE).retention(retention).mapTo(Minute.class), totals);
        Subscription plain = rowcast.subscribe(
                LiveQuery.sql("select id from tumble(ping, seen, '1 MINUTE')")
                        .retention(retention)
                        .withSnapshot(),
                rows);
        rowcast.sync(PATIENCE);
        assertThat(plain.tier()).isEqualTo(Tier.RETAIN);
        assertThat(totals.rows()).containsExactlyInAnyOrder(minute("21:59:00", 1), minute("22:00:00", 1));
        assertThat(rows.texts()).containsExactlyInAnyOrder("2", "3");

        moveTo("22:01:00");

        assertThat(totals.changes().subList(3, totals.changes().size()))
                .extracting(Change::kind, Change::cause, Change::row)
                .containsExactly(tuple(Change.Kind.DELETED, Change.Cause.EXPIRED, minute("21:59:00", 1)));
        assertThat(rows.texts()).containsExactly("3");
    }

    @Test
    void plainRowsWithoutASnapshotAreEmittedWhenTheirWindowCloses() {
        ping("21:50:00", "22:00:10");
        start(Received.class, "rowcast.source.tables=ping");
        Mirror<Row> rows = new Mirror<>();
        rowcast.subscribe(
                LiveQuery.sql("select id from tumble(ping, seen, '1 MINUTE')").closeAfter(Duration.ZERO), rows);
        ping("22:00:20", "22:01:20");

        moveTo("22:01:00");

        assertThat(rows.history()).containsExactlyInAnyOrder("INSERTED 2", "INSERTED 3");
    }

    @Test
    void configuredSubscriptionTakesBothOptions() {
        String prefix = "rowcast.subscriptions.minutes.";
        Events events =
                start(Events.class, prefix + "sql=" + PER_MINUTE, prefix + "close-after=PT5S", prefix + "retention=1m");
        ping("22:00:10");
        moveTo("22:01:05");
        moveTo("22:02:00");

        assertThat(events.heard.changes())
                .extracting(Change::kind)
                .containsExactly(Change.Kind.RESET, Change.Kind.INSERTED, Change.Kind.DELETED);
    }

    @Test
    void clockIsNotReadUnlessWindowsCloseOrExpire() {
        start(Received.class, "rowcast.source.tables=ping");
        Mirror<Minute> totals = new Mirror<>();
        rowcast.subscribe(LiveQuery.sql(PER_MINUTE).mapTo(Minute.class), totals);
        ping("22:00:10");
        moveTo("23:00:00");

        assertThat(totals.rows()).containsExactly(minute("22:00:00", 1));
        assertThat(clock.readings).hasValue(0);
    }

    @Test
    void systemClockServesWithoutABean() {
        application = database.start(Applications.withoutJpa(), "rowcast.source.tables=ping");
        Mirror<Row> totals = new Mirror<>();
        application
                .getBean(Rowcast.class)
                .subscribe(
                        LiveQuery.sql("select count(*) from tumble(ping, seen, '1 SECOND') group by window_end")
                                .closeAfter(Duration.ofSeconds(3)),
                        totals);
        database.execute("insert into ping (seen) values (now()), (now())");

        eventually(() -> assertThat(totals.history()).containsExactly("RESET", "INSERTED 2"));
        assertThat(application.getBeanNamesForType(Clock.class)).isEmpty();
    }

    @Test
    void optionsAreRefusedWhereTheyMeanNothing() {
        start(Received.class, "rowcast.source.tables=ping");
        Duration second = Duration.ofSeconds(1);
        for (String sql : List.of(
                "select * from ping",
                "select count(*) from ping",
                "select max(id) from ping",
                PER_MINUTE + " order by 1 limit 3")) {
            assertRefused(
                    () -> rowcast.subscribe(LiveQuery.sql(sql).retention(second), new Mirror<>()),
                    "INVALID_OPTION",
                    "retention");
        }
        assertRefused(
                () -> rowcast.subscribe(
                        LiveQuery.sql(PER_MINUTE).retention(Duration.ZERO).closeAfter(second), new Mirror<>()),
                "INVALID_OPTION",
                "closeAfter");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> LiveQuery.sql(PER_MINUTE).closeAfter(second.negated()))
                .withMessageContaining("closeAfter must be between 0s and 36500d");
    }

    @Test
    void badDurationFailsTheStartByName() {
        assertThatThrownBy(() -> start(Closing.class, "grace=soon"))
                .hasStackTraceContaining("Closing#minutes): closeAfter must be a duration");
        assertThatThrownBy(() -> start(
                        Events.class,
                        "rowcast.subscriptions.m.sql=" + PER_MINUTE,
                        "rowcast.subscriptions.m.retention=-1h"))
                .hasStackTraceContaining("(rowcast.subscriptions.m): retention must be between");
    }

    private <T> T start(Class<T> bean, String... properties) {
        application = database.start(
                Applications.withoutJpa(Metrics.class, bean)
                        .initializers(context -> context.getBeanFactory().registerSingleton("clock", clock)),
                properties);
        rowcast = application.getBean(Rowcast.class);
        rowcast.sync(PATIENCE);
        return application.getBean(bean);
    }

    private void ping(String... times) {
        for (String time : times) {
            database.execute("insert into ping (seen) values ('" + at(time) + "')");
        }
    }

    private void moveTo(String time) {
        clock.set(time);
        rowcast.sync(PATIENCE);
    }

    /** A sync that has come this far has made its heartbeat. */
    private void assertCaptureWaits() {
        assertRefused(() -> rowcast.sync(Duration.ofMillis(500)), "TIMEOUT", "waits for the store");
    }

    private double lateChanges() {
        MeterRegistry registry = new SimpleMeterRegistry();
        application.getBean(MeterBinder.class).bindTo(registry);
        return registry.get("rowcast.windows.late").functionCounter().count();
    }

    private static Minute minute(String start, long pings) {
        return new Minute(at(start), pings);
    }

    record Minute(Instant windowStart, long pings) {}

    @ImportAutoConfiguration(RowcastMetricsAutoConfiguration.class)
    static class Metrics {}

    static class Closing {
        final Mirror<Minute> closed = new Mirror<>();

        @Subscribe(sql = PER_MINUTE, closeAfter = "${grace:5s}")
        void minutes(ChangeBatch<Minute> batch) {
            closed.accept(batch);
        }
    }

    static class Gated extends Closing {
        /** Its changes fill the journal while the store is locked. */
        @Subscribe(sql = "select id from gate")
        void fill(Change<Row> change) {}
    }

    static class Events {
        final Mirror<Row> heard = new Mirror<>();

        @EventListener
        void on(ChangeBatch<Row> batch) {
            heard.accept(batch);
        }
    }
}
