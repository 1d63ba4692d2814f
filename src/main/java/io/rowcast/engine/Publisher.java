package io.rowcast.engine;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.queue.SpooledSnapshot;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.stage.Effect;
import io.rowcast.internal.stage.EffectSink;
import io.rowcast.internal.stage.Net;
import io.rowcast.internal.stage.NetBatch;
import io.rowcast.internal.stage.NetSink;
import io.rowcast.internal.stage.ReadOrigin;
import io.rowcast.internal.stage.Stage;
import io.rowcast.internal.vm.Doubt;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Numbers net effects and hands them to a listener. A listener that throws stops only its own call. */
final class Publisher implements NetSink {
    private final Results results;
    private final SoleSubscribers sole;
    private final int batchSize;
    private final ResultListener listener;
    private final @Nullable Function<SharedResult, List<Subscriber>> preview;
    private String position;
    private long transactionId;
    private @Nullable RuntimeException firstThrown;

    /** With a {@code preview}, only the subscribers that it names are told, with sequence 0, and nothing is changed. */
    Publisher(
            Results results,
            int batchSize,
            String position,
            long transactionId,
            ResultListener listener,
            @Nullable Function<SharedResult, List<Subscriber>> preview) {
        this.results = results;
        this.sole = results.soleSubscribers();
        this.batchSize = batchSize;
        this.position = Objects.requireNonNull(position, "position");
        this.transactionId = transactionId;
        this.listener = Objects.requireNonNull(listener, "listener");
        this.preview = preview;
    }

    String position() {
        return position;
    }

    long transactionId() {
        return transactionId;
    }

    int batchSize() {
        return batchSize;
    }

    /** Goes on to a transaction that was held during a read. */
    void moveTo(String heldPosition, long heldId) {
        position = heldPosition;
        transactionId = heldId;
    }

    void publish(Stage stage) {
        stage.publish(this);
        rethrow();
    }

    /** Throws what the listener threw first, if anything. */
    void rethrow() {
        if (firstThrown != null) {
            throw firstThrown;
        }
    }

    @Override
    public void accept(int[] slots, int from, int to, Net net) {
        if (net.size() == 0) {
            return;
        }
        boolean oneBatch = isOneBatch(net);
        if (to - from > 1) {
            sole.prefetch(slots, from, to);
        }
        for (int i = from; i < to; i++) {
            int slot = slots[i];
            Subscriber only = sole.at(slot);
            if (!oneBatch || preview != null) {
                accept(slot, net.shape(), net.stream().iterator());
            } else if (only != null) {
                call(only, new NetBatch(only, sole.nextSequence(slot), position, net, 0, true, null));
            } else {
                deliverToEach(slot, net);
            }
        }
    }

    /** A transaction's effects on one result. */
    void accept(int slot, Net net) {
        Subscriber only = sole.at(slot);
        if (only != null && net.size() > 0 && isOneBatch(net)) {
            call(only, new NetBatch(only, sole.nextSequence(slot), position, net, 0, true, null));
        } else {
            accept(new int[] {slot}, 0, 1, net);
        }
    }

    private boolean isOneBatch(Net net) {
        return net.size() <= batchSize && !net.hasDoubts();
    }

    private void deliverToEach(int slot, Net net) {
        for (Subscriber subscriber = results.at(slot).first; subscriber != null; subscriber = subscriber.nextOfResult) {
            if (subscriber.isSteady()) {
                Net wanted = net.only(subscriber.kinds);
                if (wanted.size() > 0) {
                    deliver(subscriber, wanted, 0, true, null);
                }
            } else if (subscriber.isRegistered()) {
                EffectSink sink = ((Follower) subscriber).follow(this, net.shape());
                net.stream().forEach(sink::take);
                sink.end();
            }
        }
    }

    @Override
    public void accept(int slot, ResultShape shape, Iterator<Effect> effects) {
        SharedResult result = results.at(slot);
        List<Subscriber> direct = new ArrayList<>();
        List<EffectSink> sinks = new ArrayList<>();
        for (Subscriber subscriber : preview == null ? result.subscribers() : preview.apply(result)) {
            if (preview == null && subscriber instanceof Follower follower) {
                sinks.add(follower.follow(this, shape));
            } else {
                direct.add(subscriber);
            }
        }
        sinks.add(Batcher.forAll(this, shape, direct, null));
        EffectSink all = EffectSink.all(sinks);
        effects.forEachRemaining(all::take);
        all.end();
    }

    /** The origin is null for a transaction's own batches. */
    void deliver(Subscriber subscriber, Net net, int part, boolean complete, @Nullable ReadOrigin origin) {
        if (subscriber.isListening()) {
            call(subscriber, new NetBatch(subscriber, nextSequence(subscriber), position, net, part, complete, origin));
        }
    }

    /** Numbers all of a snapshot's batches now, and leaves them to be read. */
    void deliver(Subscriber subscriber, SpooledSnapshot snapshot, ReadOrigin origin) {
        SpooledSnapshot.Reader reader = snapshot.open(subscriber.kinds);
        if (reader.remaining() == 0) {
            reader.close();
            return;
        }
        long first = nextSequence(subscriber);
        for (int i = 1; i < reader.remaining(); i++) {
            nextSequence(subscriber);
        }
        tell(subscriber, to -> to.onBatches(subscriber, new SnapshotRun(subscriber, reader, first, position, origin)));
    }

    /** Reports an effect that is in doubt. */
    void report(Subscriber subscriber, Effect effect) {
        ResultShape shape = effect.shape();
        if (effect.doubt() instanceof Doubt.Missing && subscriber.options().viewer() != null) {
            report(
                    subscriber,
                    ErrorCode.UNANSWERED.name(),
                    "a change to " + shape.table().name() + " lacks a cell");
        } else if (effect.doubt() instanceof Doubt.Missing missing) {
            String column = shape.columnName(missing.column());
            UnansweredCell cell = new UnansweredCell(subscriber.id(), column, effect.key(), position);
            tell(subscriber, to -> to.onUnanswered(subscriber, cell));
        } else if (effect.doubt() instanceof Doubt.Failure failure) {
            report(
                    subscriber,
                    "EVALUATION_FAILED",
                    "for a row of " + shape.table().name() + ": " + failure.message());
        }
    }

    void report(Subscriber subscriber, String code, String message) {
        report(subscriber, code, message, position);
    }

    void report(Subscriber subscriber, String code, String message, String at) {
        SubscriptionFailure failure = new SubscriptionFailure(subscriber.id(), code, message, at);
        tell(subscriber, to -> to.onFailure(subscriber, failure));
    }

    void reportRecovery(Subscriber subscriber) {
        tell(subscriber, to -> to.onRecovered(subscriber));
    }

    private long nextSequence(Subscriber subscriber) {
        return preview == null ? sole.nextSequence(subscriber) : 0;
    }

    private void call(Subscriber subscriber, ChangeBatch<Row> batch) {
        try {
            listener.onBatch(subscriber, batch);
        } catch (RuntimeException e) {
            remember(e);
        }
    }

    private void tell(Subscriber subscriber, Consumer<ResultListener> call) {
        try {
            if (subscriber.isListening()) {
                call.accept(listener);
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
}
