package io.rowcast.manual.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
class Member {
    @Id
    Long id;

    String name;
    Long projectId;
}
