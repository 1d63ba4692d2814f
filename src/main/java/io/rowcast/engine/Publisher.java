package io.rowcast.engine;

import io.rowcast.SubscriptionFailure;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.stage.Effect;
import io.rowcast.internal.stage.Net;
import io.rowcast.internal.stage.NetBatch;
import io.rowcast.internal.stage.NetSink;
import io.rowcast.internal.stage.Stage;
import io.rowcast.internal.vm.Doubt;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Numbers one transaction's net effects and hands them to a listener. A listener that throws stops only its own call. */
final class Publisher implements NetSink {

    private final Results results;
    private final SoleSubscribers sole;
    private final int batchSize;
    private final String position;
    private final ResultListener listener;
    private final @Nullable Function<SharedResult, List<Subscriber>> preview;
    private @Nullable RuntimeException firstThrown;

    /** With a {@code preview}, only the subscribers that it names are told, with sequence 0, and nothing is changed. */
    Publisher(
            Results results,
            int batchSize,
            String position,
            ResultListener listener,
            @Nullable Function<SharedResult, List<Subscriber>> preview) {
        this.results = results;
        this.sole = results.soleSubscribers();
        this.batchSize = batchSize;
        this.position = Objects.requireNonNull(position, "position");
        this.listener = Objects.requireNonNull(listener, "listener");
        this.preview = preview;
    }

    void publish(Stage stage) {
        stage.publish(this);
        if (firstThrown != null) {
            throw firstThrown;
        }
    }

    @Override
    public void accept(int[] slots, int from, int to, Net net) {
        if (net.size() == 0) {
            return;
        }
        boolean oneBatch = net.size() <= batchSize && !net.hasDoubts();
        if (to - from > 1) {
            sole.prefetch(slots, from, to);
        }
        for (int i = from; i < to; i++) {
            int slot = slots[i];
            Subscriber only = sole.at(slot);
            if (!oneBatch || preview != null) {
                accept(slot, net.shape(), net.stream().iterator());
            } else if (only != null) {
                call(only, new NetBatch(only, sole.nextSequence(slot), position, net, 0, true));
            } else {
                deliverToEach(slot, net);
            }
        }
    }

    private void deliverToEach(int slot, Net net) {
        for (Subscriber subscriber = results.at(slot).first; subscriber != null; subscriber = subscriber.nextOfResult) {
            Net wanted = net.only(subscriber.kinds);
            if (wanted.size() > 0) {
                deliver(subscriber, wanted, 0, true);
            }
        }
    }

    @Override
    public void accept(int slot, ResultShape shape, Iterator<Effect> effects) {
        Map<Integer, Audience> audiences = new LinkedHashMap<>();
        SharedResult result = results.at(slot);
        for (Subscriber subscriber : preview == null ? result.subscribers() : preview.apply(result)) {
            audiences
                    .computeIfAbsent(subscriber.kinds, kinds -> new Audience(kinds, shape))
                    .members
                    .add(subscriber);
        }
        effects.forEachRemaining(effect -> audiences.values().forEach(audience -> audience.take(effect)));
        audiences.values().forEach(audience -> audience.flush(true));
    }

    private void deliver(Subscriber subscriber, Net net, int part, boolean complete) {
        if (subscriber.isRegistered()) {
            long sequence = preview == null ? sole.nextSequence(subscriber) : 0;
            call(subscriber, new NetBatch(subscriber, sequence, position, net, part, complete));
        }
    }

    private void call(Subscriber subscriber, NetBatch batch) {
        try {
            listener.onBatch(subscriber, batch);
        } catch (RuntimeException e) {
            remember(e);
        }
    }

    private void report(Subscriber subscriber, ResultShape shape, Effect effect) {
        try {
            if (effect.doubt() instanceof Doubt.Missing missing) {
                String column = shape.columnName(missing.column());
                listener.onUnanswered(subscriber, new UnansweredCell(subscriber.id(), column, effect.key(), position));
            } else if (effect.doubt() instanceof Doubt.Failure failure) {
                String message = "for a row of " + shape.table().name() + ": " + failure.message();
                listener.onFailure(
                        subscriber, new SubscriptionFailure(subscriber.id(), "EVALUATION_FAILED", message, position));
            }
        } catch (RuntimeException e) {
            remember(e);
        }
    }

    private void remember(RuntimeException thrown) {
        if (firstThrown == null) {
            firstThrown = thrown;
        }
    }

    /** The subscribers of one result who want the same kinds, and so get the same batches. */
    private final class Audience {
        final List<Subscriber> members = new ArrayList<>();
        private final int kinds;
        private final ResultShape shape;
        private final List<Effect> pending = new ArrayList<>();
        private int part;

        Audience(int kinds, ResultShape shape) {
            this.kinds = kinds;
            this.shape = shape;
        }

        void take(Effect effect) {
            if (effect.doubt() != null) {
                members.stream().filter(Subscriber::isRegistered).forEach(member -> report(member, shape, effect));
            } else if (effect.isAmong(kinds)) {
                // A full batch waits for the next effect, because only then is it known not to be the last.
                if (pending.size() == batchSize) {
                    flush(false);
                }
                pending.add(effect);
            }
        }

        void flush(boolean complete) {
            if (!pending.isEmpty()) {
                Net net = Net.of(shape, pending);
                members.forEach(member -> deliver(member, net, part, complete));
                pending.clear();
                part++;
            }
        }
    }
}
