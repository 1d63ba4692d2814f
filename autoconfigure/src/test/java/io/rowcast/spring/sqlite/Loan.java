package io.rowcast.spring.sqlite;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.UUID;

@Entity
public class Loan {

    public enum State {
        OPEN,
        RETURNED
    }

    @Id
    public Long id;

    public String reader;

    @Column(name = "`Shelf Mark`")
    public String shelfMark;

    @Enumerated(EnumType.STRING)
    public State state;

    public State formerState;
    public BigDecimal fee;
    public int renewals;
    public float weight;
    public boolean overdue;
    public UUID copy;
    public byte[] barcode;
    public Instant lentAt;
    public OffsetDateTime remindedAt;
    public LocalDateTime bookedAt;
    public LocalDate due;
    public LocalTime pickUp;
    public Duration grace;
}
