package io.rowcast.benchmarks.esper;

import com.espertech.esper.common.client.EventSender;
import com.espertech.esper.compiler.client.EPCompileException;
import com.espertech.esper.runtime.client.EPDeployException;
import com.espertech.esper.runtime.client.EPRuntime;
import io.rowcast.benchmarks.fold.FoldEngine;
import io.rowcast.benchmarks.fold.FoldScenario;
import io.rowcast.benchmarks.fold.FoldWorkload;
import io.rowcast.benchmarks.fold.ValueSink;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Esper's aggregates, with an output for every event.
 *
 * <p>An update is its old row with a sign of -1, then its new row, so Esper also reports the value between the two. A window
 * is a context partition on a clock that follows the events' time, which spares Esper a key of two parts. It does not correct
 * a window for a late row, or report one that expires.
 */
public final class EsperFolds implements FoldEngine {

    private final FoldWorkload workload;
    private final ValueSink sink;
    private final EPRuntime runtime;
    private final EventSender orders;
    private final @Nullable Partitions partitions;

    private @Nullable Object[][] newRows = {};
    private @Nullable Object[][] oldRows = {};

    public EsperFolds(FoldWorkload workload, ValueSink sink) throws EPCompileException, EPDeployException {
        this.workload = workload;
        this.sink = sink;
        FoldScenario scenario = workload.scenario();
        EsperSetUp setUp = new EsperSetUp();
        Map<String, Class<?>> columns = EsperSetUp.columns(workload.rows());
        columns.put(scenario.isWindowed() ? "created_at" : "sign", Long.class);
        setUp.addType("Orders", columns);
        if (scenario.isWindowed()) {
            // The first event is also in windows that began before it.
            long firstStart = FoldWorkload.START_MILLIS - scenario.windowSeconds() * 1000L;
            this.partitions = null;
            this.runtime = setUp.start(windows(scenario), firstStart, this, "onWindow");
            runtime.getEventService().advanceTimeSpan(FoldWorkload.START_MILLIS);
        } else {
            String selected = workload.rows().updates()
                    ? "sum(sign), sum(sign * amount)"
                    : "count(*), " + scenario.function() + "(amount)";
            this.partitions = new Partitions(workload.rows(), setUp);
            this.runtime = setUp.start(partitions.module(selected), 0, this, "onValue");
            partitions.connect(runtime);
        }
        this.orders = runtime.getEventService().getEventSender("Orders");
    }

    private static String windows(FoldScenario scenario) {
        String bounds = scenario == FoldScenario.TUMBLE
                ? "start @now end"
                : "initiated @now and pattern [every timer:interval(" + FoldScenario.HOP_SECONDS + " sec)] terminated";
        return "create context Windows " + bounds + " after " + scenario.windowSeconds() + " sec;\n"
                + "@name('" + EsperSetUp.OUTPUT + "') context Windows"
                + " select context.startTime, region, count(*), sum(amount) from Orders group by region;\n";
    }

    /** Called by Esper. */
    public void onValue(Integer subscription, Long count, @Nullable Number amount) {
        sink.accept(subscription, null, count, amount);
    }

    /** Called by Esper. */
    public void onWindow(Long start, String region, Long count, Long sum) {
        sink.accept(start, region, count, sum);
    }

    @Override
    public void subscribe() {
        if (partitions != null) {
            IntStream.range(0, workload.rows().size()).forEach(partitions::add);
        }
    }

    @Override
    public void insert(int[] row) {
        orders.sendEvent(workload.cells(row, 1L));
    }

    @Override
    public void prepareEvents(long firstMillis) {
        boolean windowed = workload.scenario().isWindowed();
        newRows = new Object[workload.events()][];
        Arrays.setAll(newRows, event -> workload.cells(workload.newRow(event), windowed ? firstMillis + event : 1L));
        oldRows = new Object[workload.rows().updates() ? workload.events() : 0][];
        Arrays.setAll(oldRows, event -> workload.cells(workload.oldRow(event), -1L));
    }

    @Override
    public void advanceTime(long millis) {
        runtime.getEventService().advanceTime(millis);
    }

    @Override
    public void send(int event) {
        if (oldRows.length > 0) {
            orders.sendEvent(oldRows[event]);
        }
        orders.sendEvent(newRows[event]);
    }

    @Override
    public long ownerNumber(Object owner) {
        return ((Number) owner).longValue();
    }

    @Override
    public void close() {
        runtime.destroy();
    }
}
