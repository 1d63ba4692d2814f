package io.rowcast.spring.internal.kafka.cluster;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.kafka.Link;
import io.rowcast.spring.internal.live.ShardHost;
import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Origin;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.source.GuestSetup;
import io.rowcast.spring.internal.source.PreparedSource;
import io.rowcast.spring.internal.source.Role;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.SourceSetup;
import io.rowcast.spring.internal.source.TableNeeds;
import io.rowcast.spring.internal.store.Store;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** One start of an instance, which reads the topic and never the database's log, even if it holds the lease. */
final class InstanceSetup implements SourceSetup {
    private static final Log LOG = LogFactory.getLog(InstanceSetup.class);
    private static final Duration LOOK = Duration.ofMillis(100);
    private static final Duration ASK_AGAIN = Duration.ofSeconds(1);
    private static final int WISH_BATCH_BYTES = 1 << 10;

    private final Joined joined;
    private final GuestSetup guest;
    private final Function<SourceDatabase, ShardHost> hosts;
    private final Role role;
    private final @Nullable Deadline inherited;

    private @Nullable ShardHost host;
    private @Nullable Inflow inflow;
    private volatile @Nullable Following following;
    private volatile boolean ended;

    /** Set if its catalog has turned out to be older than the holder's. The next start has no more time than this. */
    private volatile @Nullable Deadline outdated;

    InstanceSetup(
            Joined joined, GuestSetup guest, Function<SourceDatabase, ShardHost> hosts, @Nullable InstanceSetup last) {
        this.joined = joined;
        this.guest = guest;
        this.hosts = hosts;
        this.inherited = last == null ? null : last.outdated;
        this.role = new KafkaRole(false, joined.settings().silence(), this::isSuperseded);
    }

    List<Integer> shards() {
        Following running = following;
        return running == null ? List.of() : running.shards();
    }

    @Override
    public Connections connections() {
        return guest.connections();
    }

    @Override
    public Role role() {
        return role;
    }

    @Override
    public SourceDatabase claim(Catalog catalog) throws SQLException {
        SourceDatabase database = guest.describe(catalog);
        ShardHost made = hosts.apply(database);
        host = made;
        joined.broker().requireTopics(made.store().shards());
        return database;
    }

    @Override
    public void nothingToWatch() {
        LOG.warn("There is nothing to watch. In rowcast.cluster.mode=kafka, an instance that declares no subscription"
                + " takes part only if rowcast.source.tables lists a table.");
    }

    @Override
    public PreparedSource prepare(Catalog catalog, Set<Table> tables, TableNeeds needs, @Nullable String knownGap)
            throws SQLException, InterruptedException {
        ShardHost shards = Objects.requireNonNull(host);
        guest.offer(tables, needs.oldRows());
        Deadline deadline = Objects.requireNonNullElse(
                inherited, Deadline.after(joined.settings().capture().setup().timeout()));
        Edition edition = awaitEdition(shards.store(), catalog, tables, deadline);
        Set<Table> all = edition.outline().tables(catalog);
        if (!all.equals(tables)) {
            // Its shards may read any of them.
            guest.offer(all, needs.oldRows());
        }
        Following made = new Following(joined, edition, shards, catalog, guest);
        following = made;
        Inflow own;
        while ((own = made.inflow(joined.place().get(), knownGap)) == null) {
            if (made.over().isDone() || !made.tryNudge() || ended || !deadline.pause(LOOK)) {
                throw notPublished(tables);
            }
        }
        if (own.gap() != null) {
            LOG.error(Origin.describeGap(own.gap()));
        }
        inflow = own;
        // Before the subscribers start, who wait for the owners of their shards.
        made.joinGroup(() -> ended);
        return own;
    }

    @Override
    public void endWaits() {
        ended = true;
        guest.endWaits();
    }

    @Override
    public void release(boolean started, boolean resumed) {
        Following running = following;
        try {
            if (running != null && !started) {
                running.close(Deadline.after(joined.settings().handOverTimeout()));
            }
        } finally {
            if (inflow != null && started) {
                joined.place().set(inflow.taken());
            }
            if (host != null) {
                host.close();
            }
            guest.close();
        }
    }

    private boolean isSuperseded() {
        Following running = following;
        return outdated != null || (running != null && running.isOutdated());
    }

    @SuppressWarnings("ReferenceEquality") // A failure from before this start says nothing about it.
    private Edition awaitEdition(Store store, Catalog catalog, Set<Table> tables, Deadline deadline)
            throws InterruptedException {
        Holding holding = joined.holding();
        RuntimeException earlier = holding.failure();
        holding.want(Wish.of(0, tables));
        long asked = 0;
        Deadline again = Deadline.after(Duration.ZERO);
        do {
            Edition edition = Edition.read(store);
            // What the last holder has left may be about to change.
            if (edition != null && (!holding.isHolder() || holding.publishes(edition))) {
                if (edition.serves(tables, catalog)) {
                    return edition;
                }
                if (asked != 0 && asked != edition.epoch() && !deadline.hasPassed()) {
                    outdated = deadline;
                    break;
                }
                if (again.hasPassed()) {
                    asked = edition.epoch();
                    ask(Wish.of(asked, tables), store);
                    again = Deadline.after(ASK_AGAIN);
                }
            }
            RuntimeException failure = holding.failure();
            if (failure != null && failure != earlier) {
                throw failure;
            }
        } while (!ended && deadline.pause(LOOK));
        throw notPublished(tables);
    }

    private void ask(Wish wish, Store store) throws InterruptedException {
        joined.holding().want(wish);
        if (joined.holding().isHolder()) {
            return;
        }
        CountDownLatch answered = new CountDownLatch(1);
        try (Link link = joined.broker().producer(WISH_BATCH_BYTES)) {
            link.send(
                    joined.broker().message(Wish.key(Edition.firstHistory(store)), wish.toBytes()),
                    (written, failure) -> answered.countDown());
            if (!answered.await(ASK_AGAIN.toMillis() * 5, TimeUnit.MILLISECONDS)) {
                LOG.debug("The broker has not taken the request for tables");
            }
        }
    }

    private SetupException notPublished(Set<Table> tables) {
        return new SetupException(
                "The instance that holds the lease has not published " + tables + " to topic "
                        + joined.broker().transactions.topic() + " within rowcast.source.setup-timeout.",
                "See that instance's log. All instances need rowcast.cluster.mode=kafka and the same topics, so stop"
                        + " them all to change either.");
    }
}
