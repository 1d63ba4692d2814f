package com.example.shop;

import io.rowcast.Caller;
import io.rowcast.spring.LiveQuery;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Feeds the dashboard's table. A handler that returns a {@link LiveQuery} answers with an event stream. */
@RestController
class OrderStream {

    private static final Specification<Order> OPEN =
            (order, query, cb) -> cb.notEqual(order.get(Order_.status), Status.SHIPPED);

    @GetMapping("/orders/open")
    LiveQuery<OrderView> open(Caller caller) {
        return LiveQuery.of(Order.class, OPEN).as(caller).withSnapshot().map(OrderView::of);
    }
}
