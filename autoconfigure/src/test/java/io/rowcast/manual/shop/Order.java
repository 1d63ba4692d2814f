package io.rowcast.manual.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.time.Instant;

@Entity
@Table(name = "orders")
class Order {
    @Id
    Long id;

    @ManyToOne
    Customer customer;

    String region;

    @Enumerated(EnumType.STRING)
    Status status;

    BigDecimal total;
    Instant placedAt;

    Long getId() {
        return id;
    }
}
