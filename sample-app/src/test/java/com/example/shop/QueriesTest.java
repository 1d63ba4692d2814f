package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.shop.LeaderStream.Leader;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.test.QueryTester;
import io.rowcast.spring.test.TestSubscription;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The shop's queries over made-up rows, with neither a database nor an application context. */
class QueriesTest {

    private final QueryTester shop = QueryTester.fromEntities(Order.class, Customer.class);

    @Test
    void anOrderIsInTheWarehouseFromItsPaymentUntilItIsShipped() {
        TestSubscription<Order> paid = shop.subscribe(LiveQuery.of(Order.class, new Warehouse(null).paid()));

        shop.insert("orders", Map.of("id", 7, "customer", "Ada", "status", Status.NEW, "total", 20));
        paid.assertChanges().isEmpty();

        shop.update("orders", Map.of("id", 7, "status", Status.PAID));
        paid.assertChanges().mapping(Order::customer).hasInserted("Ada").hasNoOthers();

        shop.update("orders", Map.of("id", 7, "status", Status.SHIPPED));
        paid.assertChanges().mapping(Order::status).hasDeleted(Status.PAID).hasNoOthers();
    }

    @Test
    void theSixthCustomerTakesTheLeaderboardsVacancy() {
        TestSubscription<Leader> leaders = shop.subscribe(new LeaderStream(shop.entityManagerFactory())
                .leaders(ShopCallers.STAFF)
                .asApplication());
        for (int i = 1; i <= 6; i++) {
            shop.insert("customers", Map.of("nickname", "c" + i, "name", "Customer " + i));
            shop.insert("orders", Map.of("id", i, "customer", "c" + i, "total", 100 - i));
        }
        assertThat(leaders.awaitChanges())
                .filteredOn(change -> change.row() != null)
                .hasSize(5);

        shop.delete("orders", Map.of("id", 1));

        leaders.assertChanges()
                .mapping(Leader::nickname)
                .hasDeleted("c1")
                .hasInserted("c6")
                .hasNoOthers();
    }
}
