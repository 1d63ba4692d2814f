package com.example.shop;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Plays the customers and the staff. It writes through JPA and knows nothing of Rowcast. */
@Component
class Simulator {

    static final int OPEN_ORDERS = 7;
    /** More than the chart spans at the default pace, so that its oldest bars do not crumble. */
    static final int SHIPPED_ORDERS = 200;

    private static final List<String> CUSTOMERS = List.of(
            "Ada Novak",
            "Bashir Rahimi",
            "Chen Wei",
            "Dana Levi",
            "Emeka Obi",
            "Freya Lund",
            "Gustavo Reis",
            "Hana Sato");

    private final Random random = new Random();
    private final Orders orders;
    private final Customers customers;
    private final Shipments shipments;
    private boolean running;

    Simulator(
            Orders orders, Customers customers, Shipments shipments, @Value("${shop.simulate:true}") boolean running) {
        this.orders = orders;
        this.customers = customers;
        this.shipments = shipments;
        this.running = running;
    }

    synchronized boolean isRunning() {
        return running;
    }

    synchronized void setRunning(boolean running) {
        this.running = running;
    }

    @Transactional
    @EventListener(ApplicationReadyEvent.class)
    synchronized void open() {
        // For the orders that a visitor writes in psql.
        customers.addIfNew("You", "You");
        if (running && !orders.existsByStatus(Status.SHIPPED)) {
            inventHistory();
        }
    }

    /** Fills the chart, as if the shop had been open for a while. */
    @Transactional
    void inventHistory() {
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        Instant placed = now.minus(SalesStream.RETENTION).minus(SalesStream.WINDOW);
        while (placed.isBefore(now)) {
            orders.save(new Order(anyCustomer(), price().add(price()), Status.SHIPPED, placed));
            placed = placed.plusSeconds(random.nextInt(1, 7));
        }
    }

    @Transactional
    @Scheduled(fixedDelayString = "${shop.pace:900ms}")
    synchronized void act() {
        if (!running) {
            return;
        }
        List<Order> unpaid = orders.findFirst20ByStatusOrderById(Status.NEW);
        List<Order> paid = orders.findFirst20ByStatusOrderById(Status.PAID);
        if (unpaid.size() + paid.size() < OPEN_ORDERS) {
            orders.save(new Order(anyCustomer(), price()));
        } else if (random.nextInt(3) == 0) {
            any(paid.size() > unpaid.size() ? paid : unpaid).add(price());
        } else if (unpaid.size() > paid.size()) {
            unpaid.get(0).moveTo(Status.PAID);
        } else {
            any(paid).moveTo(Status.SHIPPED);
            orders.deleteShippedButTheLatest(SHIPPED_ORDERS);
            shipments.deleteThoseWithoutAnOrder();
        }
    }

    private Customer anyCustomer() {
        String name = any(CUSTOMERS);
        return customers.welcome(name.substring(0, name.indexOf(' ')), name);
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private BigDecimal price() {
        return BigDecimal.valueOf(random.nextInt(500, 20_000), 2);
    }
}
