package io.rowcast.engine;

import io.rowcast.RowcastException;
import io.rowcast.internal.bridge.Backlog;
import io.rowcast.internal.compile.Compiled;
import io.rowcast.internal.compile.CompiledQuery;
import io.rowcast.internal.compile.RetainedQuery;
import io.rowcast.internal.error.ErrorCode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds subscriptions, and tells which of their results each transaction changes.
 *
 * <pre>{@code
 * Catalog catalog = Catalog.fromDdl("create table orders (id bigint primary key, total numeric)");
 * SubscriptionEngine engine = new SubscriptionEngine(catalog);
 * engine.register("billing", Query.of("select * from orders where total > ?", 100));
 * Outcome outcome = engine.dispatch(Transaction.of("0/10", catalog.table("orders").insert(1, 250)));
 * }</pre>
 *
 * <p>An engine is deterministic, reads no clock and touches no database. It is not thread-safe: use it from one thread
 * at a time. What it hands out is immutable and may go to any thread.
 */
public final class SubscriptionEngine {

    private final Turn turn = new Turn();
    private final Planner planner;
    private final Results results;
    private final Subscribers subscribers;
    private final Reads reads;
    private final Dispatcher dispatcher;

    /** An engine without subscriptions, with the default settings. */
    public SubscriptionEngine(Catalog catalog) {
        this(catalog, EngineSettings.defaults());
    }

    /** An engine without subscriptions. It keeps the catalog for life. */
    public SubscriptionEngine(Catalog catalog, EngineSettings settings) {
        this.planner = new Planner(catalog, settings);

        this.results = new Results(catalog.tables().size());
        this.subscribers = new Subscribers(results);
        this.reads = new Reads(catalog, settings, planner, subscribers, results, turn);
        this.dispatcher = new Dispatcher(catalog, settings, results, reads, turn);
    }

    /**
     * Checks a query and says how it would be served, without registering it.
     *
     * @throws RowcastException if it is wrong, or cannot be kept exact
     */
    public QueryDescription describe(Query query) {
        return describe(Request.of("", query));
    }

    /** As {@link #describe(Query)}, under the request's options. Any thread may call either, while the engine goes on. */
    public QueryDescription describe(Request request) {
        return planner.describe(request);
    }

    /** As {@link #register(Request)}, with no options. */
    public Registration register(String consumer, Query query) {
        return register(Request.of(consumer, query));
    }

    /**
     * Subscribes to the transactions that begin after this call. If the consumer already has an equivalent
     * subscription, that one is returned.
     *
     * @throws RowcastException if the query is wrong or cannot be kept exact, or the id is taken
     * @throws IllegalStateException inside a listener; and while a transaction is open, unless it is {@linkplain
     *     Request#withReads with reads}
     */
    public Registration register(Request request) {
        return add(request, null);
    }

    /** Registers all the requests or, if one is refused, none. Returns their registrations in the same order. */
    public List<Registration> register(List<Request> requests) {
        return registerAll(requests, null);
    }

    /**
     * Ends a subscription and registers another under its id, as when its caller's {@linkplain AccessRules rules} have changed.
     * The new one goes on with its sequence, and starts as if it had been {@linkplain #reset reset}.
     *
     * @param request with reads, and the id of a subscription
     * @throws RowcastException if it is refused. The former one has ended then too
     */
    public Registration replace(Request request, ResultListener listener) {
        turn.requireIdle("replace a subscription");
        ReadingSubscriber former = reading(Objects.requireNonNull(request.id(), "id"));
        unregisterAll(List.of(former));
        ReadingSubscriber subscriber = (ReadingSubscriber) admit(request.withReads(), former.session);
        subscriber.sequence = former.sequence;
        subscriber.start();
        reset(subscriber.id(), listener);
        return subscriber;
    }

    /** Opens a scope whose subscriptions end when it is closed. */
    public Session openSession() {
        return new Session(this);
    }

    /** Ends a subscription at once: it gets nothing more, even of an open transaction. Returns whether it existed. */
    public boolean unregister(String id) {
        Subscriber subscriber = subscribers.find(id);
        return subscriber != null && unregisterAll(List.of(subscriber)) == 1;
    }

    /** Ends all of a consumer's subscriptions, and returns their number. */
    public int unregisterConsumer(String consumer) {
        return unregisterAll(subscribers.ofConsumer(consumer));
    }

    /** Ends every subscription to this query or an equivalent one, whoever its caller is, and returns their number. */
    public int unregisterQuery(Query query) {
        return unregisterAll(subscribersOf(query, null));
    }

    /** Ends one consumer's subscriptions to this query or an equivalent one, and returns their number. */
    public int unregisterQuery(String consumer, Query query) {
        return unregisterAll(subscribersOf(query, consumer));
    }

    /** How many subscriptions there are. */
    public int size() {
        return subscribers.size();
    }

    /**
     * Publishes a transaction's net effects, on this thread. If the listener throws, the remaining calls are still made
     * and the first exception is then rethrown.
     *
     * @throws IllegalStateException while another transaction is open
     */
    public void dispatch(Transaction transaction, ResultListener listener) {
        dispatcher.dispatch(transaction, listener);
    }

    /** As {@link #dispatch(Transaction, ResultListener)}, with all effects held in memory. */
    public Outcome dispatch(Transaction transaction) {
        OutcomeCollector collector = new OutcomeCollector();
        dispatch(transaction, collector);
        return collector.outcome(transaction.position());
    }

    /**
     * Opens a transaction that is fed one row change at a time, so that it need not fit in memory.
     *
     * @throws IllegalStateException while another transaction is open
     */
    public OpenTransaction begin() {
        return dispatcher.begin();
    }

    /** What {@link #dispatch} would publish, for catching up on old transactions. Changes nothing; sequences are 0. */
    public Outcome matchRows(Transaction transaction) {
        return dispatcher.preview(transaction);
    }

    /** As {@link #matchRows}, for one consumer, at a cost that follows the number of its own subscriptions. */
    public Outcome matchesConsumer(String consumer, Transaction transaction) {
        return dispatcher.preview(transaction, subscribers.ofConsumer(consumer));
    }

    /**
     * The next read that the engine waits for, in the order asked; null if there is none. Any call that registers, resets,
     * dispatches, refreshes or ends a read or a transaction can make it want another.
     */
    public @Nullable Read nextRead() {
        turn.requireNotPublishing("start a read");
        return reads.next(null);
    }

    /**
     * As {@link #nextRead()}, for a read that begins after this instant. It then leaves out the windows that have expired by
     * then, and its snapshot has those that have closed, however far behind the transactions are.
     */
    public @Nullable Read nextRead(Instant now) {
        turn.requireNotPublishing("start a read");
        return reads.next(Objects.requireNonNull(now, "now"));
    }

    /**
     * Starts the subscriptions that have joined an aggregate or rows which the engine keeps already. They need no read, and
     * otherwise start with the next transaction.
     */
    public void publishSnapshots(ResultListener listener) {
        reads.publish(reads.position(), listener, publisher -> {
            reads.folds().startJoiners(publisher);
            reads.retention().catchUp(publisher);
        });
    }

    /**
     * Says that all that was committed before this instant has been dispatched. Windows close and expire by it. An earlier
     * instant than the last changes nothing.
     */
    public void advanceTime(Instant now, ResultListener listener) {
        reads.publish(reads.position(), listener, publisher -> reads.folds().advance(now, publisher));
    }

    /** The first instant after this one at which a window may close or expire; null if no subscription has such windows. */
    public @Nullable Instant nextDeadline(Instant after) {
        return reads.folds().nextDeadline(after);
    }

    /** How many row changes have come too late for a window: once for each result and window. Any thread may ask. */
    public long lateChanges() {
        return reads.folds().lateChanges();
    }

    /** Whether a subscription cannot start until a read is installed. One that joins a result which is kept does not wait. */
    public boolean awaitsRead(String id) {
        return subscribers.find(id) instanceof ReadingSubscriber subscriber && subscriber.awaitsRead();
    }

    /**
     * Whether a subscription of tier RETAIN waits for the transactions to catch up with a read or a fence. If the database
     * is quiet, have it commit something, or dispatch an empty transaction at the end of its log.
     */
    public boolean awaitsCommit() {
        return reads.retention().awaitsCommit();
    }

    /** Asks for a read of each REREAD query whose answer can change without a write. Call it on a timer. */
    public void refresh() {
        reads.rereads().refreshTimed();
    }

    /** Runs the action, in a call of the engine, once every read that is wanted now has been installed or has failed. */
    void afterWantedReads(Runnable action) {
        reads.queue().afterOwed(action);
    }

    /** Publishes nothing more for a subscription {@linkplain Request#withReads with reads}, until it is reset. */
    public void suspend(String id) {
        if (subscribers.find(id) != null) {
            reading(id).suspend();
        }
    }

    /**
     * Starts a subscription {@linkplain Request#withReads with reads} afresh. It gets a RESET whose cause is GAP, and then
     * the current rows if it asked for a snapshot. Its sequence goes on.
     */
    public void reset(String id, ResultListener listener) {
        if (subscribers.find(id) != null) {
            ReadingSubscriber subscriber = reading(id);
            reads.publish(reads.position(), listener, publisher -> {
                subscriber.restart(publisher);
                if (subscriber.options.retained() != null) {
                    reads.retention().catchUp(publisher);
                }
            });
        }
    }

    /**
     * Says that the source has lost changes. Every subscription {@linkplain Request#withReads with reads} that is not
     * suspended is {@linkplain #reset reset}, and all that the engine keeps is read again.
     */
    public void resetAll(ResultListener listener) {
        turn.requireIdle("reset all subscriptions");
        reads.publish(reads.position(), listener, publisher -> {
            reads.folds().readAllAgain();
            reads.retention().forgetAll();
            for (Subscriber subscriber : subscribers.all()) {
                if (subscriber instanceof ReadingSubscriber reading) {
                    reading.lostTrack();
                    if (reading.isListening()) {
                        reading.restart(publisher);
                    }
                }
            }
        });
    }

    /** Whether {@link #checkpoint} has anything to write. */
    public boolean needsCheckpoint() {
        return reads.checkpoints().hasChanges();
    }

    /**
     * Writes what has changed in the {@linkplain Request#durable durable} subscriptions since the last call. Store it in
     * one transaction with the batches that they have had since, and the position of the last commit. An open transaction
     * has no part in it. Unregistering a subscription removes its entries.
     */
    public void checkpoint(StateSink sink) {
        turn.requireNotPublishing("write a checkpoint");
        reads.checkpoints().write(sink);
    }

    /**
     * Registers the members of one state, to go on from their checkpoint without a read. Call it before other subscriptions
     * are registered, then dispatch the transactions that follow the checkpoint's position. Sequences count from 1 again.
     *
     * <p>The rows that tier RETAIN holds are in states of the engine's own. Restore each of those with no members.
     *
     * <p>A member whose tables have changed in a way that matters is {@linkplain #reset reset}. One without an entry starts
     * as if it were registered. If the call throws, none is registered and the state's entries are kept.
     *
     * @param entries of the state, in the order of their keys as unsigned bytes. They may not all be taken
     * @throws RowcastException if a query is refused, or with {@code DAMAGED_STATE}
     */
    public List<Registration> restore(
            List<Request> members, Iterator<Map.Entry<byte[], byte[]>> entries, ResultListener listener) {
        turn.requireIdle("restore");
        List<ReadingSubscriber> admitted = new ArrayList<>();
        try {
            for (Request request : members) {
                Durability durability = request.reads().durability();
                int before = size();
                if (durability == null
                        || !durability
                                .state()
                                .equals(Objects.requireNonNull(
                                                members.get(0).reads().durability())
                                        .state())) {
                    throw new IllegalArgumentException("The requests must all be durable, under one state");
                }
                Subscriber member = admit(request, null);
                if (size() == before) {
                    throw ErrorCode.DUPLICATE_ID.exception(member + " is registered already");
                }
                admitted.add((ReadingSubscriber) member);
            }
            if (admitted.isEmpty()) {
                SavedRows.restore(reads, new StateEntries(entries));
            } else {
                Restoration restoration = new Restoration(reads.checkpoints(), admitted, new StateEntries(entries));
                reads.publish(reads.position(), listener, restoration::run);
            }
        } catch (RuntimeException e) {
            reads.checkpoints().keepingEntries(() -> unregisterAll(List.copyOf(admitted)));
            throw e;
        }
        return List.copyOf(admitted);
    }

    /**
     * Copies how far subscriptions have come, for an engine that is to take this one's place, as after a schema change.
     *
     * @param requests as they were registered: with reads and an id, and not durable
     * @param position up to which it has been given all transactions
     */
    Estate handOver(List<Request> requests, String position) {
        turn.requireIdle("hand subscriptions over");
        Map<ReadingSubscriber, Request> leaving = new LinkedHashMap<>();
        requests.forEach(request -> leaving.put(reading(Objects.requireNonNull(request.id(), "id")), request));
        return new Estate(reads, planner, leaving, position);
    }

    /** Call after any {@link #restore}, then dispatch what follows the position, which must not be past the handover's. */
    Succession inherit(Estate handover, String position) {
        turn.requireIdle("inherit");
        return new Succession(handover, position, reads, planner, this);
    }

    /** A queue for one subscription's results, which is full at about this many bytes, snapshots apart. */
    Backlog openBacklog(long maxBytes) {
        return new SpillingBacklog(reads.space(), maxBytes);
    }

    List<Registration> registerAll(List<Request> requests, @Nullable Session session) {
        List<Registration> all = new ArrayList<>(requests.size());
        List<Subscriber> created = new ArrayList<>();
        try {
            for (Request request : requests) {
                int before = size();
                Subscriber subscriber = add(request, session);
                all.add(subscriber);
                if (size() > before) {
                    created.add(subscriber);
                }
            }
        } catch (RuntimeException e) {
            unregisterAll(created);
            if (requests.size() > 1 && e instanceof RowcastException refusal) {
                throw ErrorCode.about("request " + (all.size() + 1), refusal);
            }
            throw e;
        }
        return all;
    }

    int unregisterAll(List<Subscriber> ending) {
        ending.forEach(subscribers::remove);
        if (!turn.isBusy()) {
            results.freeRetired();
        }
        return ending.size();
    }

    private Subscriber add(Request request, @Nullable Session session) {
        int before = size();
        Subscriber subscriber = admit(request, session);
        if (size() > before && subscriber instanceof ReadingSubscriber reading) {
            reads.start(reading);
            reads.retention().prepare();
        }
        return subscriber;
    }

    Subscriber admit(Request asked, @Nullable Session session) {
        turn.requireNotPublishing("register");
        Planner.Choice choice = planner.choose(asked);
        Request request = choice.request();
        SharedResult wanted = choice.result();
        Durability durability = request.reads().durability();
        long fingerprint = durability == null ? 0 : reads.fingerprints().of(choice);
        if (durability != null && (asked.id() == null || subscribers.find(asked.id()) == null)) {
            reads.checkpoints()
                    .requireRoomFor(durability, wanted, request.reads().identity());
        }
        if (!request.reads().reads()) {
            turn.requireIdle("register");
        }
        int before = size();
        Subscriber subscriber = subscribers.add(request, wanted, session, reads);
        if (size() > before && subscriber instanceof ReadingSubscriber reading) {
            reads.admit(reading, choice.rereadReason());
            if (durability != null) {
                reads.checkpoints().add(reading, fingerprint);
            }
        }
        return subscriber;
    }

    /** The subscriptions to a query, of one consumer or of all. */
    private List<Subscriber> subscribersOf(Query query, @Nullable String consumer) {
        Predicate<Subscriber> isAsked = subscriber -> consumer == null || subscriber.consumer.equals(consumer);
        List<Subscriber> inspected = subscribers.inspectedAs(query);
        List<Compiled> variants;
        try {
            variants = planner.variants(query, reads.folds().lifetimes());
        } catch (RowcastException refusal) {
            if (inspected.isEmpty()) {
                throw refusal;
            }
            variants = List.of();
        }
        Stream<Subscriber> ofCallers =
                variants.stream().flatMap(compiled -> subscribers.writtenAs(planner.keyOf(compiled)).stream());
        Stream<Subscriber> own = variants.stream().flatMap(compiled -> {
            if (compiled instanceof CompiledQuery single) {
                SharedResult result = planner.resultOf(single);
                return (consumer == null ? subscribers.ofResult(result) : subscribers.shared(consumer, result))
                        .stream();
            }
            return subscribers.retainedAs((RetainedQuery) compiled).stream();
        });
        return Stream.of(inspected.stream(), ofCallers, own)
                .flatMap(some -> some)
                .filter(isAsked)
                .distinct()
                .toList();
    }

    /** Says where the transactions before this engine's ended. Call it first. */
    void startAt(String position) {
        reads.committed(position, Fence.NO_ID, false);
        reads.retention().skip(position);
    }

    ReadingSubscriber reading(String id) {
        if (subscribers.find(id) instanceof ReadingSubscriber subscriber) {
            return subscriber;
        }
        throw new IllegalArgumentException("'" + id + "' is not the id of a subscription with reads");
    }
}
