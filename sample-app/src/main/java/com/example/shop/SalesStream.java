package com.example.shop;

import io.rowcast.Caller;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Window;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Expression;
import jakarta.persistence.criteria.Root;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Feeds the dashboard's totals and its chart. Rowcast reads each once, and then keeps it current in memory. */
@RestController
class SalesStream {

    /** The chart in index.html states both again, for its axis. */
    static final Duration WINDOW = Duration.ofSeconds(10);

    static final Duration RETENTION = Duration.ofMinutes(5);

    private final CriteriaBuilder cb;

    SalesStream(EntityManagerFactory entities) {
        this.cb = entities.getCriteriaBuilder();
    }

    @GetMapping("/sales/totals")
    LiveQuery<Totals> totals(Caller caller) {
        CriteriaQuery<Totals> query = cb.createQuery(Totals.class);
        Root<Order> order = query.from(Order.class);
        Expression<BigDecimal> total = order.get(Order_.total);
        query.select(cb.construct(Totals.class, cb.count(order), cb.sum(total), cb.avg(total), unpaid(order)));
        return LiveQuery.of(query).as(caller).allowReread(false);
    }

    @GetMapping("/sales/revenue")
    LiveQuery<Revenue> revenue(Caller caller) {
        CriteriaQuery<Revenue> query = cb.createQuery(Revenue.class);
        Root<Order> order = query.from(Order.class);
        Window.Bounds<Instant> window = Window.tumble(WINDOW).over(cb, order.get(Order_.placedAt));
        query.select(cb.construct(
                        Revenue.class, window.start(), cb.count(order), cb.sum(order.get(Order_.total)), unpaid(order)))
                .groupBy(window.start());
        return LiveQuery.of(query).as(caller).retention(RETENTION);
    }

    private Expression<BigDecimal> unpaid(Root<Order> order) {
        return cb.sum(cb.<BigDecimal>selectCase()
                .when(cb.equal(order.get(Order_.status), Status.NEW), order.get(Order_.total))
                .otherwise(new BigDecimal("0.00")));
    }

    /** The sum and the average of no orders are null, as in SQL. */
    record Totals(
            long orders,
            @Nullable BigDecimal revenue,
            @Nullable Double average,
            @Nullable BigDecimal unpaid) {}

    record Revenue(Instant start, long orders, BigDecimal revenue, BigDecimal unpaid) {}
}
