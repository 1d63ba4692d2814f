package io.rowcast.spring.internal.kafka.cluster;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.durable.SourceState;
import io.rowcast.spring.internal.live.ShardHost;
import io.rowcast.spring.internal.setup.Bookmark;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.OldRowNeeds;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.Subscribers;
import io.rowcast.spring.internal.source.TableNeeds;
import io.rowcast.spring.internal.source.TransactionSink;
import io.rowcast.spring.internal.source.pieces.Outline;
import io.rowcast.spring.internal.store.Head;
import io.rowcast.spring.internal.store.Store;
import io.rowcast.spring.internal.store.Stores;
import io.rowcast.spring.internal.store.database.StoreException;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** What follows the lease holder's source: no engine, but the topic. It can start again after a stop. */
final class Publisher implements Subscribers {
    private static final Log LOG = LogFactory.getLog(Publisher.class);
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Broker broker;
    private final Function<SourceDatabase, Stores> stores;
    private final Consumer<String> onFailure;

    /** By schema and name. Only those that exist count, and those that were published once stay so. */
    private final Set<List<String>> wanted = ConcurrentHashMap.newKeySet();

    private @Nullable Store store;
    private @Nullable Store feed;
    private @Nullable Planned planned;
    private volatile @Nullable Outflow outflow;
    private volatile long epoch;

    /** @param onFailure is told why no more will be published before a stop and a start, and must not block */
    Publisher(Broker broker, Function<SourceDatabase, Stores> stores, Consumer<String> onFailure) {
        this.broker = broker;
        this.stores = stores;
        this.onFailure = onFailure;
    }

    /** For the next start. Returns whether the present one is the start that the wish is about. */
    boolean want(Wish wish) {
        wanted.addAll(wish.tables());
        return outflow != null && wish.epoch() == epoch;
    }

    boolean hasWishes() {
        return !wanted.isEmpty();
    }

    /** Of the start that publishes; 0 if none does. */
    long epoch() {
        return outflow == null ? 0 : epoch;
    }

    /** Lets the source forget what the broker has by now. While the store is down, the source keeps it. */
    void storeProgress() {
        Outflow running = outflow;
        try {
            if (running != null) {
                running.store();
            }
        } catch (StoreException e) {
            if (e.kind() == StoreException.Kind.UNAVAILABLE) {
                LOG.debug("How far the topic has come could not be stored", e);
            } else if (running.equals(outflow)) {
                onFailure.accept(String.valueOf(e.getMessage()));
            }
        }
    }

    @Override
    public boolean isEmpty() {
        return false;
    }

    @Override
    public TableNeeds plan(SourceDatabase database) {
        Catalog catalog = database.catalog();
        // Before the split, which a start that is refused must not make.
        Broker.Capacity topic = broker.capacity();
        Store whole = stores.apply(database).open();
        store = whole;
        if (!whole.isSplit()) {
            LOG.info("Splitting the store, so that each of its " + whole.shards() + " shards can have another owner");
            whole.split(ShardHost::isCommonState);
        }
        Store claimed = whole.feed();
        feed = claimed;
        Head head = claimed.claim();
        Edition last = Edition.read(whole);
        planned = new Planned(catalog, head, last, Edition.firstHistory(whole), topic);

        Set<Table> tables = new LinkedHashSet<>();
        wanted.forEach(name -> catalog.findTable(name.get(0), name.get(1)).ifPresent(tables::add));
        ByteBuffer notes;
        if (last == null) {
            SourceState beforeSplit = SourceState.load(whole);
            tables.addAll(beforeSplit.tablesIn(catalog));
            notes = beforeSplit.notes();
        } else {
            tables.addAll(last.outline().tables(catalog));
            notes = Edition.readNotes(whole);
        }
        String position = head.position();
        Bookmark stored =
                position == null ? null : new Bookmark(position, Objects.requireNonNull(head.sourceIdentity()));
        return new TableNeeds(tables, new OldRowNeeds(Set.of(), Set.of()), stored, notes);
    }

    @Override
    public void start(Capture capture) {
        Planned plan = Objects.requireNonNull(planned);
        Edition last = plan.last;
        String gap = capture.gap();
        long history = gap != null
                ? RANDOM.nextLong()
                : last == null ? plan.firstHistory : last.place().history();
        // The clock only keeps epochs growing when the store has been put back.
        long next = Math.max(last == null ? 1 : last.epoch() + 1, System.currentTimeMillis());
        Edition edition = new Edition(
                new Place(history, next, capture.startPosition(), plan.topic.end()),
                Outline.of(capture),
                gap != null ? gap : last == null ? "" : last.gap());
        Outflow started = new Outflow(
                broker,
                plan.topic.pieceBytes(),
                Objects.requireNonNull(feed),
                plan.head,
                edition,
                new Outflow.Source(capture, edition.outline().format(plan.catalog), onFailure));
        try {
            started.store();
        } catch (RuntimeException e) {
            started.close(Deadline.after(Duration.ZERO));
            throw e;
        }
        epoch = edition.epoch();
        outflow = started;
    }

    /** Readers look for a new edition when they meet its first message. */
    @Override
    public void awaitStarts() {
        Objects.requireNonNull(outflow).announce();
    }

    @Override
    public boolean storesPosition() {
        return outflow != null;
    }

    @Override
    public TransactionSink sink() {
        return Objects.requireNonNull(outflow, "The publisher has not started");
    }

    @Override
    public void stop(Duration timeout) {
        Outflow running = outflow;
        if (running != null) {
            running.close(Deadline.after(timeout));
            storeProgress();
        }
        outflow = null;
        Stream.of(feed, store).filter(Objects::nonNull).forEach(Store::close);
        feed = null;
        store = null;
    }

    private record Planned(
            Catalog catalog, Head head, @Nullable Edition last, long firstHistory, Broker.Capacity topic) {}
}
