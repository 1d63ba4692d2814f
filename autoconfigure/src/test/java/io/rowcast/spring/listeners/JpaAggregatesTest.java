package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.model.Purchase;
import io.rowcast.spring.model.Sample;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Tuple;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Expression;
import jakarta.persistence.criteria.Root;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.assertj.core.api.recursive.comparison.RecursiveComparisonConfiguration;
import org.hibernate.query.common.TemporalUnit;
import org.hibernate.query.criteria.HibernateCriteriaBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ClassPathResource;

/** Aggregates in Criteria and JPQL are folded, and equal what the EntityManager returns, in value and in type. */
class JpaAggregatesTest {

    private static final TestDatabase DATABASE = new TestDatabase();

    /** The database's own sums of floats depend on the order of the rows. */
    private static final RecursiveComparisonConfiguration FIELDS = RecursiveComparisonConfiguration.builder()
            .withStrictTypeChecking(true)
            .withEqualsForType(
                    (a, b) -> a == null || b == null ? a == b : Math.abs(a - b) <= 4 * Math.ulp(a), Double.class)
            .build();

    private static final List<String> WRITES =
            List.of("""
            update sample set amount = amount + 10, named = 'RED', ordinal = 0, native_enum = 'RED', cost = 100,
                approved = 'N', price = 0.01, city = 'Oslo', seen_at = '2025-03-09 09:01', due_on = '2025-03-01',
                placed_at = '2025-03-09 09:01Z' where id = 2;
            update purchase set customer_id = 2, status = 'PAID' where id = 12;
            update animal set dtype = 'Dog' where id = 3;
            update draft set archived = not archived where id > 1""", """
            delete from sample where id <> 3;
            update purchase set grand_total = null;
            update note set deleted = true""", "truncate sample, purchase, animal, draft, note cascade");

    private static ConfigurableApplicationContext application;
    private static EntityManagerFactory entities;
    private static HibernateCriteriaBuilder cb;
    private static Rowcast rowcast;

    @BeforeAll
    static void start() {
        application =
                DATABASE.start(Applications.withJpa(Accounts.class), "rowcast.source.tables=sample,animal,draft,note");
        entities = application.getBean(EntityManagerFactory.class);
        cb = (HibernateCriteriaBuilder) entities.getCriteriaBuilder();
        rowcast = application.getBean(Rowcast.class);
    }

    @AfterAll
    static void stop() {
        DATABASE.close();
    }

    @BeforeEach
    void fill() {
        DATABASE.execute("truncate sample, purchase, customer, animal, draft, note cascade", """
                insert into customer (id, code) values (1, 'a'), (2, 'b');
                insert into purchase (id, status, grand_total, customer_id) values
                    (10, 'PAID', 5, 1), (11, 'PAID', 7.5, 2), (12, 'NEW', 1, null), (13, 'SENT', null, 1);
                insert into animal (dtype, id, tricks) values ('Dog', 1, 2), ('Cat', 2, null), ('Puppy', 3, 1);
                insert into draft (id, archived) values (1, false), (2, false), (3, true), (4, true);
                insert into note (id, deleted) values (1, false), (2, true)""");
        entities.runInTransaction(manager -> Sample.examples().forEach(manager::persist));
    }

    @TestFactory
    Stream<DynamicTest> foldsAgreeWithHibernateAfterEachWrite() throws IOException {
        Map<String, CriteriaQuery<?>> queries = criteria();
        new ClassPathResource("aggregates.hql", getClass())
                .getContentAsString(StandardCharsets.UTF_8)
                .lines()
                .forEach(jpql -> queries.put(jpql, cb.createQuery(jpql, Object.class)));
        Map<String, Comparison<?>> comparisons = new LinkedHashMap<>();
        queries.forEach((name, query) -> comparisons.put(name, new Comparison<>(query)));
        for (int step = 0; step <= WRITES.size(); step++) {
            if (step > 0) {
                DATABASE.execute(WRITES.get(step - 1));
            }
            rowcast.sync(PATIENCE);
            comparisons.values().forEach(Comparison::note);
        }
        comparisons.values().forEach(comparison -> comparison.subscription.close());
        return comparisons.entrySet().stream().map(entry -> dynamicTest(entry.getKey(), entry.getValue()::check));
    }

    @Test
    void tupleIsReadByExpressionAliasAndPosition() {
        CriteriaQuery<Tuple> query = cb.createTupleQuery();
        Root<Purchase> purchase = query.from(Purchase.class);
        Expression<BigDecimal> revenue = cb.sum(purchase.<BigDecimal>get("grandTotal"));
        query.select(cb.tuple(purchase.get("status"), cb.count(purchase).alias("orders"), revenue))
                .groupBy(purchase.get("status"))
                .having(cb.gt(revenue, 2));
        Mirror<Tuple> mirror = new Mirror<>();

        try (Subscription subscription = rowcast.subscribe(LiveQuery.of(query), mirror)) {
            rowcast.sync(PATIENCE);

            assertThat(subscription.tier()).isEqualTo(Tier.FOLD);
            assertThat(mirror.rows()).singleElement().satisfies(tuple -> {
                assertThat(tuple.get(0)).isEqualTo(Purchase.Status.PAID);
                assertThat(tuple.get("orders", Long.class)).isEqualTo(2);
                assertThat(tuple.get(revenue)).isEqualTo("12.50");
            });
        }
    }

    @Test
    void declaredListenersNeedNoReread() {
        Accounts accounts = application.getBean(Accounts.class);
        rowcast.sync(PATIENCE);
        assertThat(accounts.paid).contains(new BigDecimal("12.50"));
        assertThat(accounts.byCustomer.rows())
                .map(tuple -> tuple.get("buyer") + " " + tuple.get("orders"))
                .containsExactly("1 2");

        DATABASE.execute("delete from purchase where status = 'PAID'");
        rowcast.sync(PATIENCE);
        assertThat(accounts.paid).last().isNull();
        assertThat(accounts.byCustomer.rows()).isEmpty();
    }

    private static Map<String, CriteriaQuery<?>> criteria() {
        Map<String, CriteriaQuery<?>> queries = new LinkedHashMap<>();
        queries.put("count", scalar(Long.class, cb::count));
        queries.put("avg", scalar(Double.class, sample -> cb.avg(sample.<Integer>get("amount"))));
        queries.put("sumAsLong", scalar(Long.class, sample -> cb.sumAsLong(sample.get("amount"))));
        queries.put("sum of Double", scalar(Double.class, sample -> cb.sum(sample.<Double>get("weight"))));
        queries.put("sum of Integer", scalar(Integer.class, sample -> cb.sum(sample.<Integer>get("amount"))));
        queries.put(
                "coalesced sum",
                scalar(
                        BigDecimal.class,
                        sample -> cb.coalesce(cb.sum(sample.<BigDecimal>get("price")), BigDecimal.ZERO)));
        queries.put(
                "sum of a case",
                scalar(
                        Long.class,
                        sample -> cb.sum(cb.<Long>selectCase()
                                .when(cb.equal(sample.get("named"), Sample.Colour.RED), 1L)
                                .otherwise(0L))));
        queries.put("by enum", grouped(sample -> sample.get("ordinal")));
        queries.put("by converter", grouped(sample -> sample.get("cost")));
        queries.put("by embeddable", grouped(sample -> sample.get("address")));
        queries.put("by day", grouped(sample -> cb.truncate(sample.get("seenAt"), TemporalUnit.DAY)));
        queries.put("by expression with a bind", grouped(sample -> cb.quot(sample.<Integer>get("amount"), 20)));
        return queries;
    }

    private static <T> CriteriaQuery<T> scalar(Class<T> type, Function<Root<Sample>, Expression<T>> aggregate) {
        CriteriaQuery<T> query = cb.createQuery(type);
        return query.select(aggregate.apply(query.from(Sample.class)));
    }

    private static CriteriaQuery<Group> grouped(Function<Root<Sample>, Expression<?>> by) {
        CriteriaQuery<Group> query = cb.createQuery(Group.class);
        Root<Sample> sample = query.from(Sample.class);
        Expression<?> key = by.apply(sample);
        return query.select(cb.construct(
                        Group.class,
                        key,
                        cb.count(sample),
                        cb.avg(sample.<BigDecimal>get("price")),
                        cb.sum(sample.<BigDecimal>get("price"))))
                .where(cb.lt(sample.get("id"), 100))
                .groupBy(key)
                .having(cb.ge(cb.count(sample), 1L));
    }

    public record Group(Object key, long rows, Double average, BigDecimal total) {}

    /** What a subscription held after each write, beside what Hibernate returned then. */
    private static final class Comparison<T> {

        private final CriteriaQuery<T> query;
        private final Mirror<T> mirror = new Mirror<>();
        private final Subscription subscription;
        private final List<List<T>> held = new ArrayList<>();
        private final List<List<T>> returned = new ArrayList<>();

        Comparison(CriteriaQuery<T> query) {
            this.query = query;
            this.subscription = rowcast.subscribe(LiveQuery.of(query), mirror);
        }

        void note() {
            assertThat(subscription.failure()).as(subscription.sql()).isNull();
            held.add(mirror.rows());
            returned.add(entities.callInTransaction(
                    manager -> manager.createQuery(query).getResultList()));
        }

        void check() {
            assertThat(returned.get(0)).as(subscription.sql()).isNotEmpty();
            for (int step = 0; step < held.size(); step++) {
                assertThat(held.get(step))
                        .as("%s after %d writes", subscription.sql(), step)
                        .usingRecursiveFieldByFieldElementComparator(FIELDS)
                        .containsExactlyInAnyOrderElementsOf(returned.get(step));
            }
            assertThat(subscription.tier())
                    .as("%s: %s", subscription.sql(), subscription.reason())
                    .isEqualTo(Tier.FOLD);
        }
    }

    static class Accounts {

        final List<BigDecimal> paid = new CopyOnWriteArrayList<>();
        final Mirror<Tuple> byCustomer = new Mirror<>();

        @Subscribe(jpql = "select sum(grandTotal) from Purchase where status = ?1", binds = "PAID")
        void paid(Change<BigDecimal> change) {
            paid.add(change.row());
        }

        @Subscribe(
                jpql =
                        "select customer.id as buyer, count(*) as orders from Purchase group by buyer having count(*) > :few",
                binds = "1")
        void byCustomer(ChangeBatch<Tuple> batch) {
            byCustomer.accept(batch);
        }
    }
}
