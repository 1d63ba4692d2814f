package io.rowcast.spring.internal.cluster;

import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Login;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.source.Cluster;
import io.rowcast.spring.internal.source.GuestSetup;
import io.rowcast.spring.internal.source.LeaseLock;
import io.rowcast.spring.internal.source.SourceKind;
import io.rowcast.spring.internal.source.SourceSetup;
import io.rowcast.spring.internal.store.Stores;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Instances that have only the database: the lease's holder captures and owns every shard, and relays to the others. */
public final class DatabaseCluster implements Cluster {

    /** A fault that every instance meets must end in one that stays down, and not in the lease going round. */
    private static final Duration BETWEEN_RESIGNATIONS = Duration.ofMinutes(5);

    /** Long enough for a follower to take the lease. */
    private static final Duration STANDING_ASIDE = Duration.ofSeconds(1);

    private final ClusterSettings settings;
    private final BiFunction<String, Connections, Stores> stores;

    private volatile @Nullable Membership membership;
    private volatile Deadline mayResign = Deadline.after(Duration.ZERO);

    /** @param stores from the source's name and the way to its database. All instances must reach the same store */
    public DatabaseCluster(ClusterSettings settings, BiFunction<String, Connections, Stores> stores) {
        this.settings = settings;
        this.stores = stores;
    }

    @Override
    public SourceSetup newSetup(SourceKind kind, Login login, String name, SetupSettings setup) throws SQLException {
        Membership member = membership;
        if (member != null && member.hasResigned()) {
            leave();
            mayResign = Deadline.after(BETWEEN_RESIGNATIONS);
            standAside();
            member = null;
        }
        if (member == null) {
            LeaseLock lock = kind.leaseLock(login, name);
            if (lock == null) {
                return kind.newSetup(login, name, setup);
            }
            // The threads of both roles look at the term themselves.
            Lease lease = new Lease(lock, settings.leaseTimeout(), () -> {});
            lease.open();
            member = new Membership(lease, settings, mayResign);
            membership = member;
        }
        long term = member.lease().term();
        if (term == 0) {
            GuestSetup guest = kind.newGuestSetup(login, name, setup);
            return new FollowerSetup(member, guest, stores.apply(name, guest.connections()), setup.timeout());
        }
        member.takePlace();
        SourceSetup own = kind.newSetup(member.lease().fenced(login), name, setup);
        return new HolderSetup(
                member, term, own, stores.apply(name, own.connections()).relay(false));
    }

    @Override
    public void leave() {
        Membership member = membership;
        membership = null;
        if (member != null) {
            member.lease().close();
        }
    }

    @Override
    public @Nullable Standing standing() {
        Membership member = membership;
        return member == null ? null : member.lease().standing();
    }

    private static void standAside() {
        try {
            Thread.sleep(STANDING_ASIDE.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
