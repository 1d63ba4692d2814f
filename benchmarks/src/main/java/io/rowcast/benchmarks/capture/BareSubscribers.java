package io.rowcast.benchmarks.capture;

import io.rowcast.engine.RowChange;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.Subscribers;
import io.rowcast.spring.internal.source.TableNeeds;
import io.rowcast.spring.internal.source.TransactionSink;
import java.time.Duration;
import java.util.Set;

/** Takes the source's transactions in the engine's place, and only tells that one with a change has come. */
final class BareSubscribers implements Subscribers, TransactionSink {

    private final Runnable arrived;
    private boolean changed;

    BareSubscribers(Runnable arrived) {
        this.arrived = arrived;
    }

    @Override
    public boolean isEmpty() {
        return true;
    }

    @Override
    public TableNeeds plan(SourceDatabase database) {
        return new TableNeeds(Set.of(), Set.of());
    }

    @Override
    public void start(Capture capture) {}

    @Override
    public TransactionSink sink() {
        return this;
    }

    @Override
    public void stop(Duration timeout) {}

    @Override
    public void change(RowChange change) {
        changed = true;
    }

    @Override
    public void commit(String position, long transactionId, Runnable release) {
        if (changed) {
            arrived.run();
        }
        changed = false;
        release.run();
    }

    @Override
    public void abort() {
        changed = false;
    }

    @Override
    public void ended(String reason, String position) {}
}
