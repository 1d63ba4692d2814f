package com.example.shop;

import io.rowcast.Change;
import io.rowcast.spring.Subscribe;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.stereotype.Component;

/** Follows the orders that are paid and so wait to be shipped. */
@Component
class Warehouse {

    private static final Logger LOG = LoggerFactory.getLogger(Warehouse.class);

    @Subscribe(criteria = "paid")
    void follow(Change<Order> change) {
        LOG.info(
                switch (change.kind()) {
                    case INSERTED -> "entered  " + change.row();
                    case UPDATED -> "changed  " + change.row() + ", was " + change.previous();
                    case DELETED -> "left     " + change.row();
                    case RESET -> "all orders are gone";
                });
    }

    Specification<Order> paid() {
        return (order, query, cb) -> cb.equal(order.get(Order_.status), Status.PAID);
    }
}
