package io.rowcast.spring.internal.http;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/**
 * Holds the subscriptions, and keeps their number and size within the limits. A place is reserved before the query is looked at, so
 * requests that arrive together cannot pass a limit. Thread-safe; it never calls a subscription under its lock.
 */
final class Admissions {

    /** The first write to a closed connection succeeds, and the next one, a round trip later, fails. */
    private static final int PROBES = 3;

    private static final long PROBE_MILLIS = 100;

    /** So much of each request is not counted, so that large ones cannot keep ordinary ones out. */
    private static final int FREE_BYTES = 1024;

    private final int maxTotal;
    private final int maxPerCaller;
    private final long maxBytes;
    private final Map<String, HttpSubscription> byId = new HashMap<>();
    private final Map<String, Account> accounts = new HashMap<>();
    private int places;
    private long bytes;

    Admissions(int maxTotal, int maxPerCaller, long maxBytes) {
        this.maxTotal = maxTotal;
        this.maxPerCaller = maxPerCaller;
        this.maxBytes = maxBytes;
    }

    /**
     * Takes a place, to be filled by {@link #add} or given back by {@link #cancel}. At a limit, the subscriptions that page
     * reloads left behind make room.
     *
     * @param stored how many durable subscriptions the caller has
     */
    void reserve(Requester caller, Origin origin, int stored) {
        int probes = 0;
        while (true) {
            List<HttpSubscription> rivals;
            boolean ownLimit;
            boolean tooLarge;
            synchronized (this) {
                Account account = accounts.get(caller.account());
                ownLimit = (account == null ? 0 : account.places) + (long) stored >= maxPerCaller;
                tooLarge = !ownLimit && bytes + countedBytes(origin) > maxBytes;
                if (!ownLimit && !tooLarge && places < maxTotal) {
                    accounts.computeIfAbsent(caller.account(), name -> new Account()).places++;
                    places++;
                    bytes += countedBytes(origin);
                    return;
                }
                rivals = implicit(!ownLimit ? byId.values() : account == null ? List.of() : account.members);
            }
            Optional<HttpSubscription> abandoned = longestIdle(tooLarge ? large(rivals) : rivals);
            if (abandoned.isPresent()) {
                abandoned.get().closeIfIdle(0);
            } else if (!ownLimit || rivals.isEmpty() || probes++ == PROBES || !probe(rivals)) {
                throw tooLarge ? noRoomForLargeRequest() : refusal(ownLimit);
            }
        }
    }

    /** Takes a place for a durable subscription's stream. Its caller's limit has counted the subscription already. */
    void reserveStream() {
        while (true) {
            List<HttpSubscription> rivals;
            synchronized (this) {
                if (places < maxTotal) {
                    places++;
                    return;
                }
                rivals = implicit(byId.values());
            }
            longestIdle(rivals).orElseThrow(() -> refusal(false)).closeIfIdle(0);
        }
    }

    synchronized void releaseStream() {
        places--;
    }

    synchronized void cancel(Requester caller, Origin origin) {
        places--;
        bytes -= countedBytes(origin);
        if (--accountOf(caller).places == 0) {
            accounts.remove(caller.account());
        }
    }

    synchronized void add(HttpSubscription subscription) {
        byId.put(subscription.id(), subscription);
        accountOf(subscription.owner()).members.add(subscription);
    }

    synchronized void remove(HttpSubscription subscription) {
        byId.remove(subscription.id());
        accountOf(subscription.owner()).members.remove(subscription);
        cancel(subscription.owner(), subscription.origin());
    }

    /** Null if there is none, or it is another caller's. */
    synchronized @Nullable HttpSubscription find(Requester caller, String id) {
        HttpSubscription subscription = byId.get(id);
        return subscription != null && subscription.owner().isSameAs(caller) ? subscription : null;
    }

    synchronized List<HttpSubscription> all() {
        return List.copyOf(byId.values());
    }

    private Account accountOf(Requester caller) {
        return Objects.requireNonNull(accounts.get(caller.account()));
    }

    private static List<HttpSubscription> implicit(Collection<HttpSubscription> subscriptions) {
        return subscriptions.stream()
                .filter(subscription -> subscription.origin().isImplicit())
                .toList();
    }

    private static List<HttpSubscription> large(List<HttpSubscription> subscriptions) {
        return subscriptions.stream()
                .filter(subscription -> countedBytes(subscription.origin()) > 0)
                .toList();
    }

    private static int countedBytes(Origin origin) {
        return Math.max(0, origin.requestBytes() - FREE_BYTES);
    }

    private static Optional<HttpSubscription> longestIdle(List<HttpSubscription> subscriptions) {
        long now = System.nanoTime();
        return subscriptions.stream()
                .filter(subscription -> subscription.reader() == null)
                .max(Comparator.comparingLong(subscription -> now - subscription.idleSince()));
    }

    /** Finds out whether the readers are still there. False if interrupted. */
    private static boolean probe(List<HttpSubscription> subscriptions) {
        long recently = System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(PROBE_MILLIS / 2);
        for (HttpSubscription subscription : subscriptions) {
            EventStream reader = subscription.reader();
            if (reader != null && reader.lastWrite() - recently < 0) {
                reader.heartbeat();
            }
        }
        try {
            Thread.sleep(PROBE_MILLIS);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private Problem refusal(boolean ownLimit) {
        String detail = ownLimit
                ? "you have reached the limit of " + maxPerCaller
                        + " subscriptions per caller (rowcast.http.max-subscriptions-per-caller)"
                : "the server has reached its limit of " + maxTotal + " subscriptions (rowcast.http.max-subscriptions)";
        return new Problem(HttpStatus.TOO_MANY_REQUESTS, "LIMIT_EXCEEDED", detail);
    }

    private Problem noRoomForLargeRequest() {
        return new Problem(
                HttpStatus.TOO_MANY_REQUESTS,
                "LIMIT_EXCEEDED",
                "the large queries and parameters of all subscriptions would pass the server's limit of " + maxBytes
                        + " bytes (a 64th of its heap, or rowcast.http.max-request-size if that is more)");
    }

    private static final class Account {
        private final Set<HttpSubscription> members = new HashSet<>();

        /** Its members, and those that are being opened. */
        private int places;
    }
}
