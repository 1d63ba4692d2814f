package com.example.shop;

import io.rowcast.Change;
import io.rowcast.spring.Subscribe;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Root;
import java.math.BigDecimal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Hears once of each order that grows large, and needs only three of its columns. */
@Component
class FraudDesk {

    private static final Logger LOG = LoggerFactory.getLogger(FraudDesk.class);
    private static final BigDecimal LARGE = BigDecimal.valueOf(1000);

    @Subscribe(criteria = "large", on = Change.Kind.INSERTED)
    void review(Change<LargeOrder> change) {
        LOG.warn("review   {}", change.row());
    }

    CriteriaQuery<LargeOrder> large(CriteriaBuilder cb) {
        CriteriaQuery<LargeOrder> query = cb.createQuery(LargeOrder.class);
        Root<Order> order = query.from(Order.class);
        return query.select(cb.construct(
                        LargeOrder.class,
                        order.get(Order_.id),
                        order.get(Order_.customer).get(Customer_.nickname),
                        order.get(Order_.total)))
                .where(cb.gt(order.get(Order_.total), LARGE));
    }

    record LargeOrder(long id, String customer, BigDecimal total) {}
}
