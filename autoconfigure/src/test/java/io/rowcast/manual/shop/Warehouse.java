package io.rowcast.manual.shop;

import io.rowcast.Change;
import io.rowcast.spring.Subscribe;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

@Component
class Warehouse {

    private final Shipments shipments;

    Warehouse(Shipments shipments) {
        this.shipments = shipments;
    }

    @Subscribe(criteria = "paid", on = Change.Kind.INSERTED)
    @Transactional
    void ship(Change<Order> change) {
        shipments.save(new Shipment(change.row().getId()));
    }

    Specification<Order> paid() {
        return new Shipping().paid();
    }
}
