package io.rowcast.engine;

import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.stage.Effect;
import io.rowcast.internal.stage.EffectSink;
import io.rowcast.internal.stage.HeapEstimate;
import io.rowcast.internal.stage.Net;
import io.rowcast.internal.stage.ReadOrigin;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Cuts effects into batches for subscribers who want the same kinds, and so get the same batches. */
final class Batcher implements EffectSink {
    /** Wide rows make smaller batches, or one batch would bring back to the heap what was spilled for its size. */
    static final long BATCH_BYTES = 8 << 20;

    private final Publisher publisher;
    private final ResultShape shape;
    private final List<? extends Subscriber> members;
    private final int kinds;
    private final @Nullable ReadOrigin origin;
    private final List<Effect> pending = new ArrayList<>();
    private long pendingBytes;
    private int part;

    /** The origin is null for a transaction's own effects. */
    Batcher(Publisher publisher, ResultShape shape, List<? extends Subscriber> members, @Nullable ReadOrigin origin) {
        this.publisher = publisher;
        this.shape = shape;
        this.members = members;
        this.kinds = members.get(0).kinds;
        this.origin = origin;
    }

    /** For subscribers who may want different kinds. */
    static EffectSink forAll(
            Publisher publisher,
            ResultShape shape,
            Collection<? extends Subscriber> subscribers,
            @Nullable ReadOrigin origin) {
        Map<Integer, List<Subscriber>> byKinds = new LinkedHashMap<>();
        subscribers.forEach(subscriber -> byKinds.computeIfAbsent(subscriber.kinds, kinds -> new ArrayList<>())
                .add(subscriber));
        return EffectSink.all(byKinds.values().stream()
                .map(members -> new Batcher(publisher, shape, members, origin))
                .toList());
    }

    @Override
    public void take(Effect effect) {
        if (effect.doubt() != null) {
            members.forEach(member -> publisher.report(member, effect));
        } else if (effect.isAmong(kinds)) {
            // A full batch waits for the next effect, because only then is it known not to be the last.
            if (pending.size() == publisher.batchSize() || pendingBytes > BATCH_BYTES) {
                flush(false);
            }
            pending.add(effect);
            pendingBytes += HeapEstimate.of(effect);
        }
    }

    @Override
    public void end() {
        flush(true);
    }

    private void flush(boolean complete) {
        if (!pending.isEmpty()) {
            Net net = Net.of(shape, pending);
            members.forEach(member -> publisher.deliver(member, net, part, complete, origin));
            pending.clear();
            pendingBytes = 0;
            part++;
        }
    }
}
