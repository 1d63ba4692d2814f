package com.example.shop;

import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface Customers extends Repository<Customer, String> {

    Customer getReferenceById(String nickname);

    @Modifying
    @Query("insert into Customer (nickname, name) values (:nickname, :name) on conflict do nothing")
    void addIfNew(String nickname, String name);

    /** The customer with that nickname, who gets this name only if new. */
    default Customer welcome(String nickname, String name) {
        addIfNew(nickname, name);
        return getReferenceById(nickname);
    }
}
