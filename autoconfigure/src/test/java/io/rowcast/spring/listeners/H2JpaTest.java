package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.PATIENCE;
import static io.rowcast.spring.listeners.Applications.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Caller;
import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.ReadRule;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.Window;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.Lob;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Root;
import java.time.Instant;
import java.time.Period;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Sort;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/** What depends on the database beyond single expressions: large objects, pages, windows and read rules, on H2. */
class H2JpaTest {

    private static final Caller ANN = new Caller(null, Map.of("app.user", "ann"));

    private static ConfigurableApplicationContext application;
    private static Rowcast rowcast;
    private static JdbcTemplate jdbc;

    @BeforeAll
    static void start() {
        application = Applications.onH2(Applications.withJpa(Memos.class), "memo");
        rowcast = application.getBean(Rowcast.class);
        jdbc = application.getBean(JdbcTemplate.class);
    }

    @AfterAll
    static void stop() {
        application.close();
    }

    @BeforeEach
    void fill() {
        jdbc.execute("delete from memo");
        jdbc.execute("""
                insert into memo (id, owner, urgency, body, scan, written_at) values
                  (1, 'ann', 2, 'één', X'00ff', '2024-03-30 23:30:00+00'), (2, 'bob', 0, null, null, '2024-03-31 21:30:00+00')""");
        rowcast.sync(PATIENCE);
    }

    @Test
    void sqlFillsAnEntityWithItsLargeObjects() {
        List<Memo> memos = followed(
                        LiveQuery.sql("select * from memo where owner = ?", "ann")
                                .mapTo(Memo.class)
                                .asApplication(),
                        Tier.MATCH)
                .rows();

        assertThat(memos).extracting(memo -> memo.body).containsExactly("één", "three");
        assertThat(memos.get(0).scan).containsExactly(0, 255);
        assertThat(memos.get(0).writtenAt).isEqualTo("2024-03-30T23:30:00Z");
    }

    @Test
    void aPageIsRetainedWithNullFirst() {
        LiveQuery<Long> page = LiveQuery.of(Memo.class, (memo, query, cb) -> cb.conjunction())
                .sortBy(Sort.by("urgency"))
                .offset(1)
                .limit(Limit.of(1))
                .asApplication()
                .map(memo -> memo.id);

        assertThat(followed(page, Tier.RETAIN).rows()).containsExactly(2L);
    }

    @Test
    void windowsFollowTheClockOfTheirZone() {
        CriteriaBuilder cb = application.getBean(EntityManagerFactory.class).getCriteriaBuilder();
        CriteriaQuery<Day> query = cb.createQuery(Day.class);
        Root<Memo> memo = query.from(Memo.class);
        Window.Bounds<Instant> day = Window.tumble(Period.ofDays(1))
                .inZone(ZoneId.of("Europe/Berlin"))
                .over(cb, memo.get("writtenAt"));
        query.select(cb.construct(Day.class, day.start(), cb.count(memo))).groupBy(day.start());

        assertThat(followed(LiveQuery.of(query).asApplication(), Tier.FOLD).rows())
                .containsExactlyInAnyOrder(
                        new Day(Instant.parse("2024-03-30T23:00:00Z"), 2),
                        new Day(Instant.parse("2024-03-31T22:00:00Z"), 1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MATCH  | 1,3 | select id from memo
            FOLD   | 2   | select count(*) from memo
            RETAIN | 3   | select max(m.id) from memo m join memo n on n.owner = m.owner
            REREAD | 1,3 | select id from memo where owner regexp '.'
            REREAD | 1   | select id from memo where 10 / urgency > 0 and owner regexp '.'
            REREAD | 1,3 | with own as (select id from memo) select id from own union select id from memo
            """)
    void aCallerSeesOnlyWhatItsRuleAdmitsAndNoErrorOfAnotherRow(Tier tier, String ids, String sql) {
        assertThat(followed(LiveQuery.sql(sql).as(ANN).allowReread(true), tier).texts())
                .containsExactlyInAnyOrder(ids.split(",", -1));
    }

    @Test
    void aCallerWithADatabaseRoleIsDenied() {
        assertRefused(
                () -> rowcast.subscribe(LiveQuery.sql("select id from memo").as(Caller.of("clerk")), new Mirror<>()),
                "ACCESS_DENIED",
                "role");
    }

    /** The result from a snapshot and one more row. */
    private static <T> Mirror<T> followed(LiveQuery<T> query, Tier tier) {
        Mirror<T> mirror = new Mirror<>();
        try (Subscription subscription = rowcast.subscribe(query.withSnapshot(), mirror)) {
            rowcast.sync(PATIENCE);
            jdbc.execute(
                    "insert into memo (id, owner, body, written_at) values (3, 'ann', 'three', '2024-03-31 22:00:00+00')");
            rowcast.sync(PATIENCE);
            assertThat(subscription.failure()).isNull();
            assertThat(subscription.tier()).as(subscription.reason()).isEqualTo(tier);
        }
        return mirror;
    }

    record Day(Instant start, long memos) {}

    @Entity(name = "Memo")
    static class Memo {
        @Id
        Long id;

        String owner;
        Integer urgency;
        Instant writtenAt;

        @Lob
        String body;

        @Lob
        byte[] scan;
    }

    static class Memos {
        @Bean
        PersistenceManagedTypes entities() {
            return PersistenceManagedTypes.of(Memo.class.getName());
        }

        @Bean
        ReadRule<Memo> ownMemos() {
            return ReadRule.of(
                    Memo.class,
                    caller -> (memo, query, cb) ->
                            cb.equal(memo.get("owner"), caller.settings().get("app.user")));
        }
    }
}
