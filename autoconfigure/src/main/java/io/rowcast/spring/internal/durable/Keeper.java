package io.rowcast.spring.internal.durable;

import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.ResultListener;
import io.rowcast.engine.StoredFormat;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.spring.internal.delivery.Delivery;
import io.rowcast.spring.internal.delivery.DurableSide;
import io.rowcast.spring.internal.delivery.SyncWait;
import io.rowcast.spring.internal.ledger.Couriers;
import io.rowcast.spring.internal.post.News;
import io.rowcast.spring.internal.post.Post;
import io.rowcast.spring.internal.read.DatabaseAccess;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.store.Head;
import io.rowcast.spring.internal.store.Segment;
import io.rowcast.spring.internal.store.Store;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A claimed store at work beside an engine, from one start to one stop. Thread-safe. */
public final class Keeper implements DurableSide {

    private final Store store;
    private final Post post;
    private final Delivery delivery;
    private final long journalBytes;
    private final SourceState source;
    private final Definitions definitions;
    private final Cuts cuts;
    private final Claims claims = new Claims();
    private final Roster roster;
    private final Results results;
    private final Couriers couriers;
    private final Committer committer;
    private final AtomicBoolean stopped = new AtomicBoolean();
    private final Object room = new Object();
    private volatile boolean full;

    /** For the engine's turn, in which it must also be attached. It writes nothing until it is started. */
    public Keeper(
            Claimed claimed,
            Delivery delivery,
            Capture capture,
            StoredFormat format,
            DurableSettings settings,
            DatabaseAccess database,
            Post post) {
        this.post = post;
        Threads threads = database.threads();
        this.store = claimed.store();
        this.delivery = delivery;
        this.journalBytes = settings.delivery().backlogBytes();
        this.source = claimed.source();
        this.definitions = new Definitions(format);
        this.cuts = new Cuts(
                () -> new Journal(format, settings.spillDirectory()), source, capture::notes, delivery.position());
        this.roster = new Roster(
                definitions, source, cuts, claims, delivery, capture::tableIdentity, settings.quotaBytes(), post);
        this.results = new Results(roster, cuts, delivery.failures());
        this.couriers = new Couriers(
                store.ledger().as(post),
                post,
                format,
                settings.delivery(),
                settings.quotaBytes(),
                threads,
                delivery.failures(),
                this::freed,
                claims.clearances(database.rules()));
        this.committer = new Committer(store, claimed.head(), cuts, this::publish, delivery, capture, threads);
    }

    public void start() {
        committer.start();
    }

    public Store store() {
        return store;
    }

    public SourceState source() {
        return source;
    }

    public Definitions definitions() {
        return definitions;
    }

    public Roster roster() {
        return roster;
    }

    public Claims claims() {
        return claims;
    }

    public Couriers couriers() {
        return couriers;
    }

    /** As the last commit left it. */
    public Head head() {
        return committer.head();
    }

    /** Whether the start has been stored, with any gap that it found. */
    public boolean hasCommitted() {
        return committer.hasCommitted();
    }

    /** Whether commits fail, and are being tried again. */
    public boolean isStoreDown() {
        return committer.outage() != null;
    }

    /** Returns once all that has happened by now is in the store, and otherwise refuses with {@code UNAVAILABLE}. */
    public void awaitStored(Deadline deadline) {
        requireStored(Waits.until(
                deadline,
                stored(),
                () -> Waits.unavailable(behind() + " within rowcast.reads.start-timeout" + cause())));
    }

    /** The same, but it goes on waiting past the deadline while the store is at work. */
    public void awaitStoredHoweverLarge(Deadline deadline) {
        CompletableFuture<Boolean> stored = stored();
        try {
            while (!(deadline.hasPassed() && isStoreDown())) {
                try {
                    requireStored(stored.get(1, TimeUnit.SECONDS));
                    return;
                } catch (TimeoutException stillAtWork) {
                    // Each of its statements has a timeout of its own.
                }
            }
        } catch (InterruptedException e) {
            throw Waits.interrupted(e);
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
        throw Waits.unavailable(behind() + cause());
    }

    @Override
    public ResultListener results() {
        return results;
    }

    @Override
    public boolean has(String id) {
        return roster.find(id) != null;
    }

    @Override
    public void committed(String position, Runnable release) {
        cuts.committed(position, release);
    }

    @Override
    public void spoil(String reason) {
        committer.breakDown(reason + ". The next start goes on from what is stored");
    }

    @Override
    public void turnEnded(SubscriptionEngine engine) {
        boolean due = cuts.isDue(engine);
        if (due) {
            committer.wake();
        }
        boolean wasFull = full;
        full = due && cuts.journal().size() >= journalBytes;
        if (wasFull && !full) {
            synchronized (room) {
                room.notifyAll();
            }
        }
    }

    @Override
    public void captureEnded(String reason, String position) {
        for (Member member : claims.claimed()) {
            SubscriptionFailure failure = new SubscriptionFailure(member.id, "CAPTURE_STOPPED", reason, position);
            member.inexact = failure;
            delivery.failures().publishLater(failure);
            member.signal();
        }
    }

    @Override
    public @Nullable String whyBroken() {
        return committer.whyBroken();
    }

    @Override
    public boolean isFull() {
        return full;
    }

    @Override
    public void awaitRoom(Duration timeout) throws InterruptedException {
        Deadline.after(timeout).await(room, () -> !full);
    }

    @Override
    public void awaitDelivered(SyncWait wait) throws InterruptedException {
        Map<Member, Long> owed = delivery.turns()
                .call(engine -> claims.claimed().stream()
                        .collect(Collectors.toMap(member -> member, member -> member.sequence)));
        requireStored(wait.until(stored(), () -> behind() + cause()));
        for (Map.Entry<Member, Long> one : owed.entrySet()) {
            one.getKey().awaitDelivered(one.getValue(), wait);
        }
    }

    @Override
    public boolean ownsCurrentThread() {
        return couriers.ownsCurrentThread();
    }

    @Override
    public void stop(Deadline deadline) {
        if (stopped.compareAndSet(false, true)) {
            committer.finish(deadline);
            couriers.stop(deadline);
        }
    }

    private CompletableFuture<Boolean> stored() {
        return delivery.turns().call(engine -> cuts.stored());
    }

    private void requireStored(boolean stored) {
        if (!stored) {
            throw Waits.unavailable(
                    Objects.requireNonNullElse(whyBroken(), "Rowcast is stopping, or starting again from its store"));
        }
    }

    private static String behind() {
        return "the store has not taken a commit";
    }

    private String cause() {
        String outage = committer.outage();
        return outage == null ? "" : ": " + outage;
    }

    private void publish(Segment segment) {
        couriers.committed(segment);
        if (claims.isWatched(segment.subscription())) {
            post.tell(News.COMMITTED, segment.subscription(), segment.lastSequence());
        }
    }

    /** Counts bytes of a claimed backlog that have left the store. */
    public void freed(long subscription, long bytes) {
        Member member = claims.find(subscription);
        if (member != null) {
            member.addBytes(-bytes);
            if (roster.hasDrained(member)) {
                delivery.later(() -> delivery.turns().run(engine -> {
                    if (roster.hasDrained(member)) {
                        roster.resume(engine, member);
                    }
                }));
            }
        }
    }

    /** A store as its claim found it. */
    public record Claimed(Store store, Head head, SourceState source) {

        public static Claimed of(Store store) {
            return new Claimed(store, store.claim(), SourceState.load(store));
        }
    }
}
