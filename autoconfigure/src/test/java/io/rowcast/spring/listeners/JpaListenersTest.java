package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.model.Customer;
import io.rowcast.spring.model.Inherited.Animal;
import io.rowcast.spring.model.Inherited.Cat;
import io.rowcast.spring.model.Inherited.Dog;
import io.rowcast.spring.model.Keyed;
import io.rowcast.spring.model.Purchase;
import io.rowcast.spring.model.Purchase.Status;
import io.rowcast.spring.model.Sample;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Tuple;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.From;
import jakarta.persistence.criteria.Predicate;
import jakarta.persistence.criteria.Root;
import jakarta.persistence.criteria.Selection;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.hibernate.Hibernate;
import org.hibernate.LazyInitializationException;
import org.hibernate.SessionFactory;
import org.hibernate.TransientPropertyValueException;
import org.hibernate.stat.Statistics;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.data.jpa.domain.PredicateSpecification;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.stereotype.Component;

/** Every form of the annotation and every row type, over the same few writes. */
class JpaListenersTest {

    private static final TestDatabase DATABASE = new TestDatabase();
    private static final BigDecimal FIFTY = new BigDecimal("50.00");
    private static final BigDecimal SIXTY = new BigDecimal("60.00");
    private static ConfigurableApplicationContext application;
    private static EntityManagerFactory entities;
    private static Received received;

    @BeforeAll
    static void start() {
        application = DATABASE.start(
                Applications.withJpa(Received.class, Listeners.class, PaidBean.class, QueryBeans.class),
                "wanted.status=PAID",
                "spring.jpa.properties.hibernate.generate_statistics=true");
        received = application.getBean(Received.class);
        entities = application.getBean(EntityManagerFactory.class);
        entities.runInTransaction(manager -> Sample.examples().forEach(manager::persist));
        Statistics statistics = entities.unwrap(SessionFactory.class).getStatistics();
        statistics.clear();
        DATABASE.execute(
                """
                insert into customer (id, code) values (7, 'c7');
                insert into seat (hall, place, free) values ('east', 4, true);
                insert into ticket (holder_id, serial) values (7, 9);
                insert into animal (dtype, id, tricks, lives) values ('Dog', 1, 2, null), ('Cat', 2, null, 9);
                insert into purchase (id, status, grand_total, customer_id, payer_code, seat_hall, seat_place,
                        ticket_holder_id, ticket_serial, subject_kind, subject_id)
                    values (1, 'NEW', 50, 7, 'c7', 'east', 4, 7, 9, 'C', 7);
                insert into purchase_labels values (1, 'gift')""",
                "update purchase set status = 'PAID'",
                "update purchase set grand_total = 60",
                "update purchase set status = 'SENT'");
        eventually(() -> assertThat(received.of("listeners.specification")).hasSize(3));
        assertThat(statistics.getPrepareStatementCount())
                .as("reads while mapping")
                .isZero();
        assertThat(statistics.getConnectCount()).as("connections while mapping").isZero();
    }

    @AfterAll
    static void stop() {
        DATABASE.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "listeners.specification",
                "listeners.predicate",
                "listeners.criteriaQuery",
                "listeners.specificationClass",
                "listeners.positional",
                "listeners.named",
                "paidBean",
                "paidSpecification",
                "renamed",
                "paidQuery"
            })
    void entityEntersChangesAndLeaves(String subscription) {
        eventually(
                () -> assertThat(received.keys(subscription)).containsExactly("INSERTED 1", "UPDATED 1", "DELETED 1"));
        assertThat(received.rows(subscription))
                .map(row -> ((Purchase) row).status + " " + ((Purchase) row).grandTotal)
                .containsExactly("PAID 50.00", "PAID 60.00", "PAID 60.00");
        assertThat(((Purchase) received.of(subscription).get(1).previous()).grandTotal)
                .isEqualTo(FIFTY);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"listeners.byAlias", "listeners.byPosition", "listeners.byTuple", "listeners.ofEntity", "bills"})
    void recordHoldsConvertedValues(String subscription) {
        Bill last = new Bill(Status.PAID, SIXTY, 7);
        eventually(() ->
                assertThat(received.rows(subscription)).containsExactly(new Bill(Status.PAID, FIFTY, 7), last, last));
    }

    @Test
    void scalarAndRow() {
        eventually(() ->
                assertThat(received.rows("listeners.scalar")).containsExactly(Status.NEW, Status.PAID, Status.SENT));
        eventually(() -> assertThat(received.rows("listeners.row"))
                .map(row -> ((Row) row).get("grand_total"))
                .containsExactly(FIFTY, SIXTY));
    }

    @Test
    void jpqlBindsTakeTheirParametersTypes() {
        eventually(() -> assertThat(received.rows("listeners.typedBinds")).containsExactly(1L));
    }

    @Test
    void eventsReachOnlyListenersOfTheirRowType() {
        QueryBeans events = application.getBean(QueryBeans.class);
        eventually(() -> assertThat(events.billBatches)
                .map(ChangeBatch::subscription)
                .containsExactly("bills", "bills", "bills"));
        eventually(() -> assertThat(events.purchaseBatches).hasSize(12));
    }

    @Test
    void associationsAreReferencesAndCollectionsAreUninitialised() {
        Purchase purchase = (Purchase) received.rows("listeners.specification").get(0);

        assertThat(purchase.customer.getId()).isEqualTo(7);
        assertThat(((Customer) purchase.subject).getId()).isEqualTo(7);
        assertThat(entities.getPersistenceUnitUtil().getIdentifier(purchase.seat))
                .isEqualTo(new Keyed.SeatId("east", 4));
        assertThat(entities.getPersistenceUnitUtil().getIdentifier(purchase.ticket))
                .isEqualTo(new Keyed.TicketId(7L, 9));
        assertThat(purchase.referrer).isNull();
        assertThat(Stream.of(purchase.customer, purchase.payer, purchase.receipt, purchase.copies, purchase.labels))
                .noneMatch(Hibernate::isInitialized);
        assertThatThrownBy(purchase.customer::getCode).isInstanceOf(LazyInitializationException.class);
        assertThatThrownBy(purchase.labels::size).isInstanceOf(LazyInitializationException.class);
    }

    @Test
    void mergingAnEntityKeepsWhatItsRowDidNotHold() {
        eventually(() -> assertThat(received.rows("listeners.sent")).hasSize(1));
        Purchase purchase = (Purchase) received.rows("listeners.sent").get(0);

        try (EntityManager manager = entities.createEntityManager()) {
            manager.getTransaction().begin();
            purchase.payer = null;
            purchase.receipt = null;
            Purchase merged = manager.merge(purchase);
            manager.flush();
            assertThat(merged.labels).containsExactly("gift");
            assertThat(merged.customer.getCode()).isEqualTo("c7");

            manager.getTransaction().rollback();
        }
    }

    @Test
    void referenceWithoutAnIdIsNeverWrittenBack() {
        Purchase purchase = (Purchase) received.rows("listeners.specification").get(1);

        assertThatThrownBy(() -> entities.runInTransaction(manager -> manager.merge(purchase)))
                .hasRootCauseInstanceOf(TransientPropertyValueException.class);
    }

    @Test
    void entityOfRawSqlIsFilledByColumnName() {
        eventually(() -> assertThat(received.rows("listeners.animals")).hasSize(2));
        assertThat(received.rows("listeners.animals").get(0))
                .isInstanceOfSatisfying(Dog.class, dog -> assertThat(dog.tricks).isEqualTo(2));
        assertThat(received.rows("listeners.animals").get(1))
                .isInstanceOfSatisfying(Cat.class, cat -> assertThat(cat.lives).isEqualTo(9));
        eventually(() -> assertThat(received.rows("listeners.rawSample")).hasSize(1));
        assertThat(received.rows("listeners.rawSample").get(0))
                .usingRecursiveComparison()
                .ignoringFields("centimetres")
                .isEqualTo(entities.callInTransaction(manager -> manager.find(Sample.class, 1L)));
    }

    record Bill(Status status, BigDecimal grandTotal, long customerId) {}

    static class Paid implements Specification<Purchase> {

        private static final long serialVersionUID = 1L;

        @Override
        public Predicate toPredicate(Root<Purchase> purchase, CriteriaQuery<?> query, CriteriaBuilder builder) {
            return builder.equal(purchase.get("status"), Status.PAID);
        }

        static <T> CriteriaQuery<T> select(
                CriteriaBuilder builder, Class<T> type, Function<Root<Purchase>, Selection<T>> selection) {
            CriteriaQuery<T> query = builder.createQuery(type);
            Root<Purchase> purchase = query.from(Purchase.class);
            return query.select(selection.apply(purchase)).where(new Paid().toPredicate(purchase, query, builder));
        }
    }

    @Subscribe
    @Component("paidBean")
    static class PaidBean implements PredicateSpecification<Purchase> {

        private static final long serialVersionUID = 1L;

        @Override
        public Predicate toPredicate(From<?, Purchase> purchase, CriteriaBuilder builder) {
            return purchase.get("status").in(Status.PAID);
        }
    }

    static class QueryBeans {

        final List<ChangeBatch<Purchase>> purchaseBatches = new CopyOnWriteArrayList<>();
        final List<ChangeBatch<Bill>> billBatches = new CopyOnWriteArrayList<>();

        @Autowired
        Received received;

        @Bean
        @Subscribe
        Specification<Purchase> paidSpecification() {
            return (purchase, query, builder) -> builder.equal(purchase.get("status"), Status.PAID);
        }

        @Bean
        @Subscribe(id = "renamed")
        PredicateSpecification<Purchase> paidPredicate() {
            return (purchase, builder) -> builder.equal(purchase.get("status"), Status.PAID);
        }

        @Bean
        @Subscribe
        CriteriaQuery<Purchase> paidQuery(EntityManagerFactory factory) {
            return Paid.select(factory.getCriteriaBuilder(), Purchase.class, purchase -> purchase);
        }

        @Bean
        @Subscribe
        CriteriaQuery<Bill> bills(EntityManagerFactory factory) {
            CriteriaBuilder builder = factory.getCriteriaBuilder();
            return Paid.select(
                    builder,
                    Bill.class,
                    purchase -> builder.construct(
                            Bill.class,
                            purchase.get("status"),
                            purchase.get("grandTotal"),
                            purchase.get("customer").get("id")));
        }

        @EventListener
        void purchase(Change<Purchase> change) {
            received.add(change);
        }

        @EventListener
        void bill(Change<Bill> change) {
            received.add(change);
        }

        @EventListener
        void purchases(ChangeBatch<Purchase> batch) {
            purchaseBatches.add(batch);
        }

        @EventListener
        void billed(ChangeBatch<Bill> batch) {
            billBatches.add(batch);
        }
    }

    @Component("listeners")
    static class Listeners {

        private static final String PAID = " from Purchase p where p.status = PAID";

        @Autowired
        Received received;

        @Subscribe(criteria = "paid")
        void specification(Change<Purchase> change) {
            received.add(change);
        }

        @Subscribe(criteria = "paidPredicate")
        void predicate(Change<Purchase> change) {
            received.add(change);
        }

        @Subscribe(criteria = "paidQuery")
        void criteriaQuery(ChangeBatch<Purchase> batch) {
            batch.changes().forEach(received::add);
        }

        @Subscribe(Paid.class)
        void specificationClass(Change<Purchase> change) {
            received.add(change);
        }

        @Subscribe(
                jpql = "from Purchase where status = ?2 and customer.id = ?1",
                binds = {"7", "${wanted.status}"})
        void positional(Change<Purchase> change) {
            received.add(change);
        }

        @Subscribe(
                jpql = "select p from Purchase p where ':a' <> '' and p.status in (:z) and p.grandTotal > :a",
                binds = {"PAID", "49.99"})
        void named(Change<Purchase> change) {
            received.add(change);
        }

        @Subscribe(jpql = "from Purchase where status = SENT")
        void sent(Change<Purchase> change) {
            received.add(change);
        }

        @Subscribe(jpql = "select p.customer.id as customerId, p.id, p.grandTotal, p.id as again, p.status" + PAID)
        void byAlias(Change<Bill> change) {
            received.add(change);
        }

        @Subscribe(jpql = "select coalesce(p.status, p.status), p.grandTotal + 0, p.customer.id" + PAID)
        void byPosition(Change<Bill> change) {
            received.add(change);
        }

        @Subscribe(criteria = "tuple")
        void byTuple(Change<Bill> change) {
            received.add(change);
        }

        @Subscribe(criteria = "paid")
        void ofEntity(Change<Bill> change) {
            received.add(change);
        }

        @Subscribe(jpql = "select status from Purchase")
        void scalar(Change<Status> change) {
            received.add(change);
        }

        @Subscribe(jpql = "select id, grandTotal from Purchase")
        void row(Change<Row> change) {
            received.add(change);
        }

        @Subscribe(
                jpql = "select id from Sample where ordinal = ?1 and cost = ?2 and approved = ?3 and placedAt > ?4"
                        + " and dueOn = ?5 and seenAt < ?6 and lasts = ?7 and token = ?8",
                binds = {
                    "RED",
                    "100",
                    "false",
                    "2025-03-09T09:30:15Z",
                    "2025-03-09",
                    "2025-03-09T09:30:16",
                    "45m",
                    "00000000-0000-0001-0000-000000000001"
                })
        void typedBinds(Change<Long> change) {
            received.add(change);
        }

        @Subscribe(sql = "select lives, tricks, name, id, dtype from animal")
        void animals(Change<Animal> change) {
            received.add(change);
        }

        @Subscribe(sql = "select amount * 2 as doubled, * from sample where id = ?", binds = "1")
        void rawSample(Change<Sample> change) {
            received.add(change);
        }

        private Specification<Purchase> paid() {
            return new Paid();
        }

        PredicateSpecification<Purchase> paidPredicate() {
            return (purchase, builder) -> builder.equal(purchase.get("status"), Status.PAID);
        }

        CriteriaQuery<Purchase> paidQuery(CriteriaBuilder builder) {
            CriteriaQuery<Purchase> query = builder.createQuery(Purchase.class);
            return query.where(query.from(Purchase.class).get("status").equalTo(Status.PAID));
        }

        CriteriaQuery<Tuple> tuple(CriteriaBuilder builder) {
            return Paid.select(
                    builder,
                    Tuple.class,
                    purchase -> builder.tuple(
                            purchase.get("grandTotal"),
                            purchase.get("customer").get("id").alias("customerId"),
                            purchase.get("status")));
        }
    }
}
