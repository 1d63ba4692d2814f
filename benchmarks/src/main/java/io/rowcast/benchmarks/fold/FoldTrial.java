package io.rowcast.benchmarks.fold;

import io.rowcast.benchmarks.engine.EngineKind;
import io.rowcast.benchmarks.harness.Gauges;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One engine at work on one workload: subscribed, then checked, then stepped through laps of events. */
final class FoldTrial implements ValueSink, AutoCloseable {

    private static final String ESPER_FOLDS = "io.rowcast.benchmarks.esper.EsperFolds";
    private static final int CHECKED_EVENTS = 300;

    /** Enough for windows to expire. */
    private static final int CHECKED_WINDOW_EVENTS = 150_000;

    private final EngineKind kind;
    private final FoldWorkload workload;
    private final FoldEngine engine;
    private final boolean windowed;
    private final int events;

    private ValueSink sink = (owner, region, count, amount) -> {};
    private int next;
    private long millis = FoldWorkload.START_MILLIS;

    FoldTrial(EngineKind kind, FoldWorkload workload) {
        this.kind = kind;
        this.workload = workload;
        this.windowed = workload.scenario().isWindowed();
        this.events = workload.events();
        this.engine = kind == EngineKind.ROWCAST
                ? new RowcastFolds(workload, this)
                : EngineKind.esper(ESPER_FOLDS, FoldEngine.class, workload, this);
    }

    @Override
    public void accept(Object owner, @Nullable Object region, Object count, @Nullable Object amount) {
        sink.accept(owner, region, count, amount);
    }

    void sendValuesTo(ValueSink newSink) {
        sink = newSink;
    }

    void subscribe() {
        engine.subscribe();
    }

    /**
     * Fills the table, sends the first events, and returns the number of values that they moved.
     *
     * @throws IllegalStateException unless each event left the engine with the values of plain arithmetic
     */
    int check() {
        workload.initialRows().forEach(engine::insert);
        engine.prepareEvents(millis);
        PlainTotals plain = new PlainTotals(workload);
        Map<PlainTotals.Group, PlainTotals.Value> actual = new HashMap<>();
        sendValuesTo((owner, region, count, amount) -> actual.put(
                new PlainTotals.Group(engine.ownerNumber(owner), region),
                new PlainTotals.Value(
                        ((Number) count).longValue(), amount == null ? 0 : ((Number) amount).doubleValue())));
        int values = 0;
        for (int sent = 0; sent < (windowed ? CHECKED_WINDOW_EVENTS : CHECKED_EVENTS); sent++) {
            Map<PlainTotals.Group, PlainTotals.Value> expected = plain.apply(next, millis);
            step();
            requireSame(kind, actual, expected);
            values += actual.size();
            actual.clear();
        }
        return values;
    }

    /** Sends the next event. Returns the CPU nanoseconds of building events with later times, if a lap has ended. */
    long step() {
        if (windowed && millis % FoldWorkload.TICK_MILLIS == 0) {
            engine.advanceTime(millis);
        }
        engine.send(next);
        millis++;
        if (++next == events) {
            next = 0;
            if (windowed) {
                long start = Gauges.cpuNanos();
                engine.prepareEvents(millis);
                return Gauges.cpuNanos() - start;
            }
        }
        return 0;
    }

    @Override
    public void close() {
        engine.close();
    }

    static void requireSame(
            EngineKind kind,
            Map<PlainTotals.Group, PlainTotals.Value> actual,
            Map<PlainTotals.Group, PlainTotals.Value> expected) {
        if (actual.size() != expected.size()) {
            throw new IllegalStateException(kind + " reports " + actual.keySet() + ", not " + expected.keySet());
        }
        expected.forEach((group, value) -> {
            PlainTotals.Value reported = actual.get(group);
            if (reported == null || !value.agreesWith(reported)) {
                throw new IllegalStateException(kind + " reports " + reported + " for " + group + ", not " + value);
            }
        });
    }
}
