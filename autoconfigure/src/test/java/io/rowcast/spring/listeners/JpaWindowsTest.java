package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.PATIENCE;
import static io.rowcast.spring.listeners.Applications.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.ChangeBatch;
import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.Window;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.definition.Page;
import io.rowcast.spring.internal.definition.QueryForm;
import io.rowcast.spring.internal.jpa.PersistenceUnit;
import io.rowcast.spring.model.Sample;
import io.rowcast.spring.model.Timed.Fee;
import io.rowcast.spring.model.Timed.NightShift;
import io.rowcast.spring.model.Timed.SharedTrip;
import io.rowcast.spring.model.Timed.Trip;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Path;
import jakarta.persistence.criteria.Root;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;

/** Windows that Criteria and JPQL ask for, over six taxi trips between 22:00 and 22:06. */
class JpaWindowsTest {

    private static final TestDatabase DATABASE = new TestDatabase();
    private static final Window TWO_MINUTES = Window.tumble(Duration.ofMinutes(2));
    private static final Window SLIDING = Window.hop(Duration.ofMinutes(1), Duration.ofMinutes(2));

    private static ConfigurableApplicationContext application;
    private static EntityManagerFactory entities;
    private static CriteriaBuilder cb;
    private static Rowcast rowcast;

    @BeforeAll
    static void start() {
        application = DATABASE.start(
                Applications.withJpa(Dispatcher.class),
                "rowcast.source.tables=sample,shift,night_shift,fee,toll",
                "spring.jpa.properties.hibernate.use_sql_comments=true");
        entities = application.getBean(EntityManagerFactory.class);
        cb = entities.getCriteriaBuilder();
        rowcast = application.getBean(Rowcast.class);
        entities.runInTransaction(manager -> Sample.examples().forEach(manager::persist));
        DATABASE.execute("""
                insert into shift (id, began_at) values (1, '2023-02-01 14:00:30Z'), (2, '2023-02-01 22:03Z');
                insert into night_shift (id, bonus) values (2, 5);
                insert into fee (id, charged_at) values (1, '2023-02-01 22:00Z');
                insert into toll (id, charged_at) values (2, '2023-02-01 22:01Z'), (3, '2023-02-01 22:02Z')""");
    }

    @AfterAll
    static void stop() {
        DATABASE.close();
    }

    @BeforeEach
    void trips() {
        DATABASE.execute("""
                delete from trip;
                insert into trip (dtype, id, completed_at, distance, shift_id) values
                    ('Trip', 1, '2023-02-01 22:00Z', 4, 1), ('Trip', 2, '2023-02-01 22:01Z', 6, 1),
                    ('SharedTrip', 3, '2023-02-01 22:02Z', 3, 1), ('Trip', 4, '2023-02-01 22:03Z', 7, 2),
                    ('SharedTrip', 5, '2023-02-01 22:05Z', 2, 2), ('Trip', 6, '2023-02-01 22:05:30Z', 8, 2),
                    ('Trip', 7, null, 100, null);
                update trip set "Booked (at)" = completed_at - interval '1 minute';
                insert into trip (dtype, id, completed_at, "Booked (at)", distance, note) values
                    ('SharedTrip', 8, '2023-02-01 22:00Z', '2023-02-01 22:00Z', 1000, 'from trip t1_0 rowcast_hop_end(')""");
    }

    @Test
    void boundsServeInSelectWhereGroupByAndHaving() {
        CriteriaQuery<Driven> query = cb.createQuery(Driven.class);
        Root<Trip> trip = query.from(Trip.class);
        Window.Bounds<Instant> window = SLIDING.over(cb, trip.get("completedAt"));
        query.select(cb.construct(Driven.class, window.start(), window.end(), cb.sum(trip.get("distance"))))
                .where(cb.greaterThanOrEqualTo(window.start(), at("22:00")), cb.gt(trip.get("distance"), 0))
                .groupBy(window.start(), window.end())
                .having(cb.lessThan(window.end(), at("22:07")), cb.gt(cb.sum(trip.get("distance")), 7));
        Mirror<Driven> mirror = new Mirror<>();

        try (Subscription subscription = rowcast.subscribe(LiveQuery.of(query), mirror)) {
            rowcast.sync(PATIENCE);
            assertThat(subscription.tier()).as(subscription.reason()).isEqualTo(Tier.FOLD);
            assertThat(subscription.sql()).contains(" from HOP(public.trip,completed_at,'1 MINUTE','2 MINUTES') t1_0 ");
            assertThat(mirror.rows())
                    .containsExactlyInAnyOrder(
                            driven("22:00", 10), driven("22:01", 9), driven("22:02", 10), driven("22:04", 10));

            DATABASE.execute("update trip set completed_at = '2023-02-01 22:04Z' where id = 2");
            rowcast.sync(PATIENCE);
            assertThat(mirror.rows())
                    .containsExactlyInAnyOrder(driven("22:02", 10), driven("22:03", 13), driven("22:04", 16));
        }
    }

    @Test
    void rowsWithoutGroupingAreMatchedOnceInEachWindow() {
        CriteriaQuery<Object[]> query = cb.createQuery(Object[].class);
        Root<Trip> trip = query.from(Trip.class);
        query.select(cb.array(trip, SLIDING.over(cb, trip.get("completedAt")).start()))
                .where(cb.equal(trip.get("id"), 6));

        assertThat(snapshot(LiveQuery.of(query).map(row -> List.of(((Trip) row[0]).distance, row[1])), Tier.MATCH))
                .containsExactlyInAnyOrder(List.of(8, at("22:04")), List.of(8, at("22:05")));
    }

    @Test
    void specificationFiltersByABound() {
        LiveQuery<Trip> second = LiveQuery.of(
                Trip.class,
                (trip, query, builder) -> builder.equal(
                        TWO_MINUTES.over(builder, trip.get("completedAt")).end(), at("22:04")));

        assertThat(snapshot(second.map(trip -> trip.id), Tier.MATCH)).containsExactlyInAnyOrder(3L, 4L);
    }

    @Test
    void declaredJpqlIsFolded() {
        rowcast.sync(PATIENCE);

        assertThat(application.getBean(Dispatcher.class).tumbling.rows())
                .containsExactlyInAnyOrder(driven("22:02", 10), driven("22:04", 10));
        assertThat(application.getBean(Dispatcher.class).hopping.rows())
                .containsExactlyInAnyOrder(
                        driven("22:01", 3), driven("22:02", 3), driven("22:04", 2), driven("22:05", 2));
    }

    @Test
    void attributeMayBeEmbeddedOrOfASubclass() {
        assertThat(counts(Trip.class, trip -> trip.get("booking").get("at"), TWO_MINUTES, Tier.FOLD))
                .containsExactlyInAnyOrder(count("21:58", 1), count("22:00", 2), count("22:02", 1), count("22:04", 2));
        assertThat(counts(SharedTrip.class, trip -> trip.get("completedAt"), TWO_MINUTES, Tier.FOLD))
                .containsExactlyInAnyOrder(count("22:02", 1), count("22:04", 1));
    }

    @Test
    void windowGoesAroundTheTableThatHoldsTheAttribute() {
        assertThat(counts(Trip.class, trip -> trip.get("shift").get("beganAt"), TWO_MINUTES, Tier.RETAIN))
                .containsExactlyInAnyOrder(count("14:00", 3), count("22:02", 3));
        assertThat(counts(NightShift.class, shift -> shift.get("beganAt"), SLIDING, Tier.RETAIN))
                .containsExactlyInAnyOrder(count("22:02", 1), count("22:03", 1));
        assertThat(counts(Fee.class, fee -> fee.get("chargedAt"), TWO_MINUTES, Tier.REREAD))
                .containsExactlyInAnyOrder(count("22:00", 2), count("22:02", 1));
    }

    /** Hibernate truncates to the same bounds, so its own result has the values and the types to expect. */
    @ParameterizedTest
    @ValueSource(strings = {"dueOn", "seenAt", "placedAt", "offsetAt", "zonedAt", "legacyAt", "normalisedAt"})
    void boundsHaveTheAttributesType(String attribute) {
        List<Count> expected = entities.callInTransaction(manager -> {
            // A truncated date is an instant in the session's zone, which is read back in the JVM's.
            if (!attribute.equals("dueOn")) {
                manager.createNativeQuery("set local timezone = 'UTC'").executeUpdate();
            }
            return manager.createQuery(
                            "select trunc(s.%1$s, month), count(*) from Sample s where s.%1$s is not null group by 1"
                                    .formatted(attribute),
                            Count.class)
                    .getResultList();
        });

        assertThat(counts(Sample.class, sample -> sample.get(attribute), Window.tumble(Period.ofMonths(1)), Tier.FOLD))
                .hasSize(3)
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void timeWithItsOffsetInASecondColumnIsWindowedByItsInstant() {
        Window year = Window.tumble(Period.ofYears(1));

        assertThatThrownBy(() -> counting(Sample.class, sample -> sample.get("keptOffsetAt"), year))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("mapped to one column, unlike 'keptOffsetAt'");
        assertThat(counts(Sample.class, sample -> sample.get("keptOffsetAt").get("instant"), year, Tier.FOLD))
                .hasSize(3)
                .contains(new Count(Instant.parse("2025-01-01T00:00:00Z"), 1L));
    }

    @Test
    void dateBoundIsComparedWithADate() {
        Window week = Window.tumble(Period.ofWeeks(1));
        LiveQuery<Sample> query = LiveQuery.of(
                Sample.class,
                (sample, builder) ->
                        builder.equal(week.over(cb, sample.get("dueOn")).start(), LocalDate.of(2025, 3, 6)));

        assertThat(snapshot(query.map(sample -> sample.id), Tier.MATCH)).containsExactly(1L);
    }

    @ParameterizedTest
    @CsvSource({"Asia/Kolkata, 18:30", "America/Sao_Paulo, 03:00", "GMT, 00:00", "Z, 00:00"})
    void zoneAlignsInstants(String zone, String midnight) {
        Window day = Window.tumble(Duration.ofDays(1)).inZone(ZoneId.of(zone));

        assertThat(counts(Trip.class, trip -> trip.get("completedAt"), day, Tier.FOLD))
                .containsExactly(count(midnight, 6));
    }

    @Test
    void lengthsAreWrittenInTheirLargestUnit() {
        assertThat(sql(Window.hop(Duration.ofSeconds(90), Duration.ofMinutes(120))))
                .contains(",'90 SECONDS','2 HOURS')");
        assertThat(sql(Window.hop(Period.ofMonths(1), Period.of(1, 6, 0)).inZone(ZoneOffset.UTC)))
                .contains(",'1 MONTH','18 MONTHS','UTC')");
        assertThat(sql(Window.hop(Period.ofDays(1), Period.ofWeeks(2)))).contains(",'1 DAY','14 DAYS')");
    }

    @Test
    void textThatLooksLikeAWindowStaysText() {
        String sql = jpql("""
                select 'tumble_end(', "it's hop_end(", /* hop_start( */ TUMBLE_START(t.completedAt, '1 day')
                from Trip t where t.note <> 'nullif(t1_0.id,rowcast_tumble_end(''1 DAY''))'""");

        assertThat(sql)
                .contains("select 'tumble_end(','it''s hop_end(',t1_0.window_start from TUMBLE(public.trip,")
                .contains("'from trip t1_0 rowcast_hop_end('", "<>'nullif(t1_0.id,rowcast_tumble_end(''1 DAY''))'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            select tumble_start(t.completedAt, '2 MINUTES') as opens from Trip t group by 1 order by opens limit 1 offset 1
            select tumble_start(d.at, '2 MINUTES') from (select t.completedAt as at from Trip t where t.id = 4) d
            with d as (select t.completedAt as at from Trip t where t.id = 4) select tumble_start(d.at, '2 MINUTES') from d d
            select (select max(hop_start(t.completedAt, '1 MINUTE', '2 MINUTES')) from Trip t where t.shift = s) from Shift s where s.id = 1
            select tumble_start(t.completedAt, '2 MINUTES') from Shift s left join SharedTrip t on t.shift = s where s.id = 1
            select tumble_start(n.beganAt, '2 MINUTES') from Trip t join NightShift n on n.id = t.shift.id where t.id = 4
            select tumble_start(b.completedAt, '2 MINUTES') from Trip a, Trip b where b.id = a.id + 1 and a.id = 2
            """)
    void windowMayBeAnywhereInAQuery(String jpql) {
        assertThat(snapshot(LiveQuery.sql(jpql(jpql)).mapTo(Instant.class), null))
                .containsExactly(at("22:02"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            tumble_start(t.completedAt, '1 HOUR'), tumble_end(t.completedAt, '1 DAY') | one window, but this one has TUMBLE(t1_0,completed_at,'1 HOUR') and TUMBLE(t1_0,completed_at,'1 DAY')
            tumble_start(t.completedAt, '1 HOUR'), tumble_end(t.booking.at, '1 HOUR') | one window
            tumble_start(t.billedAt, '1 HOUR')                                        | mapped to one column
            tumble_start(t.completedAt + 1 day, '1 HOUR')                             | mapped to one column
            tumble_start(t.completedAt, :size)                                        | tumble_start takes an attribute, a size
            tumble_start('1 HOUR')                                                    | tumble_start takes
            tumble_start(t.completedAt, '1 HOUR'                                      | tumble_start takes
            hop_end(t.completedAt, '1 HOUR')                                          | hop_end takes an attribute, a hop, a size
            hop_end(t.completedAt, t.id, '1 HOUR', '1 DAY')                           | hop_end takes
            hop_end(s.dueOn, '6 hours', '1 DAY')                                      | a window over a date is measured in days
            """)
    void wrongWindowIsRefused(String selected, String cause) {
        assertRefused(() -> jpql("select " + selected + " from Trip t, Sample s"), "INVALID_QUERY", cause);
    }

    @Test
    void wrongCriteriaAreRefusedWhenSubscribedTo() {
        assertRefused(
                () -> counts(Sample.class, sample -> sample.get("dueOn"), TWO_MINUTES, null),
                "INVALID_QUERY",
                "not as '2 MINUTES'");
        assertThatThrownBy(() -> counts(Trip.class, trip -> trip.get("distance"), TWO_MINUTES, null))
                .hasMessageContainingAll("distance", "timestamp");
        assertRefused(
                () -> counts(Trip.class, trip -> trip.get("completedAt"), SLIDING.inZone(ZoneOffset.ofHours(2)), null),
                "INVALID_VALUE",
                "'+02:00'");
        Window crowded = Window.hop(Duration.ofSeconds(1), Duration.ofDays(1));
        assertThatThrownBy(() -> counts(Trip.class, trip -> trip.get("completedAt"), crowded, null))
                .hasMessageContaining("10,000");
    }

    @Test
    void retentionLeavesOldWindowsOut() {
        DATABASE.execute("update trip set completed_at = '2999-01-01 00:01Z' where id = 1");
        LiveQuery<Count> query = LiveQuery.of(counting(Trip.class, trip -> trip.get("completedAt"), TWO_MINUTES));

        assertThat(snapshot(query.retention(Duration.ofDays(1)), Tier.FOLD))
                .containsExactly(new Count(Instant.parse("2999-01-01T00:00:00Z"), 1L));
        assertThat(snapshot(query.closeAfter(Duration.ofDays(1)), Tier.FOLD))
                .containsExactlyInAnyOrder(count("22:00", 1), count("22:02", 2), count("22:04", 2));
    }

    @Test
    void hibernatesSettingsMakeNoDifference() {
        try (TestDatabase other = new TestDatabase()) {
            ConfigurableApplicationContext strict = other.start(
                    Applications.withJpa(Planner.class),
                    "spring.jpa.properties.hibernate.type.java_time_use_direct_jdbc=true",
                    "spring.jpa.properties.hibernate.jpa.compliance.query=true",
                    "spring.jpa.properties.hibernate.default_schema=public");
            other.execute("insert into sample (id, version, due_on) values (1, 0, '2024-02-29')");
            strict.getBean(Rowcast.class).sync(PATIENCE);

            assertThat(strict.getBean(Planner.class).deadlines.rows()).containsExactly(LocalDate.of(2024, 3, 1));
        }
    }

    @Test
    void applicationsHibernateKnowsNothingOfWindows() {
        assertThat(entities.unwrap(SessionFactoryImplementor.class)
                        .getQueryEngine()
                        .getSqmFunctionRegistry()
                        .getValidFunctionKeys())
                .noneMatch(name -> name.contains("tumble"));
        CriteriaQuery<Count> query = counting(Trip.class, trip -> trip.get("completedAt"), TWO_MINUTES);
        assertThatThrownBy(() -> entities.callInTransaction(
                        manager -> manager.createQuery(query).getResultList()))
                .hasMessageContaining("rowcast_tumble_start");
    }

    private static <E> List<Count> counts(Class<E> entity, Function<Root<E>, Path<?>> time, Window window, Tier tier) {
        return snapshot(LiveQuery.of(counting(entity, time, window)), tier);
    }

    private static <E> CriteriaQuery<Count> counting(Class<E> entity, Function<Root<E>, Path<?>> time, Window window) {
        CriteriaQuery<Count> query = cb.createQuery(Count.class);
        Root<E> root = query.from(entity);
        Window.Bounds<?> bounds = window.over(cb, time.apply(root));
        return query.select(cb.construct(Count.class, bounds.start(), cb.count(root)))
                .groupBy(bounds.start());
    }

    /** Any tier will do if none is given. */
    private static <T> List<T> snapshot(LiveQuery<T> query, Tier tier) {
        Mirror<T> mirror = new Mirror<>();
        try (Subscription subscription = rowcast.subscribe(query.withSnapshot(), mirror)) {
            rowcast.sync(PATIENCE);
            assertThat(subscription.failure()).isNull();
            if (tier != null) {
                assertThat(subscription.tier())
                        .as("%s: %s", subscription.sql(), subscription.reason())
                        .isEqualTo(tier);
            }
        }
        return mirror.rows();
    }

    private static String sql(Window window) {
        return new PersistenceUnit(entities)
                .translate(
                        new QueryForm.Criteria(counting(Trip.class, trip -> trip.get("completedAt"), window), Page.ALL))
                .query()
                .sql();
    }

    private static String jpql(String jpql) {
        return new PersistenceUnit(entities).translate(jpql, List.of()).query().sql();
    }

    private static Instant at(String time) {
        return Instant.parse("2023-02-01T" + time + ":00Z");
    }

    private static Driven driven(String start, long distance) {
        return new Driven(at(start), at(start).plusSeconds(120), distance);
    }

    private static Count count(String start, long rows) {
        return new Count(at(start), rows);
    }

    public record Driven(Instant start, Instant end, long distance) {}

    public record Count(Object start, Long rows) {}

    static class Planner {

        final Mirror<LocalDate> deadlines = new Mirror<>();

        @Subscribe(jpql = "select tumble_end(s.dueOn, '1 MONTH') from Sample s")
        void on(ChangeBatch<LocalDate> batch) {
            deadlines.accept(batch);
        }
    }

    static class Dispatcher {

        final Mirror<Driven> tumbling = new Mirror<>();
        final Mirror<Driven> hopping = new Mirror<>();

        @Subscribe(jpql = """
                select tumble_start(t.completedAt, '2 MINUTES'), tumble_end(t.completedAt, '2 MINUTES'), sum(t.distance)
                from Trip t where tumble_start(t.completedAt, '2 MINUTES') > :after group by 1, 2""", binds = "2023-02-01T22:00:00Z")
        void tumbling(ChangeBatch<Driven> batch) {
            tumbling.accept(batch);
        }

        @Subscribe(jpql = """
                select hop_start(completedAt, '1 MINUTE', '2 MINUTES', 'Europe/Oslo') as opens,
                    hop_end(completedAt, '1 MINUTE', '2 MINUTES', 'Europe/Oslo') as closes, sum(distance)
                from SharedTrip group by opens, closes""")
        void hopping(ChangeBatch<Driven> batch) {
            hopping.accept(batch);
        }
    }
}
