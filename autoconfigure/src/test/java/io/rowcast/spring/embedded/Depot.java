package io.rowcast.spring.embedded;

import io.rowcast.Change;
import io.rowcast.spring.Subscribe;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.data.jpa.domain.PredicateSpecification;

/** It sets nothing for Rowcast, nor for its database. */
@SpringBootConfiguration
@EnableAutoConfiguration
class Depot {

    final List<Change<Parcel>> open = new CopyOnWriteArrayList<>();
    final List<Change<String>> heavy = new CopyOnWriteArrayList<>();
    volatile boolean seeded;
    volatile long count = -1;

    @Subscribe(criteria = "openParcels", snapshot = true)
    void onOpen(Change<Parcel> change) {
        open.add(change);
        seeded |= change.row() != null && change.row().address.equals("seeded");
    }

    PredicateSpecification<Parcel> openParcels() {
        return (parcel, cb) -> cb.equal(parcel.get("status"), Parcel.Status.OPEN);
    }

    @Subscribe(jpql = "select p.address from Parcel p where p.weight > 10", scope = Subscribe.Scope.INSTANCE)
    void onHeavy(Change<String> change) {
        heavy.add(change);
    }

    @Subscribe(sql = "select count(*) from parcel", scope = Subscribe.Scope.INSTANCE)
    void onCount(Change<Long> change) {
        if (change.row() != null) {
            count = change.row();
        }
    }
}
