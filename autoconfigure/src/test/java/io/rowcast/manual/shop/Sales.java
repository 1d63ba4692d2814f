package io.rowcast.manual.shop;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.spring.Subscribe;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.stereotype.Component;

/** Listeners whose calls the tests observe from outside. */
@Component
class Sales {

    final List<Change<Order>> events = new CopyOnWriteArrayList<>();

    record Payment(long id, BigDecimal total) {}

    @Subscribe(
            jpql = "select id, total from Order where status = ?1 and total > ?2",
            binds = {"PAID", "${shop.large}"})
    void audit(ChangeBatch<Payment> batch) {}

    @Subscribe(criteria = "largest", limit = 10, snapshot = true)
    void show(ChangeBatch<Order> batch) {}

    Specification<Order> largest() {
        return (order, query, cb) -> {
            query.orderBy(cb.desc(order.get("total")));
            return cb.equal(order.get("status"), Status.PAID);
        };
    }

    @Subscribe(jpql = "from Order o join fetch o.customer", snapshot = true)
    void index(Change<Order> change) {}

    @Bean
    @Subscribe
    Specification<Order> shippedOrders() {
        return (order, query, cb) -> cb.equal(order.get("status"), Status.SHIPPED);
    }

    @EventListener
    void on(Change<Order> change) {
        events.add(change);
    }

    @Subscribe(sql = "select sum(total) from orders where status = 'PAID'")
    void revenue(Change<BigDecimal> change) {}

    record Minute(Instant windowStart, long orders) {}

    @Subscribe(
            sql = "select window_start, count(*) as orders from tumble(orders, placed_at, '1 minute') group by 1",
            closeAfter = "5s",
            retention = "${shop.kept:1h}",
            on = Change.Kind.INSERTED)
    void minute(Change<Minute> change) {}

    record DailyRevenue(Instant opens, BigDecimal revenue) {}

    @Subscribe(jpql = """
            select tumble_start(placedAt, '1 DAY', 'Europe/Oslo') as opens, sum(total) as revenue
            from Order group by opens""", closeAfter = "5m")
    void report(Change<DailyRevenue> day) {}
}
