package io.rowcast.spring.internal.live;

import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.engine.Column;
import io.rowcast.spring.internal.ledger.Puller;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A client's handle on its durable subscription. It ends when Rowcast stops, since the client can come back by itself. */
final class ClientFeed implements DurableFeed {

    private final Handle handle;
    private final AtomicBoolean closed = new AtomicBoolean();

    ClientFeed(Handle handle) {
        this.handle = handle;
    }

    @Override
    public boolean isNew() {
        return handle.isNew();
    }

    @Override
    public String incarnation() {
        return handle.durables().incarnation(handle.member());
    }

    @Override
    public List<Column> columns() {
        return handle.plan().description().columns();
    }

    @Override
    public Puller puller() {
        return (Puller) handle.claim().courier();
    }

    @Override
    public long reset() {
        return handle.carryOut(Command.RESET);
    }

    @Override
    public boolean hasEnded() {
        return closed.get() || puller().hasEnded();
    }

    @Override
    public void onChange(Runnable signal) {
        handle.claim().onFailure(signal);
        puller().onChange(signal);
    }

    @Override
    public String id() {
        return handle.member().id();
    }

    @Override
    public Tier tier() {
        return handle.serving().tier();
    }

    @Override
    public @Nullable String reason() {
        return handle.serving().reason();
    }

    @Override
    public boolean isRuleFolded() {
        return handle.serving().isRuleFolded();
    }

    @Override
    public String sql() {
        return handle.plan().query().query().sql();
    }

    @Override
    public List<@Nullable Object> binds() {
        return handle.plan().query().query().binds();
    }

    @Override
    public @Nullable SubscriptionFailure failure() {
        return handle.member().failure();
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            handle.release();
        }
    }

    @Override
    public void delete() {
        close();
        handle.carryOut(Command.DELETE);
    }
}
