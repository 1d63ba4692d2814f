package io.rowcast.manual.shop;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Caller;
import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.Window;
import io.rowcast.spring.test.RowcastTester;
import io.rowcast.spring.test.TestSubscription;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Path;
import jakarta.persistence.criteria.Root;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.jdbc.core.JdbcTemplate;

/** Subscriptions that are made while the shop runs. */
interface RunTimeExamples {

    @Test
    default void aSnapshotIsFollowedByChanges(@Autowired Rowcast rowcast, @Autowired JdbcTemplate jdbc) {
        String region = "asia";
        jdbc.update("insert into orders (id, region) values (10, ?)", region);
        List<Change<Order>> changes = new CopyOnWriteArrayList<>();

        LiveQuery<Order> inRegion =
                LiveQuery.of(Order.class, (order, query, cb) -> cb.equal(order.get("region"), region));
        Subscription subscription =
                rowcast.subscribe(inRegion.withSnapshot(), batch -> changes.addAll(batch.changes()));
        rowcast.sync(ShopExamplesTest.PATIENCE);
        jdbc.update("update orders set region = 'us' where id = 10");
        rowcast.sync(ShopExamplesTest.PATIENCE);
        subscription.close();

        assertThat(changes)
                .extracting(Change::kind)
                .containsExactly(Change.Kind.RESET, Change.Kind.INSERTED, Change.Kind.DELETED);
    }

    @Test
    default void aDurableOneCollectsWhileItIsClosed(@Autowired Rowcast rowcast, @Autowired JdbcTemplate jdbc) {
        String region = "mars";
        LiveQuery<Order> inRegion = LiveQuery.of(Order.class, (order, cb) -> cb.equal(order.get("region"), region));
        List<Change<Order>> changes = new CopyOnWriteArrayList<>();
        Consumer<ChangeBatch<Order>> consumer = batch -> changes.addAll(batch.changes());
        rowcast.subscribe(inRegion.durable("orders-mars"), consumer).close();
        jdbc.update("insert into orders (id, region) values (11, ?)", region);

        Subscription subscription = rowcast.subscribe(inRegion.durable("orders-" + region), consumer);
        rowcast.sync(ShopExamplesTest.PATIENCE);
        subscription.delete();

        assertThat(changes).extracting(change -> change.row().id).containsExactly(11L);
    }

    @Test
    default void aTopListComesInOrder(@Autowired RowcastTester rowcast, @Autowired JdbcTemplate jdbc) {
        Specification<Order> paid = new Shipping().paid();
        jdbc.update("insert into orders (status, total) select 'PAID', n % 7 from generate_series(1, 60) n");

        LiveQuery<Order> top = LiveQuery.of(Order.class, paid)
                .sortBy(Sort.by("total").descending().and(Sort.by("id")))
                .limit(Limit.of(50))
                .withSnapshot();

        assertThat(rowcast.subscribe(top).awaitChanges().stream().skip(1).map(change -> change.row().id))
                .containsExactlyElementsOf(jdbc.queryForList(
                        "select id from orders where status = 'PAID' order by total desc, id limit 50", Long.class));
    }

    @Test
    default void aTransactionalListenerShipsOnce(
            @Autowired Rowcast rowcast, @Autowired JdbcTemplate jdbc, @Autowired Shipments shipments) {
        long id = 12;
        jdbc.update("insert into orders (id) values (?)", id);

        jdbc.update("update orders set status = 'PAID' where id = ?", id);
        rowcast.sync(Duration.ofSeconds(60));
        assertThat(shipments.findByOrderId(id)).hasSize(1);
    }

    @Test
    default void criteriaHaveWindows(
            @Autowired RowcastTester rowcast, @Autowired EntityManagerFactory jpa, @Autowired JdbcTemplate jdbc) {
        TestSubscription<Revenue> revenue = rowcast.subscribe(hourly(jpa.getCriteriaBuilder()));
        revenue.awaitChanges();

        jdbc.update("insert into orders (total, placed_at) values (3, '2026-01-01 10:20Z'), (4, '2026-01-01 10:40Z')");

        revenue.assertChanges()
                .hasInserted(new Revenue(Instant.parse("2026-01-01T10:00:00Z"), new BigDecimal("7.00")))
                .hasNoOthers();
    }

    private static LiveQuery<Revenue> hourly(CriteriaBuilder cb) {
        CriteriaQuery<Revenue> query = cb.createQuery(Revenue.class);
        Root<Order> order = query.from(Order.class);
        Path<Instant> placedAt = order.get("placedAt");
        Window.Bounds<Instant> hour = Window.tumble(Duration.ofHours(1)).over(cb, placedAt);
        query.select(cb.construct(Revenue.class, hour.start(), cb.sum(order.get("total"))))
                .groupBy(hour.start());

        return LiveQuery.of(query).retention(Duration.ofDays(1));
    }

    @Test
    default void aPolicyHidesTheTicketsOfOthers(@Autowired Rowcast rowcast) {
        Specification<Ticket> open = (ticket, query, cb) -> cb.isTrue(ticket.get("isOpen"));
        List<Change<Ticket>> changes = new CopyOnWriteArrayList<>();
        Consumer<ChangeBatch<Ticket>> consumer = batch -> changes.addAll(batch.changes());

        Caller ann = Caller.of("app_user").with("app.user_id", "ann");
        rowcast.subscribe(LiveQuery.of(Ticket.class, open).as(ann).withSnapshot(), consumer);
        rowcast.sync(ShopExamplesTest.PATIENCE);

        assertThat(changes.stream().skip(1).map(change -> change.row().title)).containsExactly("Printer");
    }

    @Test
    default void aReadRuleAdmitsOwnTasksAndThoseOfOnesProjects(@Autowired Rowcast rowcast) {
        List<Change<Row>> changes = new CopyOnWriteArrayList<>();
        Consumer<ChangeBatch<Row>> consumer = batch -> changes.addAll(batch.changes());

        Caller ann = new Caller(null, Map.of("app.user_id", "ann"));
        rowcast.subscribe(LiveQuery.sql("select count(*) from task").as(ann), consumer);
        rowcast.sync(ShopExamplesTest.PATIENCE);

        assertThat(changes.stream().skip(1).map(change -> change.row().get("count")))
                .containsExactly(2L);
    }

    record Revenue(Instant hour, BigDecimal total) {}
}
