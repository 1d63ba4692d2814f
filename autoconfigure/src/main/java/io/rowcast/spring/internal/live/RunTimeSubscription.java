package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.plan.Translated;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the subscriptions that are made at run time have in common, durable or not. */
abstract class RunTimeSubscription implements Subscription, Resumable {

    final Hub hub;
    final Translated query;
    private volatile @Nullable SubscriptionFailure interruption;
    private volatile boolean closed;

    RunTimeSubscription(Hub hub, Translated query) {
        this.hub = hub;
        this.query = query;
    }

    /** What ails it while Rowcast runs. */
    abstract @Nullable SubscriptionFailure runningFailure();

    /** Gives up its place in the latest run. It may be called again. */
    abstract void release();

    @Override
    public final String id() {
        return query.id();
    }

    @Override
    public final String sql() {
        return query.query().query().sql();
    }

    @Override
    public final List<@Nullable Object> binds() {
        return query.query().query().binds();
    }

    @Override
    public final @Nullable SubscriptionFailure failure() {
        SubscriptionFailure failure = interruption;
        return failure == null ? runningFailure() : failure;
    }

    @Override
    public final void close() {
        closed = true;
        hub.forget(this);
        release();
    }

    @Override
    public final String toString() {
        return "subscription '" + id() + "'";
    }

    final void interrupt(Run stopped, String message) {
        interruption = new SubscriptionFailure(
                id(), "STOPPED", message, stopped.delivery().position());
    }

    /** For when it has its place in a new run, which a close in the meantime has missed. */
    final void resumed() {
        interruption = null;
        if (closed) {
            release();
        }
    }

    final void end(Run run, RowcastException cause) {
        if (!closed) {
            SubscriptionFailure failure = new SubscriptionFailure(
                    id(),
                    cause.code(),
                    "it has ended, since it could not go on after Rowcast was stopped: " + cause.detail(),
                    run.delivery().position());
            interruption = failure;
            close();
            run.delivery().report(failure);
        }
    }
}
