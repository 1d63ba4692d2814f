package io.rowcast.spring.internal.cluster;

import io.rowcast.RowcastException;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.StoredFormat;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Origin;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.source.ChangeSource;
import io.rowcast.spring.internal.source.GuestSetup;
import io.rowcast.spring.internal.source.PreparedSource;
import io.rowcast.spring.internal.source.Role;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.SourceSetup;
import io.rowcast.spring.internal.source.TableNeeds;
import io.rowcast.spring.internal.source.TransactionSink;
import io.rowcast.spring.internal.source.pieces.Outline;
import io.rowcast.spring.internal.store.RelayTables;
import io.rowcast.spring.internal.store.Stores;
import io.rowcast.spring.internal.store.database.StoreException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** A start of an instance that does not hold the lease. It ends once the holder has said that it captures its tables. */
final class FollowerSetup implements SourceSetup, Role {

    private static final Log LOG = LogFactory.getLog(FollowerSetup.class);

    private static final String AFRESH = "this instance has begun to follow another";
    private static final Duration LOOK_AT_ROLE = Duration.ofMillis(50);
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(1);

    private final Membership membership;
    private final GuestSetup guest;
    private final Stores stores;
    private final Duration timeout;

    private volatile boolean waitsEnded;
    private volatile boolean isOutdated;
    private volatile @Nullable Following following;
    private @Nullable RelayTables tables;

    FollowerSetup(Membership membership, GuestSetup guest, Stores stores, Duration timeout) {
        this.membership = membership;
        this.guest = guest;
        this.stores = stores;
        this.timeout = timeout;
    }

    @Override
    public Connections connections() {
        return guest.connections();
    }

    @Override
    public Role role() {
        return this;
    }

    @Override
    public boolean ownsShards() {
        return false;
    }

    @Override
    public Duration timeout() {
        return membership.settings().leaseTimeout();
    }

    @Override
    public boolean hasCompany() {
        return true;
    }

    @Override
    public boolean isSuperseded() {
        Following from = following;
        return membership.lease().term() != 0
                || isOutdated
                || (from != null && from.source().restart().isDone());
    }

    @Override
    public void demand(Deadline deadline) {
        Following from = Objects.requireNonNull(following);
        Future<Boolean> flowing = from.reader().demand();
        from.source().wake();
        while (!flowing.isDone()) {
            requireHope(from.source(), deadline);
            Waits.isDoneBy(Deadline.after(LOOK_AT_ROLE), flowing);
        }
    }

    @Override
    public void relinquish() {
        Objects.requireNonNull(following).reader().relinquish();
    }

    @Override
    public boolean isFed() {
        Following from = following;
        return from != null && from.reader().isDemanded();
    }

    @Override
    public SourceDatabase claim(Catalog catalog) throws SQLException {
        return guest.describe(catalog);
    }

    @Override
    public void nothingToWatch() {}

    @Override
    public PreparedSource prepare(Catalog catalog, Set<Table> needed, TableNeeds needs, @Nullable String knownGap)
            throws SQLException, InterruptedException {
        Set<Table> partial = guest.offer(needed, needs.oldRows());
        tables = openRelay();
        Outline wish = Outline.of(needed, table -> "", partial, Set.of());
        RelayReader reader =
                new RelayReader(membership, tables, new StoredFormat(catalog), wish, membership.takePlace());
        RelaySource source = new RelaySource(membership.lease(), reader);
        following = new Following(reader, source);
        source.begin();
        Opening opening = awaitAnswer(reader, source);
        Set<Table> missing = new HashSet<>(needed);
        missing.removeAll(opening.outline().tables(catalog));
        if (!missing.isEmpty()) {
            throw new SetupException(
                    "The instance that holds the lease could not start to capture " + missing + ".",
                    "See its log for the cause.");
        }
        if (!reader.isFlowing()
                && !opening.outline().covers(needed)
                && !membership.tried().contains(wish)) {
            // The holder has read the catalog again for this request, so its own is the later one.
            membership.tried(Set.of(wish));
            isOutdated = true;
            throw Waits.unavailable("a table has changed during the start");
        }
        Origin origin = new Origin(opening.bookmark(), true, reader.isFlowing() ? null : AFRESH);
        return new Relayed(catalog, Set.copyOf(needed), opening.outline(), origin, source);
    }

    @Override
    public void endWaits() {
        waitsEnded = true;
        guest.endWaits();
    }

    @Override
    public void release(boolean started, boolean resumed) {
        Following from = following;
        if (from != null) {
            from.source().close(Deadline.after(CLOSE_PATIENCE));
        }
        guest.close();
        try (RelayTables open = tables) {
            if (open != null && from != null && from.source().outage() == null && !membership.hasPlace()) {
                open.remove(membership.id());
            }
        } catch (StoreException e) {
            LOG.debug("The lease's holder will notice by itself that this instance has gone", e);
        }
    }

    /** One that may not make the tables can still succeed a holder that is stopping, or has died. */
    private RelayTables openRelay() throws InterruptedException {
        try {
            return stores.relay(true);
        } catch (SetupException e) {
            LOG.warn("This instance cannot follow the lease's holder, so it waits for the lease: " + e.getMessage());
            Deadline deadline = Deadline.after(timeout);
            boolean patient = true;
            // A holder with company needs the tables too.
            while (patient
                    && !waitsEnded
                    && (!isSuperseded() || membership.lease().hasCompany())) {
                patient = deadline.pause(LOOK_AT_ROLE);
            }
            throw e;
        }
    }

    private Opening awaitAnswer(RelayReader reader, RelaySource source) {
        Deadline deadline = Deadline.after(timeout);
        try {
            while (!Waits.isDoneBy(Deadline.after(LOOK_AT_ROLE), reader.joined())) {
                requireHope(source, waitsEnded ? Deadline.after(Duration.ZERO) : deadline);
            }
            return reader.joined().join();
        } catch (RowcastException e) {
            throw new SetupException(
                    "Rowcast could not follow the instance that holds the lease: " + e.detail() + ".",
                    "Check that all instances have the same rowcast.store settings, or raise"
                            + " rowcast.source.setup-timeout. If the holder is another application, give this one its own"
                            + " rowcast.source.name.",
                    e);
        }
    }

    private void requireHope(RelaySource source, Deadline deadline) {
        String over = source.whyOver();
        if (over != null) {
            throw Waits.unavailable(over);
        }
        if (deadline.hasPassed()) {
            String outage = source.outage();
            throw Waits.unavailable(
                    outage != null
                            ? outage
                            : "the lease's holder, "
                                    + membership.lease().standing().holder() + ", has not answered in time");
        }
    }

    private record Following(RelayReader reader, RelaySource source) {}

    private final class Relayed implements PreparedSource {

        private final Catalog catalog;
        private final Set<Table> watched;
        private final Outline outline;
        private final Origin origin;
        private final RelaySource source;

        Relayed(Catalog catalog, Set<Table> watched, Outline outline, Origin origin, RelaySource source) {
            this.catalog = catalog;
            this.watched = watched;
            this.outline = outline;
            this.origin = origin;
            this.source = source;
        }

        @Override
        public Set<Table> tables() {
            return watched;
        }

        @Override
        public Set<Table> partialOldRows() {
            return own(outline.partialOldRows(catalog));
        }

        @Override
        public Set<Table> withoutOldKeys() {
            return own(outline.withoutOldKeys(catalog));
        }

        @Override
        public String tableIdentity(Table table) {
            return outline.tableIdentity(table);
        }

        @Override
        public Origin origin() {
            return origin;
        }

        @Override
        public void nudge() throws SQLException {
            demand(Deadline.after(timeout));
            guest.nudge();
        }

        @Override
        public String channel() {
            return "the lease's holder, " + membership.lease().standing().holder();
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // The action cannot fail.
        public ChangeSource newSource(TransactionSink sink, Consumer<Discontinuity> broken) {
            source.feed(sink);
            source.restart().thenAccept(broken);
            return source;
        }

        private Set<Table> own(Set<Table> some) {
            return some.stream().filter(watched::contains).collect(Collectors.toUnmodifiableSet());
        }
    }
}
