package io.rowcast.spring.test;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Fence;
import io.rowcast.engine.Read;
import io.rowcast.engine.Registration;
import io.rowcast.engine.ResultListener;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Transaction;
import io.rowcast.engine.UnansweredCell;
import io.rowcast.spring.internal.plan.OfflineQuery;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One query on an engine of its own, from empty tables. */
final class OfflineSubscription implements ResultListener {

    private static final String START = "0/0";

    private final SubscriptionEngine engine;
    private final OfflineQuery query;
    private final Recording<?> recording;
    private int commits;
    /** Until the engine recovers. */
    private @Nullable String failure;
    /** For good. */
    private @Nullable AssertionError lost;

    OfflineSubscription(Catalog catalog, OfflineQuery query, Recording<?> recording) {
        this.engine = new SubscriptionEngine(catalog);
        this.query = query;
        this.recording = recording;
        engine.register(query.request());
        for (Read next = engine.nextRead(); next != null; next = engine.nextRead()) {
            try (Read read = next) {
                if (!read.begin(Fence.exactlyAt(START)) || !read.install(this)) {
                    throw new IllegalStateException("The engine has refused a read before any change");
                }
            }
        }
        engine.dispatch(Transaction.of(START), this);
    }

    void commit(List<RowChange> changes) {
        if (lost == null) {
            engine.dispatch(Transaction.of("0/" + Integer.toHexString(++commits), changes), this);
            if (engine.nextRead() != null) {
                lose(failure == null ? "a value that it needs is not among the given ones" : failure, null);
            }
        }
    }

    void advanceTime(Instant now) {
        engine.advanceTime(now, this);
    }

    void requireExact() {
        if (lost != null) {
            throw lost;
        }
        if (failure != null) {
            throw new AssertionError("The subscription has failed with " + failure);
        }
    }

    @Override
    public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
        try {
            recording.add(batch.changes().stream().map(query::map).toList());
        } catch (RuntimeException e) {
            lose("ROW_NOT_MAPPED: " + e.getMessage(), e);
        }
    }

    @Override
    public void onUnanswered(Registration subscription, UnansweredCell cell) {
        lose("UNANSWERED: it needs a value for column " + cell.column(), null);
    }

    @Override
    public void onFailure(Registration subscription, SubscriptionFailure reported) {
        failure = reported.code() + ": " + reported.message();
    }

    @Override
    public void onRecovered(Registration subscription) {
        failure = null;
    }

    private void lose(String why, @Nullable Throwable cause) {
        if (lost == null) {
            lost = new AssertionError("The subscription has stopped at transaction " + commits + ": " + why, cause);
        }
    }
}
