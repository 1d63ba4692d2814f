package io.rowcast.manual.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
class Ticket {
    @Id
    Long id;

    Long desk;
    String owner;
    String title;
    boolean isOpen;
}
