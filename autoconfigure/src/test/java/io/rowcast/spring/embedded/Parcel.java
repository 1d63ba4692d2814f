package io.rowcast.spring.embedded;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.UUID;

@Entity
class Parcel {

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    Long id;

    String address;

    @Enumerated(EnumType.STRING)
    Status status;

    BigDecimal weight;

    Instant sent;

    LocalDate due;

    UUID label;

    boolean fragile;

    enum Status {
        OPEN,
        SENT
    }
}
