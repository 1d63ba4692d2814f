package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.shop.FraudDesk.LargeOrder;
import com.example.shop.OrderDesk.NewOrder;
import com.example.shop.SalesStream.Revenue;
import io.rowcast.Caller;
import io.rowcast.spring.test.AutoConfigureRowcastTester;
import io.rowcast.spring.test.RowcastTester;
import io.rowcast.spring.test.TestSubscription;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** The shop's listeners and streams against PostgreSQL, with Rowcast's test support. */
@SpringBootTest(properties = "shop.simulate=false")
@AutoConfigureRowcastTester(clock = "2025-03-09T09:00:00Z", timeout = "1m")
class OrderFlowTest {

    @Autowired
    private RowcastTester rowcast;

    @Autowired
    private OrderDesk desk;

    @Autowired
    private Orders orders;

    @Autowired
    private Shipments shipments;

    @DynamicPropertySource
    static void database(DynamicPropertyRegistry properties) {
        ThrowawayPostgres postgres = ThrowawayPostgres.start(Map.of(), SpringApplication.getShutdownHandlers()::add);
        properties.add("spring.datasource.url", () -> postgres.url("postgres"));
    }

    @BeforeEach
    void emptyTheShop() {
        rowcast.awaitDelivery();
        orders.deleteAll();
        shipments.deleteAll();
    }

    @Test
    void anOrderIsShippedOnceItIsPaid() {
        TestSubscription<Order> shipped = rowcast.observe("warehouse.ship", Order.class);

        long id = place("Ada", "20.00");
        shipped.assertChanges().isEmpty();

        desk.pay(id);
        desk.addItem(id);
        shipped.assertChanges().mapping(Order::id).hasInserted(id).hasNoOthers();
        assertThat(shipments.findAll()).singleElement().asString().contains("order " + id + ", to Ada");
    }

    @Test
    void anOrderIsReviewedOnceWhenItGrowsLarge() {
        TestSubscription<LargeOrder> reviewed = rowcast.observe("fraudDesk.review", LargeOrder.class);

        long id = place("Bo", "995.00");
        desk.addItem(id);
        desk.addItem(id);

        reviewed.assertChanges()
                .hasInserted(new LargeOrder(id, "Bo", new BigDecimal("1005.00")))
                .hasNoOthers();
    }

    @Test
    void aCustomerSeesOnlyTheirOwnOpenOrders(@Autowired OrderStream stream) {
        TestSubscription<OrderView> open =
                rowcast.subscribe(stream.open(Caller.of("shop_customer").with("shop.customer", "Ada")));

        long own = place("Ada", "1.00");
        place("Bo", "2.00");

        assertThat(open.awaitRows()).extracting(OrderView::id).containsExactly(own);
    }

    @Test
    void aBarLeavesTheChartAfterItsRetention(
            @Autowired SalesStream sales, @Autowired Customers customers, @Autowired Clock clock) {
        Instant now = clock.instant();
        TestSubscription<Revenue> chart = rowcast.subscribe(sales.revenue(ShopCallers.STAFF));
        orders.save(new Order(customers.getReferenceById("You"), BigDecimal.TEN, Status.SHIPPED, now));
        chart.assertChanges().mapping(Revenue::start).hasReset().hasInserted(now);

        rowcast.advanceTime(SalesStream.RETENTION);
        chart.assertChanges().isEmpty();

        rowcast.advanceTime(SalesStream.WINDOW);
        chart.assertChanges().mapping(Revenue::start).hasExpired(now).hasNoOthers();
    }

    private long place(String customer, String total) {
        return desk.place(new NewOrder(customer, new BigDecimal(total))).id();
    }
}
