package com.example.shop;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.hibernate.annotations.ColumnDefault;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "orders")
public class Order {

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private @Nullable Long id;

    @ManyToOne(fetch = FetchType.LAZY, optional = false)
    @JoinColumn(name = "customer")
    private @Nullable Customer customer;

    @Column(nullable = false)
    @Enumerated(EnumType.STRING)
    private Status status = Status.NEW;

    @Column(nullable = false)
    private BigDecimal total = BigDecimal.ZERO;

    @Column(nullable = false)
    @ColumnDefault("now()")
    private Instant placedAt = Instant.now().truncatedTo(ChronoUnit.SECONDS);

    protected Order() {}

    Order(Customer customer, BigDecimal total) {
        this.customer = customer;
        this.total = total;
    }

    Order(Customer customer, BigDecimal total, Status status, Instant placedAt) {
        this(customer, total);
        this.status = status;
        this.placedAt = placedAt;
    }

    @Nullable
    Long id() {
        return id;
    }

    /** The nickname. */
    String customer() {
        return Objects.requireNonNull(customer).getNickname();
    }

    Status status() {
        return status;
    }

    BigDecimal total() {
        return total;
    }

    void add(BigDecimal price) {
        total = total.add(price);
    }

    void moveTo(Status next) {
        status = next;
    }

    @Override
    public String toString() {
        return "order " + id + " (" + customer() + ", " + total + ", " + status + ")";
    }
}
