package com.example.shop;

import io.rowcast.Change;
import io.rowcast.spring.Subscribe;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Makes up a shipment for each order that becomes paid, and follows the order until it has left. */
@Component
class Warehouse {

    private static final Logger LOG = LoggerFactory.getLogger(Warehouse.class);

    private final Shipments shipments;

    Warehouse(Shipments shipments) {
        this.shipments = shipments;
    }

    /** The shipment commits with Rowcast's acknowledgement, so there is exactly one, even if the shop is killed or down. */
    @Transactional
    @Subscribe(criteria = "paid", on = Change.Kind.INSERTED)
    void ship(Change<Order> change) {
        shipments.save(new Shipment(Objects.requireNonNull(change.row())));
    }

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
