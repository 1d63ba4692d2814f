package io.rowcast.spring.listeners;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Caller;
import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.ReadRule;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.sqlite.Loan;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Root;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.hibernate.query.criteria.HibernateCriteriaBuilder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.persistence.autoconfigure.EntityScan;
import org.springframework.context.annotation.Bean;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.domain.PredicateSpecification;

/** Hibernate's own answers on SQLite are the oracle, in a time zone that is not UTC. */
class SqliteJpaTest {

    private static final Instant NOON = Instant.parse("2025-03-09T12:00:00.123Z");
    private static final LocalDateTime MORNING = LocalDateTime.parse("2025-03-09T08:15:00");

    private static final List<PredicateSpecification<Loan>> FILTERS = List.of(
            (loan, cb) -> cb.equal(loan.get("state"), Loan.State.OPEN),
            (loan, cb) -> cb.equal(loan.get("formerState"), Loan.State.RETURNED),
            (loan, cb) -> cb.ge(loan.get("fee"), new BigDecimal("2.50")),
            // The bound is sent as a text, which every number is less than where no column converts it.
            (loan, cb) -> cb.lt(cb.prod(loan.<BigDecimal>get("fee"), new BigDecimal("1.5")), 4),
            (loan, cb) -> cb.isTrue(loan.get("overdue")),
            (loan, cb) -> cb.equal(loan.get("weight"), 0.1f * 2),
            (loan, cb) -> loan.get("copy").in(new UUID(2, -2), new UUID(5, -5)),
            (loan, cb) -> cb.lessThanOrEqualTo(loan.get("lentAt"), NOON.plusSeconds(7200)),
            (loan, cb) -> cb.greaterThan(
                    loan.get("remindedAt"), NOON.plusSeconds(3600).atOffset(ZoneOffset.ofHours(2))),
            (loan, cb) -> cb.between(loan.get("bookedAt"), MORNING.plusHours(2), MORNING.plusHours(4)),
            (loan, cb) -> cb.equal(loan.get("due"), MORNING.toLocalDate().plusDays(2)),
            (loan, cb) -> cb.lessThan(loan.get("pickUp"), LocalTime.of(3, 0)),
            (loan, cb) -> cb.greaterThan(loan.get("grace"), Duration.ofHours(2)),
            (loan, cb) -> cb.like(cb.lower(loan.get("shelfMark")), "a\\_%", '\\'),
            (loan, cb) -> cb.like(cb.concat(cb.trim(loan.get("reader")), "!"), "ANN_"),
            (loan, cb) -> cb.equal(cb.mod(cb.sum(loan.get("renewals"), cb.length(loan.get("reader"))), 2), 0),
            (loan, cb) -> cb.equal(cb.locate(cb.substring(cb.coalesce(loan.get("shelfMark"), ""), 2, 2), "_"), 1));

    private static final Map<String, Tier> JPQL = Map.of(
            "from Loan l where l.state = OPEN and l.fee between 1 and 20", Tier.MATCH,
            "select l.reader, l.lentAt from Loan l where upper(l.reader) like 'A%' and not l.overdue", Tier.MATCH,
            "select l.reader || '/' || l.shelfMark from Loan l where l.shelfMark is not null", Tier.MATCH,
            "select case when l.renewals > 2 then 'often' else l.reader end from Loan l", Tier.MATCH,
            "select l.due from Loan l where l.reader in ('ann', 'cy') and l.renewals * 2 + 1 > 3", Tier.MATCH,
            "select l.reader, count(*), sum(l.fee) from Loan l group by l.reader having count(*) > 1", Tier.FOLD,
            "select max(l.lentAt), min(l.fee) from Loan l", Tier.RETAIN,
            "select distinct l.state from Loan l", Tier.RETAIN,
            "select l.id, o.id from Loan l join Loan o on o.reader = l.reader where o.overdue", Tier.RETAIN,
            "select l.id from Loan l where l.fee > (select avg(o.fee) from Loan o)", Tier.REREAD);

    @ParameterizedTest
    @ValueSource(strings = {"", "&date_class=TEXT"})
    void criteriaJpqlEntitiesRecordsAndRulesAgreeWithHibernate(String settings, @TempDir Path folder)
            throws SQLException {
        TimeZone before = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Kolkata"));
        try (TriggerSite site = new TriggerSite(TriggerSite.Product.SQLITE, folder)) {
            site.start(TriggerSite.application(site.url() + settings, Library.class)
                    .properties("spring.jpa.hibernate.ddl-auto=create-only", "rowcast.source.tables=loan"));
            new Run(site).compare();
        } finally {
            TimeZone.setDefault(before);
        }
    }

    private static Loan loan(int number) {
        Loan loan = new Loan();
        loan.id = number + 1L;
        loan.reader = number % 2 == 0 ? "ann" : "bob";
        loan.shelfMark = number == 1 ? null : number % 3 == 0 ? "A_" + number : "AB" + number;
        loan.state = Loan.State.values()[number % 2];
        loan.formerState = Loan.State.values()[number / 2 % 2];
        loan.fee = BigDecimal.valueOf(125L * number, 2);
        loan.renewals = number;
        loan.weight = 0.1f * number;
        loan.overdue = number % 3 == 0;
        loan.copy = new UUID(number, -number);
        loan.barcode = new byte[] {-1, 0, (byte) number};
        loan.lentAt = NOON.plusSeconds(3600L * number);
        loan.remindedAt = number == 4 ? null : loan.lentAt.atOffset(ZoneOffset.ofHours(-5));
        loan.bookedAt = MORNING.plusHours(number);
        loan.due = MORNING.toLocalDate().plusDays(number);
        loan.pickUp = LocalTime.of(number, 30);
        loan.grace = Duration.ofHours(number);
        return loan;
    }

    record Summary(
            long id, Loan.State state, BigDecimal fee, boolean overdue, UUID copy, Instant lentAt, LocalDate due) {

        static Summary of(Loan loan) {
            return new Summary(loan.id, loan.state, loan.fee, loan.overdue, loan.copy, loan.lentAt, loan.due);
        }
    }

    record Fees(Loan.State state, long loans, BigDecimal total, double renewals) {}

    @EntityScan(basePackageClasses = Loan.class)
    @ImportAutoConfiguration(HibernateJpaAutoConfiguration.class)
    static class Library {

        @Bean
        ReadRule<Loan> ownLoans() {
            return ReadRule.of(
                    Loan.class,
                    caller -> (loan, query, cb) ->
                            cb.equal(loan.get("reader"), caller.settings().get("app.user")));
        }
    }

    private static final class Run {
        private final TriggerSite site;
        private final EntityManagerFactory jpa;
        private final CriteriaBuilder cb;
        private final List<Runnable> checks = new ArrayList<>();

        Run(TriggerSite site) {
            this.site = site;
            this.jpa = site.bean(EntityManagerFactory.class);
            this.cb = jpa.getCriteriaBuilder();
        }

        void compare() {
            jpa.runInTransaction(manager -> IntStream.range(0, 4).forEach(number -> manager.persist(loan(number))));
            for (PredicateSpecification<Loan> filter : FILTERS) {
                follow(LiveQuery.of(Loan.class, filter).asApplication(), Tier.MATCH, () -> loans(filter));
            }
            JPQL.forEach((text, tier) -> {
                CriteriaQuery<Object> query = ((HibernateCriteriaBuilder) cb).createQuery(text, Object.class);
                follow(LiveQuery.of(query).asApplication(), tier, () -> answer(query, 99));
            });
            followOthers();
            site.sync();
            checks.forEach(Runnable::run);
            jpa.runInTransaction(manager -> {
                IntStream.range(4, 7).forEach(number -> manager.persist(loan(number)));
                manager.remove(manager.find(Loan.class, 1L));
                manager.find(Loan.class, 2L).fee = new BigDecimal("30.00");
            });
            site.sync();
            checks.forEach(Runnable::run);
        }

        private void followOthers() {
            CriteriaQuery<Fees> fees = cb.createQuery(Fees.class);
            Root<Loan> loan = fees.from(Loan.class);
            fees.select(cb.construct(
                            Fees.class,
                            loan.get("state"),
                            cb.count(loan),
                            cb.sum(loan.<BigDecimal>get("fee")),
                            cb.avg(loan.get("renewals"))))
                    .groupBy(loan.get("state"));
            follow(LiveQuery.of(fees).asApplication(), Tier.FOLD, () -> answer(fees, 9));

            CriteriaQuery<Loan> dearest = cb.createQuery(Loan.class);
            dearest.orderBy(cb.desc(dearest.from(Loan.class).get("fee")));
            follow(LiveQuery.of(dearest).limit(Limit.of(2)).asApplication(), Tier.RETAIN, () -> answer(dearest, 2));

            PredicateSpecification<Loan> anns = (each, builder) -> builder.equal(each.get("reader"), "ann");
            Supplier<List<Summary>> summaries =
                    () -> loans(anns).stream().map(Summary::of).toList();
            Caller ann = new Caller(null, Map.of("app.user", "ann"));
            follow(LiveQuery.sql("select * from loan").mapTo(Loan.class).as(ann), Tier.MATCH, () -> loans(anns));
            follow(LiveQuery.sql("select * from loan").mapTo(Summary.class).as(ann), Tier.MATCH, summaries);
            follow(
                    LiveQuery.sql("select * from loan order by id limit 9")
                            .mapTo(Summary.class)
                            .as(ann),
                    Tier.RETAIN,
                    summaries);
            follow(
                    LiveQuery.sql("select * from loan where printf('%d', id) <> ?", "")
                            .mapTo(Summary.class)
                            .as(ann),
                    Tier.REREAD,
                    summaries);
            follow(
                    LiveQuery.sql("select count(*) from loan where lent_at >= ?", NOON)
                            .mapTo(Integer.class)
                            .as(ann),
                    Tier.FOLD,
                    () -> List.of(loans(anns).size()));
        }

        private <T> void follow(LiveQuery<T> query, Tier tier, Supplier<List<T>> expected) {
            Mirror<T> mirror = new Mirror<>();
            Subscription subscription = site.rowcast().subscribe(query.withSnapshot(), mirror);
            int number = checks.size();
            assertThat(subscription.tier())
                    .as("%s: %s", number, subscription.reason())
                    .isEqualTo(tier);
            checks.add(() -> assertThat(mirror.rows())
                    .as("query %s", number)
                    .isNotEmpty()
                    .usingRecursiveComparison()
                    .withComparatorForType(BigDecimal::compareTo, BigDecimal.class)
                    .ignoringCollectionOrder()
                    .isEqualTo(expected.get()));
        }

        private List<Loan> loans(PredicateSpecification<Loan> filter) {
            CriteriaQuery<Loan> query = cb.createQuery(Loan.class);
            return answer(query.where(filter.toPredicate(query.from(Loan.class), cb)), 99);
        }

        private <T> List<T> answer(CriteriaQuery<T> query, int most) {
            return jpa.callInTransaction(
                    manager -> manager.createQuery(query).setMaxResults(most).getResultList());
        }
    }
}
