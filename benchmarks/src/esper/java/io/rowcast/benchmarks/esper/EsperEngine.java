package io.rowcast.benchmarks.esper;

import com.espertech.esper.common.client.EventSender;
import com.espertech.esper.compiler.client.EPCompileException;
import com.espertech.esper.runtime.client.EPDeployException;
import com.espertech.esper.runtime.client.EPRuntime;
import io.rowcast.benchmarks.engine.Engine;
import io.rowcast.benchmarks.engine.MatchSink;
import io.rowcast.benchmarks.workload.Workload;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Esper has no transactions, so it takes their rows one by one. An update is its old row, then its new row. */
public final class EsperEngine implements Engine {

    private final Workload workload;
    private final MatchSink sink;
    private final EPRuntime runtime;
    private final Partitions partitions;
    private final EventSender remover;
    private final EventSender orders;

    /** For each subscription, the last update that it matched, so that one that matches both rows counts once. */
    private final int[] lastUpdate;

    private int update;
    private @Nullable Object[][] newRows = {};
    private @Nullable Object[][] oldRows = {};

    public EsperEngine(Workload workload, MatchSink sink) throws EPCompileException, EPDeployException {
        this.workload = workload;
        this.sink = sink;
        this.lastUpdate = new int[workload.updates() ? workload.filters().size() : 0];
        EsperSetUp setUp = new EsperSetUp();
        setUp.addType("Orders", EsperSetUp.columns(workload));
        this.partitions = new Partitions(workload, setUp);
        this.runtime = setUp.start(partitions.module("o"), 0, this, "onMatch");
        partitions.connect(runtime);
        this.remover = runtime.getEventService().getEventSender("Remove");
        this.orders = runtime.getEventService().getEventSender("Orders");
    }

    /** Called by Esper. */
    public void onMatch(Integer subscription, Object[] row) {
        if (lastUpdate.length > 0) {
            if (lastUpdate[subscription] == update) {
                return;
            }
            lastUpdate[subscription] = update;
        }
        sink.accept(subscription, row);
    }

    @Override
    public void add(int subscription) {
        partitions.add(subscription);
    }

    /** Has an effect only under churn: a partition that can end costs a filter, which the other workloads are spared. */
    @Override
    public void remove(int subscription) {
        remover.sendEvent(new Object[] {subscription});
    }

    @Override
    public void prepareEvents() {
        newRows = new Object[workload.events()][];
        Arrays.setAll(newRows, event -> EsperSetUp.comparable(workload.cells(workload.newRow(event))));
        oldRows = new Object[workload.updates() ? workload.events() : 0][];
        Arrays.setAll(oldRows, event -> EsperSetUp.comparable(workload.cells(workload.oldRow(event))));
    }

    @Override
    public void send(int transaction) {
        if (oldRows.length > 0) {
            update++;
            orders.sendEvent(oldRows[transaction]);
        }
        int rows = workload.rowsPerTransaction();
        for (int event = transaction * rows; event < (transaction + 1) * rows; event++) {
            orders.sendEvent(newRows[event]);
        }
    }

    @Override
    public int subscriptionNumber(Object subscription) {
        return (Integer) subscription;
    }

    @Override
    public int eventNumber(Object row) {
        return ((Long) ((Object[]) row)[0]).intValue();
    }

    @Override
    public void close() {
        runtime.destroy();
    }
}
