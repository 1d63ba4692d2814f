package io.rowcast.spring.model;

import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.ManyToOne;

/** Entities with composite ids. */
public interface Keyed {

    @Embeddable
    record SeatId(String hall, Integer place) {}

    @Entity(name = "Seat")
    class Seat {

        @EmbeddedId
        public SeatId id;

        public boolean free;
    }

    record TicketId(Long holder, Integer serial) {}

    @Entity(name = "Ticket")
    @IdClass(TicketId.class)
    class Ticket {

        @Id
        @ManyToOne
        public Customer holder;

        @Id
        public Integer serial;

        public String title;
    }
}
