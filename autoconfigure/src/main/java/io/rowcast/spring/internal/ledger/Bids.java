package io.rowcast.spring.internal.ledger;

import io.rowcast.spring.internal.delivery.Workers;
import io.rowcast.spring.internal.store.Ledger;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Asks the store for claims, many at a time, so that a takeover's statements do not grow with their number. Thread-safe. */
final class Bids {

    private static final Log LOG = LogFactory.getLog(Bids.class);
    private static final int MOST_AT_ONCE = 500;

    /** After a round, so that those that come one after another share the next. */
    private static final Duration GATHERING = Duration.ofMillis(25);

    private final Ledger ledger;
    private final Workers chores;

    /** At most one for each claim. */
    private final NavigableMap<Long, CompletableFuture<Optional<Ledger.Award>>> waiting = new TreeMap<>();

    private boolean busy;

    Bids(Ledger ledger, Workers chores) {
        this.ledger = ledger;
        this.chores = chores;
    }

    /** The answer is empty if its round has failed, which may be the fault of another in it, and may have taken the claim. */
    synchronized CompletableFuture<Optional<Ledger.Award>> make(long subscription) {
        if (!busy) {
            busy = true;
            chores.run(this::round);
        }
        return waiting.computeIfAbsent(subscription, first -> new CompletableFuture<>());
    }

    private void round() {
        Map<Long, CompletableFuture<Optional<Ledger.Award>>> some = next();
        if (some.isEmpty()) {
            return;
        }
        Map<Long, Ledger.Award> awards = new HashMap<>();
        try {
            awards.putAll(ledger.take(List.copyOf(some.keySet())));
        } catch (RuntimeException e) {
            LOG.debug("Claims could not be taken together, so each is asked for alone", e);
        } finally {
            some.forEach((subscription, answer) -> answer.complete(Optional.ofNullable(awards.get(subscription))));
            chores.runAfter(some.size() == MOST_AT_ONCE ? Duration.ZERO : GATHERING, this::round);
        }
    }

    private synchronized Map<Long, CompletableFuture<Optional<Ledger.Award>>> next() {
        Map<Long, CompletableFuture<Optional<Ledger.Award>>> some = new TreeMap<>();
        while (some.size() < MOST_AT_ONCE && !waiting.isEmpty()) {
            some.put(waiting.firstKey(), waiting.pollFirstEntry().getValue());
        }
        busy = !some.isEmpty();
        return some;
    }
}
