package com.example.shop;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** What a browser gets to see of an order. */
record OrderView(@Nullable Long id, String customer, Status status, BigDecimal total) {

    static OrderView of(Order order) {
        return new OrderView(order.id(), order.customer(), order.status(), order.total());
    }
}
