package io.rowcast.spring.internal.kafka.cluster;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.StoredFormat;
import io.rowcast.spring.internal.live.ShardHost;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.source.GuestSetup;
import io.rowcast.spring.internal.source.Role;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** One edition, as an instance follows it with its shards, from one start to one stop. Thread-safe. */
final class Following {
    private static final Log LOG = LogFactory.getLog(Following.class);

    private final Joined joined;
    private final Edition edition;
    private final ShardHost host;
    private final Catalog catalog;
    private final StoredFormat format;
    private final GuestSetup database;
    private final CompletableFuture<Discontinuity> over = new CompletableFuture<>();
    private volatile boolean outdated;
    private volatile @Nullable TopicReader forShards;
    private volatile @Nullable GroupMember group;

    Following(Joined joined, Edition edition, ShardHost host, Catalog catalog, GuestSetup database) {
        this.joined = joined;
        this.edition = edition;
        this.host = host;
        this.catalog = catalog;
        this.format = edition.outline().format(catalog);
        this.database = database;
    }

    /** Returns once it runs its first shards. From then on they come and go on another thread. */
    void joinGroup(BooleanSupplier calledOff) throws InterruptedException {
        ScaleOutSettings settings = joined.settings();
        TopicReader reader = newReader();
        forShards = reader;
        Role role = new KafkaRole(true, settings.silence(), over::isDone);
        GroupMember member = new GroupMember(
                joined.broker(),
                joined.broker().member(storeId(), settings.silence()),
                number -> new OwnedShard(number, host, this, reader, role),
                settings,
                joined.threads());
        group = member;
        member.awaitSettled(() -> over.isDone() || calledOff.getAsBoolean());
    }

    /** Begins to give up the shards. Does not block. */
    void leave() {
        GroupMember member = group;
        if (member != null) {
            member.leave(Deadline.after(joined.settings().handOverTimeout()));
        }
    }

    void close(Deadline deadline) {
        leave();
        GroupMember member = group;
        if (member != null) {
            member.awaitLeft(deadline);
        }
        over.complete(new Discontinuity(Discontinuity.Kind.KEPT, "it has been stopped"));
        TopicReader reader = forShards;
        if (reader != null) {
            reader.close(deadline);
        }
    }

    TopicReader newReader() {
        return new TopicReader(joined.broker(), this, joined.threads());
    }

    List<Integer> shards() {
        GroupMember member = group;
        return member == null ? List.of() : member.running();
    }

    /** Whether something is being tried again: publishing, a shard, or the broker. */
    boolean isTroubled() {
        GroupMember member = group;
        return joined.holding().isTroubled() || (member != null && member.isTroubled());
    }

    Edition edition() {
        return edition;
    }

    long storeId() {
        return Edition.firstHistory(host.store());
    }

    /** Done once the instance has to start again with a later edition, or has stopped. */
    CompletableFuture<Discontinuity> over() {
        return over;
    }

    /** Whether a later edition has been found that does not continue this one. */
    boolean isOutdated() {
        return outdated;
    }

    /** Asks the store. */
    boolean isCurrent() {
        return latest() != null;
    }

    void wished(Wish wish) {
        joined.holding().want(wish);
    }

    void nudge() throws SQLException {
        database.nudge();
    }

    /** False if the database could not be made to commit. */
    boolean tryNudge() {
        try {
            nudge();
            return true;
        } catch (SQLException e) {
            LOG.debug("The database could not be made to commit", e);
            return false;
        }
    }

    /**
     * Where an engine goes on. Null if this edition is over, or the holder has yet to get past what is lost.
     *
     * @param last where it stood; null if it starts from now
     * @param loss why it cannot go on from there, if that is known
     */
    @Nullable
    Inflow inflow(@Nullable Place last, @Nullable String loss) {
        boolean sameHistory = last != null && last.history() == edition.place().history();
        if (last != null && sameHistory && loss == null) {
            return new Inflow(this, last, null);
        }
        Edition now = latest();
        if (now == null) {
            return null;
        }
        if (last == null) {
            return new Inflow(this, now.place(), null);
        }
        if (!sameHistory) {
            return new Inflow(this, now.place(), now.gap().isEmpty() ? "the store has been replaced" : now.gap());
        }
        return Positions.isAfter(now.place().position(), last.position()) ? new Inflow(this, now.place(), loss) : null;
    }

    Catalog catalog() {
        return catalog;
    }

    StoredFormat format() {
        return format;
    }

    String topic() {
        return joined.broker().transactions.topic();
    }

    private @Nullable Edition latest() {
        if (over.isDone()) {
            return null;
        }
        Edition now = Edition.read(host.store());
        if (now != null && now.continues(edition)) {
            return now;
        }
        outdated = true;
        over.complete(new Discontinuity(
                Discontinuity.Kind.HANDED_OVER,
                now != null && now.place().history() == edition.place().history()
                        ? "the captured tables have changed"
                        : "the lease holder has found a gap"));
        return null;
    }
}
