package com.example.shop;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** Orders refer to the nickname, which never changes. The name may. */
@Entity
@Table(name = "customers")
public class Customer {

    @Id
    private String nickname = "";

    @Column(nullable = false)
    private String name = "";

    protected Customer() {}

    /** Named as a getter, so that a lazy reference answers it without the database. */
    public String getNickname() {
        return nickname;
    }
}
