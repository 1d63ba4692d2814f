package io.rowcast.manual.shop;

import io.rowcast.Change;
import io.rowcast.spring.Subscribe;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.stereotype.Component;

@Component
class Shipping {

    @Subscribe(criteria = "paid", on = Change.Kind.INSERTED)
    void ship(Change<Order> change) {}

    @Subscribe(criteria = "paid", id = "invoicing", formerIds = "billing.invoice")
    void invoice(Change<Order> change) {}

    Specification<Order> paid() {
        return (order, query, cb) -> cb.equal(order.get("status"), Status.PAID);
    }
}
