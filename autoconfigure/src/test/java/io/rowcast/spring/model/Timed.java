package io.rowcast.spring.model;

import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import java.time.Instant;
import org.hibernate.annotations.Formula;
import org.hibernate.annotations.SQLRestriction;

/** Entities with a time, in each place where a mapping can put one. */
public interface Timed {

    @Entity(name = "Trip")
    @Table(name = "trip", schema = "public")
    @SQLRestriction("note is distinct from 'from trip t1_0 rowcast_hop_end('")
    class Trip {
        @Id
        public Long id;

        public String note;
        public Integer distance;
        public Instant completedAt;
        public Booking booking;

        @Formula("completed_at + interval '1 hour'")
        public Instant billedAt;

        @ManyToOne
        public Shift shift;
    }

    @Entity(name = "SharedTrip")
    class SharedTrip extends Trip {}

    @Embeddable
    record Booking(@Column(name = "`Booked (at)`") Instant at) {}

    @Entity(name = "Shift")
    @Inheritance(strategy = InheritanceType.JOINED)
    class Shift {
        @Id
        public Long id;

        public Instant beganAt;
    }

    @Entity(name = "NightShift")
    class NightShift extends Shift {
        public Integer bonus;
    }

    @Entity(name = "Fee")
    @Inheritance(strategy = InheritanceType.TABLE_PER_CLASS)
    class Fee {
        @Id
        public Long id;

        public Instant chargedAt;
    }

    @Entity(name = "Toll")
    class Toll extends Fee {}
}
