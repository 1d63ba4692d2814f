package io.rowcast.spring.test;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.time.Instant;
import org.springframework.data.jpa.domain.Specification;

@Entity
class Ticket {

    static final Specification<Ticket> OPEN = (ticket, query, cb) -> cb.equal(ticket.get("status"), Status.OPEN);

    @Id
    long id;

    @Enumerated(EnumType.STRING)
    Status status;

    Integer priority;
    Instant openedAt;

    @ManyToOne(fetch = FetchType.LAZY)
    Ticket duplicateOf;

    enum Status {
        OPEN,
        ESCALATED,
        CLOSED
    }
}
