package io.rowcast.engine;

import io.rowcast.internal.fold.FoldProgram;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.operator.DeltaSink;
import io.rowcast.internal.stage.Effect;
import io.rowcast.internal.stage.EffectSink;
import io.rowcast.internal.stage.HeapEstimate;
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

    /** Most transactions have no other, and make no list. */
    private @Nullable Delta first;

    private @Nullable List<Delta> kept;
    private long keptBytes;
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
        if (first == null) {
            first = delta;
            return;
        }
        if (kept == null) {
            kept = new ArrayList<>();
            kept.add(first);
        }
        kept.add(delta);
        if (program.computesCells()) {
            keptBytes += HeapEstimate.of(delta);
        }
        if ((kept.size() > publisher.batchSize() || keptBytes > Batcher.BATCH_BYTES) && !program.sharesResultKeys()) {
            keptBytes = 0;
            stream(take(kept));
        }
    }

    void end() {
        if (first == null) {
            return;
        }
        Net net = kept == null ? netOf(first) : take(kept);
        if (streamed == null && origin == null && keptBytes <= Batcher.BATCH_BYTES) {
            publisher.accept(result.slot(), net);
        } else {
            stream(net).end();
        }
    }

    private Net netOf(Delta delta) {
        return program.hasLooseKeys() ? Netting.of(program.shape(), delta) : effectOf(delta);
    }

    private Effect effectOf(Delta delta) {
        return Effect.ofDifferent(program.shape(), delta.removed(), delta.added());
    }

    private Net take(List<Delta> deltas) {
        Net net;
        if (program.sharesResultKeys() || program.hasLooseKeys()) {
            net = Netting.of(program.shape(), deltas);
        } else {
            List<Effect> effects = new ArrayList<>(deltas.size());
            deltas.forEach(delta -> effects.add(effectOf(delta)));
            net = Net.of(program.shape(), effects);
        }
        deltas.clear();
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
