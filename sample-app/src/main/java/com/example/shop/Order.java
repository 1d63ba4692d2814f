package com.example.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "orders")
public class Order {

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private @Nullable Long id;

    private String customer = "";

    @Enumerated(EnumType.STRING)
    private Status status = Status.NEW;

    private BigDecimal total = BigDecimal.ZERO;

    protected Order() {}

    Order(String customer, BigDecimal total) {
        this.customer = customer;
        this.total = total;
    }

    void add(BigDecimal price) {
        total = total.add(price);
    }

    void moveTo(Status next) {
        status = next;
    }

    @Override
    public String toString() {
        return "order " + id + " (" + customer + ", " + total + ", " + status + ")";
    }
}
