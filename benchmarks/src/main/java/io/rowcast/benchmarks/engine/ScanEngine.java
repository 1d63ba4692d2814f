package io.rowcast.benchmarks.engine;

import io.rowcast.benchmarks.workload.Field;
import io.rowcast.benchmarks.workload.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tries a lambda for every subscription on every event. It reads the workload's ints, so events need no preparing. */
final class ScanEngine implements Engine {

    private final Workload workload;
    private final MatchSink sink;
    private final List<@Nullable Predicate<int[]>> tests;

    ScanEngine(Workload workload, MatchSink sink) {
        this.workload = workload;
        this.sink = sink;
        this.tests = new ArrayList<>(Collections.nCopies(workload.filters().size(), null));
    }

    @Override
    public void add(int subscription) {
        tests.set(subscription, workload.filters().get(subscription).test());
    }

    @Override
    public void remove(int subscription) {
        tests.set(subscription, null);
    }

    @Override
    public void prepareEvents() {}

    @Override
    public void send(int transaction) {
        int rows = workload.rowsPerTransaction();
        for (int event = transaction * rows; event < (transaction + 1) * rows; event++) {
            int[] row = workload.newRow(event);
            int[] oldRow = workload.updates() ? workload.oldRow(event) : null;
            int count = tests.size();
            for (int subscription = 0; subscription < count; subscription++) {
                Predicate<int[]> test = tests.get(subscription);
                if (test != null && (test.test(row) || (oldRow != null && test.test(oldRow)))) {
                    sink.accept(subscription, row);
                }
            }
        }
    }

    @Override
    public int subscriptionNumber(Object subscription) {
        return (Integer) subscription;
    }

    @Override
    public int eventNumber(Object row) {
        return ((int[]) row)[Field.ID.slot()];
    }
}
