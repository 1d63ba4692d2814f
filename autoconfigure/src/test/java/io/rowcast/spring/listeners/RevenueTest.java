package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.assertRefused;
import static io.rowcast.spring.listeners.Applications.eventually;
import static io.rowcast.spring.listeners.Deployment.option;
import static io.rowcast.spring.listeners.Deployment.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Subscription;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a dashboard needs: extremes in windows that expire, throttled updates, and the database's answer to compare with. */
class RevenueTest {

    private static final String DAILY = """
            select region, sum(amount), min(amount), max(amount), count(distinct amount), max(region)
            from tumble(payment, paid, '1 day', 'Europe/Berlin') group by window_start, region""";
    private static final LiveQuery<Row> BY_REGION =
            LiveQuery.sql("select region, sum(amount) from payment group by region order by region");

    private static final Deployment APP = new Deployment();
    private static final Tenants TENANTS = new Tenants(APP.database);

    @BeforeAll
    static void start() {
        APP.database.execute(
                "create table payment (id int primary key, region text collate \"C\", amount numeric, paid timestamptz)");
        TENANTS.createLetters("letter", "using (" + Tenants.OWN + ")");
        APP.set(sql("daily", DAILY), option("daily", "retention", "1d"), "rowcast.source.tables=letter");
        APP.start();
    }

    @AfterAll
    static void stop() {
        APP.close();
    }

    @BeforeEach
    void empty() {
        APP.write("delete from payment");
    }

    @Test
    void extremesOfWindowsOutlastARestartAndExpire() {
        APP.write(
                pay(1, "eu", "1.50"), pay(2, "eu", "1.5"), pay(3, "eu", "7"), pay(4, "eu", "9"), pay(5, "us", "null"));
        APP.stop();
        APP.database.execute("delete from payment where id in (2, 4)");
        APP.start();
        Mirror<Row> fresh = new Mirror<>();
        LiveQuery<Row> query = LiveQuery.sql(DAILY).retention(Duration.ofHours(1));
        try (Subscription subscription = APP.rowcast().subscribe(query, fresh)) {
            APP.write(pay(6, "eu", "7.0"), "delete from payment where id = 3");

            assertThat(subscription.tier()).isEqualTo(Tier.FOLD);
            assertThat(fresh.texts()).containsExactlyInAnyOrder("eu 8.50 1.50 7.0 2 eu", "us null null null 0 us");
            assertThat(APP.inbox.of("daily").rows())
                    .containsExactlyInAnyOrderElementsOf(APP.rowcast().read(query));
            assertThat(APP.history("daily")).containsOnlyOnce("RESET");

            APP.clock.set(APP.clock.instant().plus(Duration.ofDays(3)));
            APP.write();

            assertThat(fresh.rows()).isEmpty();
            assertThat(APP.result("daily")).isEmpty();
            assertThat(APP.rowcast().read(query)).hasSize(2);
        }
    }

    @Test
    void throttleGivesTheNetEffectOfItsInterval() {
        APP.write(pay(1, "eu", "1"), pay(2, "us", "2"), pay(3, "uk", "3"));
        Mirror<Row> regions = new Mirror<>();
        try (Subscription subscription = APP.rowcast().subscribe(BY_REGION.throttle(Duration.ofHours(1)), regions)) {
            APP.write();
            List<String> snapshot = regions.history();

            APP.write(
                    pay(4, "eu", "10"),
                    pay(5, "eu", "100"),
                    pay(6, "br", "1"),
                    pay(7, "us", "5"),
                    "delete from payment where id in (2, 3, 6, 7)",
                    pay(8, "uk", "3"));

            assertThat(regions.history()
                            .subList(snapshot.size(), regions.history().size()))
                    .containsExactly("UPDATED eu 111", "DELETED us 2");
            assertThat(regions.rows()).isEqualTo(APP.rowcast().read(BY_REGION));
            assertThat(subscription.failure()).isNull();
        }
    }

    @Test
    void throttledConsumerCatchesUpByItself() {
        Mirror<Row> regions = new Mirror<>();
        Subscription subscription = APP.rowcast().subscribe(BY_REGION.throttle(Duration.ofMillis(100)), regions);
        APP.database.execute(pay(1, "eu", "1"), pay(2, "eu", "2"), pay(3, "eu", "3"));

        eventually(() -> assertThat(regions.texts()).containsExactly("eu 6"));
        subscription.close();
    }

    @Test
    void throttleIsRefusedWhereItCannotNet() {
        LiveQuery<Row> query = BY_REGION.throttle(Duration.ofSeconds(1));

        assertRefused(() -> APP.rowcast().subscribe(query.durable("d"), batch -> {}), "INVALID_OPTION", "durable");
        assertRefused(
                () -> APP.rowcast().subscribe(query.on(Change.Kind.UPDATED), batch -> {}), "INVALID_OPTION", "kind");
        assertThatIllegalArgumentException().isThrownBy(() -> query.throttle(Duration.ofDays(1)));
    }

    @Test
    void readIsTheDatabasesAnswerForItsCaller() {
        APP.database.execute(
                "insert into letter select n, (array['ann', 'bob'])[n % 2 + 1], '' from generate_series(1, 3000) n");
        LiveQuery<Integer> ids =
                LiveQuery.sql("select id from letter order by id desc").mapTo(Integer.class);

        assertThat(APP.rowcast().read(ids.as(TENANTS.caller("ann"))))
                .hasSize(1500)
                .startsWith(3000, 2998);
        assertRefused(() -> APP.rowcast().read(ids), "ROW_SECURITY", "letter");
        assertRefused(
                () -> APP.rowcast()
                        .read(LiveQuery.sql("select 1 / (id - 1) from letter").asApplication()),
                "EVALUATION_FAILED",
                "division by zero");
    }

    private static String pay(int id, String region, String amount) {
        Instant now = APP.clock.instant();
        return "insert into payment values (%s, '%s', %s, '%s')".formatted(id, region, amount, now);
    }
}
