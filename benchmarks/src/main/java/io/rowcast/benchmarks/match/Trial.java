package io.rowcast.benchmarks.match;

import io.rowcast.benchmarks.engine.Engine;
import io.rowcast.benchmarks.engine.EngineKind;
import io.rowcast.benchmarks.engine.MatchSink;
import io.rowcast.benchmarks.harness.Gauges;
import io.rowcast.benchmarks.workload.Workload;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** One engine at work on one workload: subscribed, then checked, then stepped through the pool of events. */
final class Trial implements MatchSink, AutoCloseable {

    static final int CHECKED_EVENTS = 500;

    private static final double SECONDS_BEFORE_FORECAST = 3;

    private final EngineKind kind;
    private final Workload workload;
    private final Engine engine;
    private final int transactions;
    private MatchSink sink = (subscription, row) -> {};
    private int next;
    private int sinceChurn;
    private int oldest;

    Trial(EngineKind kind, Workload workload) {
        this.kind = kind;
        this.workload = workload;
        this.engine = kind.create(workload, this);
        this.transactions = workload.events() / workload.rowsPerTransaction();
    }

    @Override
    public void accept(Object subscription, Object row) {
        sink.accept(subscription, row);
    }

    void sendMatchesTo(MatchSink newSink) {
        sink = newSink;
    }

    void subscribe() {
        subscribeWithin(0);
    }

    /** Gives up past that much CPU time, unless it is 0. */
    void subscribeWithin(int limitSeconds) {
        long start = Gauges.cpuNanos();
        for (int added = 1; added <= workload.size(); added++) {
            engine.add(added - 1);
            if (limitSeconds > 0 && added % 100 == 0) {
                requireProgress(added, (Gauges.cpuNanos() - start) / 1e9, limitSeconds);
            }
        }
    }

    void unsubscribe() {
        for (int i = 0; i < workload.size(); i++) {
            engine.remove(i);
        }
    }

    /**
     * Sends the first events, and returns the number of matches.
     *
     * @throws IllegalStateException unless each subscription matched the events that its lambda does, once each
     */
    int check() {
        engine.prepareEvents();
        List<Match> actual = new ArrayList<>();
        sendMatchesTo((subscription, row) ->
                actual.add(new Match(engine.subscriptionNumber(subscription), engine.eventNumber(row))));
        for (int sent = 0; sent < CHECKED_EVENTS; ) {
            sent += step();
        }
        requireSame(kind, actual, expected());
        return actual.size();
    }

    /** Sends the next transaction, and returns its number of events. */
    int step() {
        engine.send(next);
        next = next + 1 == transactions ? 0 : next + 1;
        if (workload.churns() && ++sinceChurn == Workload.EVENTS_BETWEEN_CHURN) {
            int ring = workload.filters().size();
            engine.add((oldest + workload.size()) % ring);
            engine.remove(oldest);
            oldest = (oldest + 1) % ring;
            sinceChurn = 0;
        }
        return workload.rowsPerTransaction();
    }

    @Override
    public void close() {
        engine.close();
    }

    static void requireSame(EngineKind kind, List<Match> actual, Set<Match> expected) {
        Set<Match> missing = new LinkedHashSet<>(expected);
        for (Match match : actual) {
            if (!missing.remove(match)) {
                throw new IllegalStateException(
                        kind + (expected.contains(match) ? " reports twice " : " wrongly reports ") + match);
            }
        }
        if (!missing.isEmpty()) {
            throw new IllegalStateException(kind + " misses " + missing.size() + " of " + expected.size()
                    + " matches, first " + missing.iterator().next());
        }
    }

    private Set<Match> expected() {
        Set<Match> expected = new LinkedHashSet<>();
        for (int subscription = 0; subscription < workload.filters().size(); subscription++) {
            Predicate<int[]> test = workload.filters().get(subscription).test();
            for (int event = 0; event < CHECKED_EVENTS; event++) {
                if (workload.concerns(test, event) && isRegistered(subscription, event)) {
                    expected.add(new Match(subscription, event));
                }
            }
        }
        return expected;
    }

    private boolean isRegistered(int subscription, int event) {
        int removed = workload.churns() ? event / Workload.EVENTS_BETWEEN_CHURN : 0;
        return subscription >= removed && subscription < removed + workload.size();
    }

    /** Adding only gets slower as the machine grows, so a forecast of twice the limit need not be waited out. */
    private void requireProgress(int added, double seconds, int limit) {
        double forecast = seconds / added * workload.size();
        if (seconds > limit || (seconds > SECONDS_BEFORE_FORECAST && forecast > 2.0 * limit)) {
            throw new SlowSetUpException(
                    String.format(Locale.ROOT, "set-up over %d s (%d added in %.0f s)", limit, added, seconds));
        }
    }

    record Match(int subscription, int event) {}
}
