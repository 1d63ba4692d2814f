package com.example.shop;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** What the dashboard's buttons call. It writes through JPA and knows nothing of Rowcast. */
@Transactional
@RestController
@RequestMapping("/orders")
@ResponseStatus(HttpStatus.NO_CONTENT)
class OrderDesk {

    private static final int LONGEST_NAME = 60;
    private static final BigDecimal LARGEST_TOTAL = BigDecimal.valueOf(1_000_000);
    private static final BigDecimal ITEM_PRICE = BigDecimal.TEN;

    private final Orders orders;
    private final Customers customers;

    OrderDesk(Orders orders, Customers customers) {
        this.orders = orders;
        this.customers = customers;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    OrderView place(@RequestBody NewOrder order) {
        String nickname = checked(order.customer());
        BigDecimal total = checked(order.total());
        return OrderView.of(orders.save(new Order(customers.welcome(nickname, nickname), total)));
    }

    @PostMapping("/{id}/items")
    void addItem(@PathVariable long id) {
        find(id).add(ITEM_PRICE);
    }

    @PostMapping("/{id}/payment")
    void pay(@PathVariable long id) {
        move(id, Status.NEW, Status.PAID);
    }

    @PostMapping("/{id}/shipment")
    void ship(@PathVariable long id) {
        move(id, Status.PAID, Status.SHIPPED);
    }

    @DeleteMapping("/{id}")
    void cancel(@PathVariable long id) {
        orders.delete(find(id));
    }

    private void move(long id, Status from, Status to) {
        Order order = find(id);
        if (order.status() != from) {
            throw new ResponseStatusException(
                    HttpStatus.CONFLICT, "Order " + id + " is " + order.status() + ", not " + from + ".");
        }
        order.moveTo(to);
    }

    private Order find(long id) {
        return orders.findLockedById(id)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no order " + id + "."));
    }

    private static String checked(@Nullable String customer) {
        if (customer == null
                || customer.isBlank()
                || customer.length() > LONGEST_NAME
                || customer.chars().anyMatch(Character::isISOControl)) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST,
                    "The customer needs a name of 1 to " + LONGEST_NAME + " printable characters.");
        }
        return customer;
    }

    private static BigDecimal checked(@Nullable BigDecimal total) {
        if (total == null || total.signum() <= 0 || total.compareTo(LARGEST_TOTAL) > 0 || total.scale() > 2) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST,
                    "The total must be from 0.01 to " + LARGEST_TOTAL + ", with at most two decimals.");
        }
        return total.setScale(2);
    }

    record NewOrder(@Nullable String customer, @Nullable BigDecimal total) {}
}
