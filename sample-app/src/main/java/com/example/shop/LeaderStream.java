package com.example.shop;

import io.rowcast.Caller;
import io.rowcast.spring.LiveQuery;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Expression;
import jakarta.persistence.criteria.Join;
import jakarta.persistence.criteria.Path;
import jakarta.persistence.criteria.Root;
import java.math.BigDecimal;
import org.springframework.data.domain.Limit;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Feeds the dashboard's leaderboard. Rowcast holds the rows of both tables, so it fills a vacancy without a query. */
@RestController
class LeaderStream {

    private final CriteriaBuilder cb;

    LeaderStream(EntityManagerFactory entities) {
        this.cb = entities.getCriteriaBuilder();
    }

    @GetMapping("/customers/leaders")
    LiveQuery<Leader> leaders(Caller caller) {
        CriteriaQuery<Leader> query = cb.createQuery(Leader.class);
        Root<Order> order = query.from(Order.class);
        Join<Order, Customer> customer = order.join(Order_.customer);
        Path<String> nickname = customer.get(Customer_.nickname);
        Path<String> name = customer.get(Customer_.name);
        Expression<BigDecimal> revenue = cb.sum(order.get(Order_.total));
        query.select(cb.construct(Leader.class, nickname, name, cb.count(order), revenue))
                .groupBy(nickname, name)
                .orderBy(cb.desc(revenue));
        return LiveQuery.of(query).as(caller).limit(Limit.of(5)).allowReread(false);
    }

    record Leader(String nickname, String name, long orders, BigDecimal revenue) {}
}
