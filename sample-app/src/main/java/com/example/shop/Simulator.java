package com.example.shop;

import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Plays the customers and the staff. It writes through JPA and knows nothing of Rowcast. */
@Component
@ConditionalOnBooleanProperty(name = "shop.simulate", matchIfMissing = true)
class Simulator {

    private static final List<String> CUSTOMERS = List.of("Ada", "Bashir", "Chen", "Dana", "Emeka");

    private final Random random = new Random();
    private final Orders orders;
    private int turn;

    Simulator(Orders orders) {
        this.orders = orders;
    }

    @Transactional
    @Scheduled(fixedDelay = 300)
    void act() {
        switch (turn++ % 4) {
            case 0 -> orders.save(new Order(CUSTOMERS.get(random.nextInt(CUSTOMERS.size())), price()));
            case 1 -> orders.findFirstByStatusOrderByIdAsc(Status.NEW).ifPresent(order -> order.moveTo(Status.PAID));
            case 2 -> orders.findFirstByStatusOrderByIdDesc(Status.PAID).ifPresent(order -> order.add(price()));
            default ->
                orders.findFirstByStatusOrderByIdAsc(Status.PAID).ifPresent(order -> order.moveTo(Status.SHIPPED));
        }
    }

    private BigDecimal price() {
        return BigDecimal.valueOf(random.nextInt(500, 20_000), 2);
    }
}
