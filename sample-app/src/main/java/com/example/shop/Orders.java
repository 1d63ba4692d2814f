package com.example.shop;

import jakarta.persistence.LockModeType;
import jakarta.persistence.QueryHint;
import java.util.List;
import java.util.Optional;
import org.hibernate.Timeouts;
import org.hibernate.jpa.SpecHints;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.jpa.repository.QueryHints;
import org.springframework.data.repository.CrudRepository;

/** Orders are locked when they are read, since the simulator and the dashboard's buttons write the same ones. */
interface Orders extends CrudRepository<Order, Long> {

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<Order> findLockedById(long id);

    /** Skips those that somebody else has locked, as in an open transaction in psql. */
    @Lock(LockModeType.PESSIMISTIC_WRITE)
    @QueryHints(@QueryHint(name = SpecHints.HINT_SPEC_LOCK_TIMEOUT, value = "" + Timeouts.SKIP_LOCKED_MILLI))
    List<Order> findFirst20ByStatusOrderById(Status status);

    boolean existsByStatus(Status status);

    @Modifying
    @Query("""
            delete from Order where id in
                (select id from Order where status = SHIPPED order by id desc offset :kept)""")
    void deleteShippedButTheLatest(int kept);
}
