package io.rowcast.manual.quickstart;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.spring.test.AutoConfigureRowcastTester;
import io.rowcast.spring.test.RowcastTester;
import io.rowcast.spring.test.TestSubscription;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.TestPropertySource;

/** The properties only switch off what this module's class path has and the README's lacks. */
@TestPropertySource(
        properties = {
            "spring.main.web-application-type=none",
            "spring.flyway.enabled=false",
            "spring.liquibase.enabled=false"
        })
@ExtendWith(OutputCaptureExtension.class)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@DirtiesContext
@SpringBootTest
@AutoConfigureRowcastTester
class ShopTest {
    @Autowired
    RowcastTester rowcast;

    @Autowired
    JdbcTemplate jdbc;

    @Test
    @org.junit.jupiter.api.Order(1) // Or an earlier test would capture the line.
    void theRunnersOrderIsShipped(CapturedOutput output) {
        rowcast.awaitDelivery();

        assertThat(output.getOut()).containsOnlyOnce("Shipping order 7");
    }

    @Test
    void anOrderIsShippedOnceItIsPaid() {
        TestSubscription<Order> shipped = rowcast.observe("shop.ship", Order.class);

        jdbc.update("insert into orders (id, status) values (8, 'NEW')");
        shipped.assertChanges().isEmpty();

        jdbc.update("update orders set status = 'PAID' where id = 8");
        shipped.assertChanges().mapping(order -> order.id).hasInserted(8L).hasNoOthers();
    }
}
