package com.example.shop;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A parcel for a paid order. Nothing but Rowcast keeps an order from getting two. */
@Entity
public class Shipment {

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private @Nullable Long id;

    private long orderId;

    @Column(nullable = false)
    private String recipient = "";

    protected Shipment() {}

    Shipment(Order order) {
        this.orderId = Objects.requireNonNull(order.id());
        this.recipient = order.customer();
    }

    @Override
    public String toString() {
        return "shipment " + id + " (order " + orderId + ", to " + recipient + ")";
    }
}
