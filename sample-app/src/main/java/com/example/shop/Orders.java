package com.example.shop;

import java.util.Optional;
import org.springframework.data.repository.CrudRepository;

interface Orders extends CrudRepository<Order, Long> {

    Optional<Order> findFirstByStatusOrderByIdAsc(Status status);

    Optional<Order> findFirstByStatusOrderByIdDesc(Status status);
}
