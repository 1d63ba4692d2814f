package io.rowcast.engine;

import io.rowcast.internal.fold.FoldProgram;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.operator.DeltaSink;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.stage.EffectSink;
import io.rowcast.internal.stage.Net;
import io.rowcast.internal.stage.Netting;
import io.rowcast.internal.stage.ReadOrigin;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the rows that leave and enter a fold's result to its subscribers, as one transaction's batches. */
final class FoldOutput implements DeltaSink {

    private final SharedResult result;
    private final FoldProgram program;
    private final Publisher publisher;
    private final @Nullable ReadOrigin origin;
    private final List<Delta> kept = new ArrayList<>();

    private @Nullable EffectSink streamed;

    /** The origin is null for a transaction's own changes. */
    FoldOutput(SharedResult result, FoldProgram program, Publisher publisher, @Nullable ReadOrigin origin) {
        this.result = result;
        this.program = program;
        this.publisher = publisher;
        this.origin = origin;
    }

    @Override
    public void accept(Delta delta) {
        kept.add(delta);
        if (kept.size() > publisher.batchSize() && !program.sharesResultKeys()) {
            stream(takeKept());
        }
    }

    void end() {
        if (streamed != null || (origin != null && !kept.isEmpty())) {
            stream(takeKept()).end();
        } else if (!kept.isEmpty()) {
            publisher.accept(new int[] {result.slot()}, 0, 1, takeKept());
        }
    }

    private Net takeKept() {
        ResultShape shape = program.shape();
        Net net;
        if (kept.size() == 1) {
            net = Netting.of(shape, kept.get(0));
        } else {
            net = program.sharesResultKeys() ? Netting.of(shape, kept) : Netting.ofDistinctKeys(shape, kept);
        }
        kept.clear();
        return net;
    }

    private EffectSink stream(Net net) {
        if (streamed == null) {
            streamed = Batcher.forAll(publisher, program.shape(), SharedFold.followersOf(result), origin);
        }
        net.stream().forEach(streamed::take);
        return streamed;
    }
}
