package io.rowcast.spring.internal.post;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.Role;
import io.rowcast.spring.internal.store.Claimant;
import io.rowcast.spring.internal.store.Mailbox;
import io.rowcast.spring.internal.store.Mailbox.Message;
import io.rowcast.spring.internal.store.Mailbox.Presence;
import io.rowcast.spring.internal.store.database.StoreException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * One instance's link to the others, from one start to one stop. In each round it beats, sends what waits and takes what has
 * come. Between two instances nothing is reordered or repeated, and nothing is lost unless one is taken for dead. While it is
 * alone, it makes no rounds and has neither a thread nor a connection. Thread-safe.
 */
public final class Post implements Claimant {

    private static final Log LOG = LogFactory.getLog(Post.class);

    /** The code of a request whose addressee has stopped, died or given up the duty. It may have been carried out. */
    private static final String GONE = "INSTANCE_GONE";

    private static final long SHORTEST_PAUSE_MILLIS = 10;
    private static final long LONGEST_PAUSE_MILLIS = 100;
    private static final long LONGEST_LEAVE_MILLIS = 10_000;
    private static final long LONGEST_MARGIN_MILLIS = 500;
    private static final int MOST_DEAD = 1000;

    private final long id = new SecureRandom().nextLong() | 1;
    private final Supplier<@Nullable Mailbox> opener;
    private final Threads threads;
    private final Outbox outbox = new Outbox(id);
    private final Semaphore wanted = new Semaphore(0);
    private final Calls calls;
    private final Map<Address, Handler> duties = new ConcurrentHashMap<>();
    private final List<News.Listener> listeners = new CopyOnWriteArrayList<>();
    private final AtomicLong term = new AtomicLong();
    private final Pauses pauses = new Pauses();
    private final AtomicLong rounds = new AtomicLong();
    private final AtomicBoolean polling = new AtomicBoolean();
    private final Set<Long> dead = ConcurrentHashMap.newKeySet();
    private volatile Role role = Role.SOLE;
    private volatile long formerId;
    private volatile Company company = Company.NONE;
    private volatile @Nullable Mailbox mailbox;
    private volatile @Nullable Deadline inTouch;
    private volatile boolean unshared;
    private volatile boolean leaving;
    private volatile boolean closed;

    // Guarded by round.
    private final Object round = new Object();
    private final Map<Long, Long> lastSerials = new HashMap<>();
    private @Nullable Attendance attendance;
    private List<Message> unsent = List.of();
    private long lastWholeRound;

    /** @param opener gives null for a store that no other process can have open */
    public Post(Supplier<@Nullable Mailbox> opener, Threads threads) {
        this.opener = opener;
        this.threads = threads;
        this.calls = new Calls(outbox, wanted::release, threads);
    }

    /** For a handler that is stopping. */
    public static RowcastException gone() {
        return new RowcastException(GONE, "another instance has stopped, or has other duties by now", null);
    }

    public static boolean isGone(RowcastException refusal) {
        return refusal.code().equals(GONE);
    }

    public static RowcastException late() {
        return Waits.unavailable("another instance has not answered in time");
    }

    /** How much sooner than its sender the addressee of a request gives up, so that its reason arrives in time. */
    public static long marginMillis(long timeoutMillis) {
        return Math.min(timeoutMillis / 10, LONGEST_MARGIN_MILLIS);
    }

    /** Call before anything else. */
    public void act(Role newRole) {
        role = newRole;
    }

    /** Its row will take the place of that of this instance's last start. */
    public void succeed(long former) {
        formerId = former;
    }

    /** The id of this instance's latest row. */
    public long lastId() {
        return rounds.get() == 0 ? formerId : id;
    }

    /** Answers the requests for this duty, until it is withdrawn. The others see it after the next round. */
    public Address serve(int duty, Handler handler) {
        long highest =
                company.addresses().stream().mapToLong(Address::rank).max().orElse(0);
        Address address = new Address(id, duty, Math.max(highest + 1, System.currentTimeMillis()));
        duties.put(address, handler);
        wanted.release();
        return address;
    }

    public void withdraw(Address address) {
        duties.remove(address);
        wanted.release();
    }

    public void listen(News.Listener listener) {
        listeners.add(listener);
    }

    public void ignore(News.Listener listener) {
        listeners.remove(listener);
    }

    /** As of the last round. */
    public Company company() {
        return company;
    }

    /** Whether another instance is known, or may be about to show itself. */
    @Override
    public boolean hasCompany() {
        return !unshared && (role.hasCompany() || !role.ownsShards() || !company.isEmpty());
    }

    /** Waits for nothing. */
    public void tell(News news, long key, long value) {
        if (!company.instances().isEmpty()) {
            outbox.add(news, key, value);
            wanted.release();
        }
    }

    /** The answer fails with a {@link RowcastException}, and by the deadline unless the store is down. */
    public CompletableFuture<Letter> call(Address to, Letter request, Deadline deadline) {
        CompletableFuture<Letter> answer = calls.make(to, request, deadline);
        if (closed) {
            calls.stop();
        }
        return answer;
    }

    /** Starts its thread if there is company. Call it at intervals. Waits for nothing. */
    public void pollIfNeeded() {
        pauseCount();
        if (!closed && hasCompany() && polling.compareAndSet(false, true)) {
            threads.named("post").newThread(this::poll).start();
        }
    }

    /**
     * Returns after a round that began after this call: the others can see this instance and what it has told, and it has heard
     * what they had sent. Callers that arrive together share it.
     *
     * @throws StoreException if the store cannot be reached
     */
    public void exchange() {
        long before = rounds.get();
        synchronized (round) {
            if (lastWholeRound <= before) {
                makeRound();
            }
        }
        pollIfNeeded();
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public boolean isAlive(long other) {
        if (!company.instances().contains(other) && !dead.contains(other)) {
            exchange();
            if (dead.size() >= MOST_DEAD) {
                dead.clear();
            }
            dead.add(other);
        }
        // One that comes back is among the company, which counts first.
        return company.instances().contains(other);
    }

    @Override
    public long term() {
        Deadline until = inTouch;
        boolean cutOff = until != null && until.hasPassed() && hasCompany();
        // One that was alone when it froze has had no round to miss.
        return pauseCount() + (cutOff ? term.incrementAndGet() : term.get());
    }

    @Override
    public boolean isLeaving() {
        return leaving;
    }

    @Override
    public void released(long subscription) {
        tell(News.RELEASED, subscription, 0);
    }

    /** It keeps its claims until it is closed, which gives them all up. */
    public void beginToLeave() {
        leaving = true;
    }

    /** If it is {@code returning}, the others wait for its next start and decide nothing without it. */
    public void close(boolean returning) {
        if (closed) {
            return;
        }
        closed = true;
        calls.stop();
        Mailbox open = mailbox;
        if (open == null) {
            return;
        }
        // A store that hangs must not hold up the stop. The others then wait for the time-out.
        Thread last = threads.named("post").newThread(() -> leave(open, returning));
        last.start();
        Deadline.after(Duration.ofMillis(Math.min(role.timeout().toMillis() / 5, LONGEST_LEAVE_MILLIS)))
                .join(last);
        open.close();
    }

    private long pauseCount() {
        return pauses.look(role.timeout().dividedBy(2));
    }

    private void leave(Mailbox open, boolean returning) {
        try {
            synchronized (round) {
                if (attendance != null && returning && !company.isEmpty()) {
                    attendance.beat(Address.toDuties(List.of(new Address(id, Address.RESTARTING, 0))), true);
                } else {
                    open.leave(id);
                }
            }
        } catch (StoreException e) {
            LOG.debug("This instance's row could not be removed", e);
        }
    }

    private void poll() {
        long pause = SHORTEST_PAUSE_MILLIS;
        boolean failing = false;
        try {
            while (!closed && hasCompany()) {
                boolean busy = false;
                try {
                    synchronized (round) {
                        busy = makeRound();
                    }
                    failing = false;
                } catch (RuntimeException e) {
                    if (!failing && !closed) {
                        LOG.warn("This instance cannot reach the others, and keeps trying: " + e.getMessage());
                    }
                    failing = true;
                    calls.keepOnly(any -> true);
                }
                pause = busy ? SHORTEST_PAUSE_MILLIS : Math.min(pause + pause / 4, LONGEST_PAUSE_MILLIS);
                // What arrives meanwhile shares the next round.
                Thread.sleep(failing ? 5 * LONGEST_PAUSE_MILLIS : SHORTEST_PAUSE_MILLIS);
                if (wanted.tryAcquire(pause - SHORTEST_PAUSE_MILLIS, TimeUnit.MILLISECONDS)) {
                    wanted.drainPermits();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            polling.set(false);
        }
    }

    /** Says whether anything was sent or has come. */
    private boolean makeRound() {
        long number = rounds.incrementAndGet();
        Mailbox open = open();
        if (open == null) {
            return false;
        }
        Attendance present = attendance == null ? enter(open) : attendance;
        Deadline until = inTouch;
        if (until != null && until.hasPassed()) {
            present.startWatchAnew();
            term.incrementAndGet();
        }
        Deadline fresh = Deadline.after(role.timeout().dividedBy(2));
        present.beat(Address.toDuties(duties.keySet()), !company.isEmpty());
        boolean busy = send(open);
        busy |= receive(open, present);
        lastWholeRound = number;
        inTouch = hasCompany() ? fresh : null;
        if (!hasCompany()) {
            open.rest();
        }
        return busy;
    }

    private @Nullable Mailbox open() {
        if (mailbox == null && !unshared && !closed) {
            mailbox = opener.get();
            unshared = mailbox == null;
        }
        Mailbox open = mailbox;
        if (closed) {
            if (open != null && attendance == null) {
                open.close();
            }
            throw new StoreException(StoreException.Kind.UNAVAILABLE, "Rowcast has stopped", null);
        }
        return open;
    }

    /** The holder of the lease knows that its predecessor has lost it, and whether anybody else runs. */
    private Attendance enter(Mailbox open) {
        List<Presence> others = open.look(id).present();
        boolean holder = duties.keySet().stream().anyMatch(own -> own.duty() == Address.ALL_SHARDS);
        boolean alone = holder && !role.hasCompany();
        List<Long> replaced = others.stream()
                .filter(other -> alone
                        || other.instance() == formerId
                        || (holder && Address.allOf(other).stream().anyMatch(Address::ownsShards)))
                .map(Presence::instance)
                .toList();
        Attendance entered = new Attendance(open, id, role.timeout());
        entered.enter(Address.toDuties(duties.keySet()), replaced);
        attendance = entered;
        return entered;
    }

    private boolean send(Mailbox open) {
        boolean busy = !unsent.isEmpty();
        if (busy) {
            open.remove(unsent);
            open.send(unsent);
        }
        unsent = outbox.take(company.instances());
        if (!unsent.isEmpty()) {
            busy = true;
            open.send(unsent);
        }
        unsent = List.of();
        return busy;
    }

    private boolean receive(Mailbox open, Attendance present) {
        List<Message> all = new ArrayList<>();
        List<Runnable> afterNews = new ArrayList<>();
        try {
            Mailbox.Mail mail;
            do {
                mail = open.look(id);
                note(mail.present(), present);
                mail.messages().forEach(message -> read(message, afterNews));
                all.addAll(mail.messages());
                if (!mail.messages().isEmpty()) {
                    open.remove(mail.messages());
                }
            } while (mail.more());
        } finally {
            // A request may rest on what a third instance has told.
            afterNews.forEach(Runnable::run);
        }
        lastSerials.keySet().retainAll(company.instances());
        calls.keepOnly(company.addresses()::contains);
        return !all.isEmpty();
    }

    private void note(List<Presence> rows, Attendance present) {
        List<Presence> others =
                rows.stream().filter(row -> row.instance() != id).toList();
        if (others.size() == rows.size()) {
            LOG.warn("The other instances have taken this one for dead, and may have taken over its claims");
            term.incrementAndGet();
            present.enter(Address.toDuties(duties.keySet()), List.of());
            calls.keepOnly(any -> false);
            // What waited for it is gone, and those who have not seen it missing would wait for their answers in vain.
            others.forEach(other -> outbox.add(other.instance(), new Letter().put(Outbox.RETURNED)));
            wanted.release();
            listeners.forEach(News.Listener::missed);
        }
        Company before = company;
        Company now = Company.of(others);
        if (!now.equals(before)) {
            company = now;
            dead.removeAll(now.instances());
            listeners.forEach(listener -> listener.changed(before, now));
        }
        present.watch(others);
    }

    private void read(Message message, List<Runnable> afterNews) {
        long sender = message.sender();
        if (message.serial() <= lastSerials.getOrDefault(sender, 0L)) {
            return;
        }
        lastSerials.put(sender, message.serial());
        for (Letter parts = new Letter(message.payload()); parts.hasMore(); ) {
            Letter part = new Letter(parts.bytes());
            String kind = part.text();
            switch (kind) {
                case Outbox.REQUEST -> afterNews.add(() -> calls.serve(sender, part, this::handlerOf));
                case Outbox.ANSWER -> calls.answered(part);
                case Outbox.REFUSAL -> calls.refused(part);
                case Outbox.RETURNED -> calls.keepOnly(to -> to.instance() != sender);
                case Outbox.MISSED -> listeners.forEach(News.Listener::missed);
                default ->
                    Stream.of(News.values())
                            .filter(news -> news.name().equals(kind))
                            .forEach(news -> spread(news, part));
            }
        }
    }

    private void spread(News news, Letter bulletin) {
        while (bulletin.hasMore()) {
            long key = bulletin.number();
            long value = bulletin.number();
            listeners.forEach(listener -> listener.heard(news, key, value));
        }
    }

    private @Nullable Handler handlerOf(int duty) {
        return duties.entrySet().stream()
                .filter(own -> own.getKey().duty() == duty)
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
    }

    /** Answers on a thread of the post's, and may wait until the deadline. A {@link RowcastException} reaches the sender. */
    @FunctionalInterface
    public interface Handler {
        Letter answer(long sender, Letter request, Deadline deadline);
    }
}
