package io.rowcast.cdc;

import io.rowcast.engine.OpenTransaction;
import io.rowcast.engine.ResultListener;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.SubscriptionEngine;
import org.jspecify.annotations.Nullable;

/** Stages changes in an engine as they come. */
final class DispatchingSink implements ChangeSink {

    private final SubscriptionEngine engine;
    private final ResultListener listener;
    private @Nullable OpenTransaction open;

    DispatchingSink(SubscriptionEngine engine, ResultListener listener) {
        this.engine = engine;
        this.listener = listener;
    }

    @Override
    public void change(RowChange change) {
        current().add(change);
    }

    @Override
    public void commit(Commit commit) {
        try (OpenTransaction ending = current()) {
            open = null;
            if (commit.transactionId() == Commit.NO_ID) {
                ending.commit(commit.position(), listener);
            } else {
                ending.commit(commit.position(), commit.transactionId(), listener);
            }
        }
    }

    @Override
    public void abort() {
        OpenTransaction ending = open;
        open = null;
        if (ending != null) {
            ending.close();
        }
    }

    private OpenTransaction current() {
        if (open == null) {
            open = engine.begin();
        }
        return open;
    }
}
