package io.rowcast.manual.shop;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.manual.shop.Sales.DailyRevenue;
import io.rowcast.manual.shop.Sales.Minute;
import io.rowcast.spring.DurableSubscriptions;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.test.AutoConfigureRowcastTester;
import io.rowcast.spring.test.QueryTester;
import io.rowcast.spring.test.RowcastTester;
import io.rowcast.spring.test.TestSubscription;
import io.rowcast.throwaway.kafka.ThrowawayKafka;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** One class, so that all these examples share one context however the tests are spread over JVMs. */
@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
        properties = {
            "server.address=127.0.0.1",
            "spring.flyway.enabled=false",
            "spring.liquibase.enabled=false",
            "spring.security.user.name=ann",
            "spring.security.user.password=secret",
            "rowcast.source.name=shop",
            "rowcast.source.tables=ticket,task,member",
            "rowcast.http.enabled=true",
            "rowcast.http.allow-sql=true",
            "shop.large=1000"
        })
@DirtiesContext
@AutoConfigureRowcastTester(clock = "2025-03-09T09:00:00Z", timeout = "2m")
class ShopExamplesTest implements YamlExamples, SqlExamples, RunTimeExamples, HttpExamples {

    static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final String TOPIC = "paid-orders";

    @Autowired
    private RowcastTester rowcast;

    @Autowired
    private JdbcTemplate jdbc;

    @DynamicPropertySource
    static void fromTheManual(DynamicPropertyRegistry settings) {
        ThrowawayKafka.shared().createTopic(TOPIC, 1, Map.of());
        settings.add("spring.kafka.bootstrap-servers", ThrowawayKafka.shared()::bootstrapServers);
        YamlExamples.queries().forEach((key, value) -> settings.add(key, () -> value));
    }

    @Test
    void everyListenerHearsOfAnOrder(@Autowired DurableSubscriptions stored, @Autowired Sales sales) {
        Set<String> testedBelow = Set.of(TOPIC, "sales.minute", "sales.report");
        Map<String, TestSubscription<Object>> listeners = stored.list()
                .map(DurableSubscriptions.Status::id)
                .filter(id -> !testedBelow.contains(id))
                .collect(Collectors.toMap(id -> id, id -> rowcast.observe(id, Object.class)));
        assertThat(listeners).containsKeys("shipping.ship", "invoicing", "shippedOrders", "paid-per-region");

        jdbc.update("insert into orders (id, status, total) values (20, 'PAID', 9000)");
        jdbc.update("update orders set status = 'SHIPPED' where id = 20");

        assertThat(listeners)
                .allSatisfy(
                        (id, heard) -> assertThat(heard.awaitChanges()).as(id).isNotEmpty());
        assertThat(sales.events).extracting(event -> event.row().id).containsExactly(20L);
    }

    @Test
    void aRenamedCustomerUpdatesItsOrders() {
        jdbc.update("insert into customers values (2, 'Grace'); insert into orders (id, customer_id) values (21, 2)");
        TestSubscription<Order> index = rowcast.observe("sales.index", Order.class);

        jdbc.update("update customers set name = 'Hopper' where id = 2");

        index.assertChanges()
                .mapping(order -> order.id + " " + order.customer.name)
                .hasUpdated("21 Hopper")
                .hasNoOthers();
    }

    @Test
    void aTopicGetsChangesAndTombstones() {
        jdbc.update("insert into orders (id, status, total) values (22, 'PAID', 120.50)");
        jdbc.update("delete from orders where id = 22");
        rowcast.awaitDelivery();

        assertThat(ThrowawayKafka.shared().read(TOPIC))
                .filteredOn(message -> message.key().equals("{\"id\":22}"))
                .map(message -> String.valueOf(message.value()))
                .anyMatch(value -> value.contains("\"row\":{\"id\":22,\"total\":120.50}"))
                .endsWith("null");
    }

    /** The only test that moves the clock. The orders of the others are placed later than it goes. */
    @Test
    void windowsCloseByTheClock(@Autowired Clock clock) {
        TestSubscription<Minute> minutes = rowcast.observe("sales.minute", Minute.class);
        Instant start = clock.instant();
        jdbc.update("insert into orders (total, placed_at) values (20, ?)", Timestamp.from(start));

        rowcast.advanceTime(Duration.ofSeconds(65));
        minutes.assertChanges().hasInserted(new Minute(start, 1)).hasNoOthers();

        TestSubscription<DailyRevenue> days = rowcast.observe("sales.report", DailyRevenue.class);
        rowcast.advanceTimeTo(Instant.parse("2025-03-09T23:05:00Z"));
        days.assertChanges()
                .hasInserted(new DailyRevenue(Instant.parse("2025-03-08T23:00:00Z"), new BigDecimal("20.00")))
                .hasNoOthers();
    }

    @Test
    void aQueryIsTestedWithoutADatabase() {
        Specification<Order> isPaid = new Shipping().paid();

        QueryTester shop = QueryTester.fromEntities(Order.class, Customer.class);
        TestSubscription<Order> paid = shop.subscribe(LiveQuery.of(Order.class, isPaid));

        shop.insert("orders", Map.of("id", 7, "status", "NEW", "total", 20));
        shop.update("orders", Map.of("id", 7, "status", "PAID"));

        paid.assertChanges().mapping(Order::getId).hasInserted(7L).hasNoOthers();
    }
}
