package com.example.shop;

import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.CrudRepository;

interface Shipments extends CrudRepository<Shipment, Long> {

    @Modifying
    @Query("delete from Shipment where orderId not in (select o.id from Order o)")
    void deleteThoseWithoutAnOrder();
}
