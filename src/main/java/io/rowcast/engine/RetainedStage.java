package io.rowcast.engine;

import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.queue.Allowance;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.stage.Effect;
import io.rowcast.internal.stage.Net;
import io.rowcast.internal.stage.NetSink;
import io.rowcast.internal.stage.ReadOrigin;
import io.rowcast.internal.stage.Stage;
import io.rowcast.internal.stage.StagingLimits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The changes of retained results, from when operators give them until they are netted and published. */
final class RetainedStage {
    private final Stage stage;
    private final Retention retention;
    private final Allowance heap;
    private final int[] oneSlot = new int[1];
    /** The slot of each is its place here. */
    private List<RetainedResult> touched = new ArrayList<>();

    RetainedStage(StagingLimits limits, Retention retention) {
        this.stage = new Stage(limits);
        this.retention = retention;
        this.heap = retention.heap();
    }

    void touch(RetainedResult result) {
        if (result.slot < 0) {
            result.slot = touched.size();
            touched.add(result);
        }
    }

    void add(RetainedResult result, Delta delta) {
        touch(result);
        oneSlot[0] = result.slot;
        stage.beginChange();
        stage.of(oneSlot, 0, 1, result.shape()).accept(delta);
    }

    /** Ends the results that cannot even last until the transaction's end. */
    void retireBroken(boolean anyBroken, Publisher publisher) {
        if (anyBroken) {
            List.copyOf(touched).stream()
                    .filter(RetainedResult::isBroken)
                    .forEach(result -> result.retire(false, false, publisher));
        }
        if (heap.used() - heap.limit() > heap.limit() / 2) {
            retireLargest(false, publisher);
        }
    }

    /** The origin is null for a transaction's own changes. */
    void publish(Publisher publisher, @Nullable ReadOrigin origin) {
        if (touched.isEmpty()) {
            return;
        }
        stage.publish(new NetSink() {
            @Override
            public void accept(int[] slots, int from, int to, Net net) {
                for (int i = from; i < to && net.size() > 0; i++) {
                    touched.get(slots[i]).audience.deliver(net, publisher, origin);
                }
            }

            @Override
            public void accept(int slot, ResultShape shape, Iterator<Effect> effects) {
                touched.get(slot).audience.deliver(effects, publisher, origin);
            }
        });
        for (int i = 0; i < touched.size(); i++) {
            touched.get(i).afterChanges(publisher, origin);
        }
        retireLargest(true, publisher);
        discard();
    }

    void discard() {
        stage.close();
        touched.forEach(result -> result.slot = -1);
        touched = new ArrayList<>();
    }

    private void retireLargest(boolean published, Publisher publisher) {
        if (heap.isExceeded()) {
            List<RetainedResult> largestFirst = retention.results().stream()
                    .sorted(Comparator.comparingLong(RetainedResult::bytes).reversed())
                    .toList();
            for (int i = 0; i < largestFirst.size() && heap.isExceeded(); i++) {
                if (largestFirst.get(i).bytes() > 0) {
                    largestFirst.get(i).retire(true, published, publisher);
                }
            }
        }
    }
}
