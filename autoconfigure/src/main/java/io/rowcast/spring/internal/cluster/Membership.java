package io.rowcast.spring.internal.cluster;

import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.pieces.Outline;
import java.security.SecureRandom;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What an instance keeps from one start to the next, for as long as it stays among the others. Thread-safe. */
final class Membership {

    private static final SecureRandom RANDOM = new SecureRandom();

    private final Lease lease;
    private final ClusterSettings settings;
    private final Deadline mayResign;
    private final long id = newId();
    private final AtomicReference<RelayReader.@Nullable Place> place = new AtomicReference<>();

    private volatile Set<Outline> tried = Set.of();
    private volatile boolean resigned;

    Membership(Lease lease, ClusterSettings settings, Deadline mayResign) {
        this.mayResign = mayResign;
        this.lease = lease;
        this.settings = settings;
    }

    static long newId() {
        return RANDOM.nextLong();
    }

    Lease lease() {
        return lease;
    }

    ClusterSettings settings() {
        return settings;
    }

    /** As a reader of the relay. */
    long id() {
        return id;
    }

    /** Has the next start give up the lease first. False if it is too soon for that. */
    boolean resign() {
        resigned = mayResign.hasPassed();
        return resigned;
    }

    boolean hasResigned() {
        return resigned;
    }

    /** Where the next start goes on in the relay, if it is a follower's. */
    void keepPlace(RelayReader.Place kept) {
        place.set(kept);
    }

    boolean hasPlace() {
        return place.get() != null;
    }

    RelayReader.@Nullable Place takePlace() {
        return place.getAndSet(null);
    }

    /** The needs of followers that this instance has started again for. If that has not met them, another start would not either. */
    Set<Outline> tried() {
        return tried;
    }

    void tried(Set<Outline> needs) {
        tried = Set.copyOf(needs);
    }
}
