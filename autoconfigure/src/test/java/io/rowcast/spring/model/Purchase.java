package io.rowcast.spring.model;

import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OneToOne;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hibernate.annotations.Any;
import org.hibernate.annotations.AnyDiscriminatorValue;
import org.hibernate.annotations.AnyKeyJavaClass;
import org.hibernate.annotations.Fetch;
import org.hibernate.annotations.FetchMode;
import org.hibernate.annotations.NotFound;
import org.hibernate.annotations.NotFoundAction;

/** Has every kind of association, all of them eager. */
@Entity
public class Purchase {

    @Id
    public Long id;

    @Enumerated(EnumType.STRING)
    public Status status;

    public BigDecimal grandTotal;

    @ManyToOne
    @Fetch(FetchMode.JOIN)
    public Customer customer;

    @ManyToOne
    @JoinColumn(name = "payer_code", referencedColumnName = "code")
    public Customer payer;

    @ManyToOne
    @NotFound(action = NotFoundAction.IGNORE)
    public Customer referrer;

    @ManyToOne
    public Keyed.Seat seat;

    @ManyToOne
    public Keyed.Ticket ticket;

    @ManyToOne
    public Hidden.Draft draft;

    @ManyToOne
    public Hidden.Note note;

    @Any
    @AnyKeyJavaClass(Long.class)
    @AnyDiscriminatorValue(discriminator = "C", entity = Customer.class)
    @Column(name = "subject_kind")
    @JoinColumn(name = "subject_id")
    public Object subject;

    @OneToOne(mappedBy = "purchase")
    public Receipt receipt;

    @OneToMany(fetch = FetchType.EAGER)
    @JoinColumn(name = "owner_id", nullable = false)
    public List<Receipt> copies = new ArrayList<>();

    @ElementCollection(fetch = FetchType.EAGER)
    public Set<String> labels = new HashSet<>();

    public enum Status {
        NEW,
        PAID,
        SENT
    }

    @Entity(name = "Receipt")
    public static class Receipt {

        @Id
        public Long id;

        @OneToOne
        public Purchase purchase;
    }
}
