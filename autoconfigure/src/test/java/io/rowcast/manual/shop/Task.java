package io.rowcast.manual.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
class Task {
    @Id
    Long id;

    String owner;
    Long projectId;
}
