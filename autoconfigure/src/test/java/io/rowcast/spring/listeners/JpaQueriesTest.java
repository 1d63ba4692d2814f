package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.PATIENCE;
import static io.rowcast.spring.listeners.Applications.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.model.Customer;
import io.rowcast.spring.model.Inherited;
import io.rowcast.spring.model.Keyed;
import io.rowcast.spring.model.Purchase;
import io.rowcast.spring.model.Sample;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.criteria.CriteriaQuery;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.recursive.comparison.RecursiveComparisonConfiguration;
import org.hibernate.Hibernate;
import org.hibernate.query.criteria.HibernateCriteriaBuilder;
import org.hibernate.query.criteria.JpaCriteriaQuery;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;

/** Criteria at run time, retained or re-read, against what the EntityManager returns. */
class JpaQueriesTest {

    private static final TestDatabase DATABASE = new TestDatabase();
    private static final String PAIR = "new " + Pair.class.getName();
    private static final RecursiveComparisonConfiguration FIELDS = RecursiveComparisonConfiguration.builder()
            .withStrictTypeChecking(true)
            .build();
    private static ConfigurableApplicationContext application;
    private static EntityManagerFactory entities;
    private static Rowcast rowcast;

    @BeforeAll
    static void start() {
        application = DATABASE.start(
                Applications.withJpa(Ranking.class),
                "rowcast.source.tables=customer,purchase,purchase_labels,receipt,sample,animal,vehicle,truck,profile,"
                        + "profile_detail,seat,ticket");
        entities = application.getBean(EntityManagerFactory.class);
        rowcast = application.getBean(Rowcast.class);
        entities.runInTransaction(manager -> Sample.examples().forEach(manager::persist));
        DATABASE.execute("""
                insert into customer (id, code) values (1, 'a'), (2, 'b'), (3, 'c');
                insert into seat (hall, place, free) values ('east', 1, true), ('east', 2, false);
                insert into ticket (holder_id, serial, title) values (1, 1, 'x'), (2, 1, 'y');
                insert into purchase (id, status, grand_total, customer_id, referrer_id) values
                    (10, 'PAID', 5, 1, 2), (11, 'PAID', 7.5, 2, 3), (12, 'NEW', 1, null, null);
                insert into animal (dtype, id, name, tricks, lives) values ('Dog', 1, 'Rex', 2, null), ('Cat', 2, 'Tom', null, 9);
                insert into vehicle values (1), (2);
                insert into truck (id, axles) values (2, 3);
                insert into profile values (1), (2);
                insert into profile_detail (id, biography) values (2, 'born')""");
    }

    @AfterAll
    static void stop() {
        DATABASE.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select count(distinct c.code) from Customer c",
                "select PAIR(p.status, max(p.grandTotal)) from Purchase p group by p.status",
                "select PAIR(avg(c.id), max(c.code)) from Customer c",
                "select PAIR(p.status as s, count(*) as n) from Purchase p group by p.status having count(*) > 0 order by count(*) desc limit 1",
                "select distinct p.status from Purchase p",
                "from Sample s order by s.id limit 2",
                "from Customer c order by c.code desc limit 1 offset 1",
                "select c from Purchase p join p.customer c",
                "select p.customer from Purchase p",
                "select c from Purchase p left join p.customer c",
                "select PAIR(p.id, c) from Purchase p left join p.customer c",
                "select PAIR(a, b) from Customer a join Customer b on b.id = a.id + 1",
                "select PAIR(a, b) from Sample a join Sample b on b.id = a.id + 1",
                "from Vehicle",
                "from Truck",
                "from Profile",
                "select t from Ticket t join fetch t.holder",
                "from Customer c where exists (select 1 from Purchase p where p.customer = c)",
                "with big as (select distinct p.id as id from Purchase p where p.grandTotal > 2) select b.id from big b"
            })
    void retainedAgreesWithHibernate(String template) {
        assertAgreesWithHibernate(template, Tier.RETAIN);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select PAIR(a, b) from Animal a, Animal b",
                "select PAIR(a.id, b.id) from Seat a, Seat b",
                "select PAIR(a, b) from Seat a, Seat b",
                "select PAIR(c.id, c.code) from Customer c union select PAIR(a.id, a.name) from Animal a",
                "from Customer c where c.id = 1 union all from Customer c where c.id < 3",
                "select PAIR(c.code, row_number() over (order by c.code desc)) from Customer c"
            })
    void rereadAgreesWithHibernate(String template) {
        assertAgreesWithHibernate(template, Tier.REREAD);
    }

    private static void assertAgreesWithHibernate(String template, Tier tier) {
        String jpql = template.replace("PAIR", PAIR);
        Mirror<Object> mirror = new Mirror<>();
        try (Subscription subscription =
                rowcast.subscribe(LiveQuery.of(criteria(jpql, Object.class)).withSnapshot(), mirror)) {
            rowcast.sync(PATIENCE);

            assertThat(subscription.tier())
                    .as(subscription.sql() + ": " + subscription.reason())
                    .isEqualTo(tier);
            assertThat(subscription.failure()).isNull();
            // A stream, because Hibernate takes repeated entities out of a list.
            List<Object> expected = entities.callInTransaction(manager -> {
                try (Stream<Object> rows =
                        manager.createQuery(jpql, Object.class).getResultStream()) {
                    return rows.toList();
                }
            });
            assertThat(mirror.rows())
                    .as(subscription.sql())
                    .isNotEmpty()
                    .usingRecursiveFieldByFieldElementComparator(FIELDS)
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    @Test
    void declaredJpqlWatchesItsOwnTables() {
        DATABASE.execute("insert into draft (id, archived) select generate_series(1, 5), false");
        rowcast.sync(PATIENCE);

        assertThat(application.getBean(Ranking.class).top.rows()).containsExactly(new Ranking.Parity(1, 3));
    }

    @Test
    void pageOfACriteriaQueryIsRefilled() {
        JpaCriteriaQuery<Inherited.Dog> page =
                criteria("from Dog d where d.id > 100 order by d.tricks desc", Inherited.Dog.class);
        Mirror<String> best = new Mirror<>();
        try (Subscription subscription =
                rowcast.subscribe(LiveQuery.of(page.offset(1).fetch(2)).map(dog -> dog.name), best)) {
            DATABASE.execute(
                    "insert into animal (dtype, id, name, tricks) select 'Dog', 100 + n, 'd' || n, n from generate_series(1, 4) n");
            rowcast.sync(PATIENCE);
            assertThat(best.rows()).as(subscription.sql()).containsExactlyInAnyOrder("d3", "d2");

            DATABASE.execute("delete from animal where id = 103");
            rowcast.sync(PATIENCE);
            assertThat(best.rows()).containsExactlyInAnyOrder("d2", "d1");
        } finally {
            DATABASE.execute("delete from animal where id > 100");
        }
    }

    @Test
    void fetchedAssociationIsLoadedAndFollowed() {
        Mirror<Purchase> mirror = new Mirror<>();
        CriteriaQuery<Purchase> query =
                criteria("from Purchase p left join fetch p.customer where p.id <> 11", Purchase.class);
        try (Subscription subscription = rowcast.subscribe(LiveQuery.of(query).withSnapshot(), mirror)) {
            DATABASE.execute("update customer set code = 'renamed' where id = 1");
            rowcast.sync(PATIENCE);

            assertThat(mirror.rows())
                    .as(subscription.sql())
                    .map(purchase ->
                            purchase.id + " " + (purchase.customer == null ? null : purchase.customer.getCode()))
                    .containsExactlyInAnyOrder("10 renamed", "12 null");
            assertThat(mirror.rows())
                    .filteredOn(purchase -> purchase.id == 10)
                    .singleElement()
                    .satisfies(purchase -> {
                        assertThat(Hibernate.isInitialized(purchase.referrer)).isFalse();
                        assertThat(purchase.referrer.getId()).isEqualTo(2);
                    });
        } finally {
            DATABASE.execute("update customer set code = 'a' where id = 1");
        }
    }

    @Test
    void foreignKeysOfASelfJoinStayApart() {
        CriteriaQuery<Pair> query = criteria(
                "select " + PAIR + "(a, b) from Purchase a, Purchase b where a.id = 10 and b.id = 11", Pair.class);

        assertThat(snapshot(LiveQuery.of(query)
                        .map(pair -> List.of(
                                ((Purchase) pair.first()).customer.getId(),
                                ((Purchase) pair.second()).customer.getId()))))
                .containsExactly(List.of(1L, 2L));
    }

    @Test
    void specificationsAndSqlMapToEntitiesAndRecords() {
        record Total(long id, BigDecimal grandTotal) {}

        assertThat(snapshot(LiveQuery.of(
                                Purchase.class,
                                (purchase, query, builder) ->
                                        builder.equal(purchase.get("customer").get("code"), "b"))
                        .mapTo(Total.class)))
                .containsExactly(new Total(11, new BigDecimal("7.50")));
        assertThat(snapshot(LiveQuery.of(Keyed.Seat.class, (seat, builder) -> builder.isTrue(seat.get("free")))
                        .map(seat -> seat.id)))
                .containsExactly(new Keyed.SeatId("east", 1));
        assertThat(snapshot(LiveQuery.sql("select c.* from customer c join purchase p on p.referrer_id = c.id")
                        .mapTo(Customer.class)
                        .map(Customer::getCode)))
                .containsExactlyInAnyOrder("b", "c");
    }

    @Test
    void whatCannotBeTranslatedOrMappedIsRefused() {
        LiveQuery<Purchase> fetching =
                LiveQuery.of(criteria("from Purchase p left join fetch p.labels", Purchase.class));
        assertRefused(() -> snapshot(fetching), "WRONG_ROW_TYPE", "fetch join of a collection");
        assertRefused(() -> snapshot(fetching.mapTo(Row.class)), "WRONG_ROW_TYPE", "fetch join of a collection");
        assertRefused(
                () -> snapshot(
                        LiveQuery.of(Customer.class, (customer, builder) -> builder.isNull(customer.get("cod")))),
                "INVALID_QUERY",
                "cod");
    }

    private static <T> List<T> snapshot(LiveQuery<T> query) {
        Mirror<T> mirror = new Mirror<>();
        try (Subscription subscription = rowcast.subscribe(query.withSnapshot(), mirror)) {
            rowcast.sync(PATIENCE);
            assertThat(subscription.failure()).isNull();
        }
        return mirror.rows();
    }

    private static <T> JpaCriteriaQuery<T> criteria(String jpql, Class<T> type) {
        return ((HibernateCriteriaBuilder) entities.getCriteriaBuilder()).createQuery(jpql, type);
    }

    public record Pair(Object first, Object second) {}

    static class Ranking {
        final Mirror<Parity> top = new Mirror<>();

        @Subscribe(
                jpql =
                        "select mod(d.id, 2) as odd, count(*) as uses from Draft d group by odd order by uses desc limit :most",
                binds = "1")
        void on(ChangeBatch<Parity> batch) {
            top.accept(batch);
        }

        record Parity(int odd, int uses) {}
    }
}
