package io.rowcast.engine;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import java.util.ArrayList;
import java.util.List;

/** Gathers a transaction's effects into an {@link Outcome}. */
final class OutcomeCollector implements ResultListener {

    private final List<ChangeBatch<Row>> batches = new ArrayList<>();
    private final List<UnansweredCell> unanswered = new ArrayList<>();
    private final List<SubscriptionFailure> failures = new ArrayList<>();

    @Override
    public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
        batches.add(batch);
    }

    @Override
    public void onUnanswered(Registration subscription, UnansweredCell cell) {
        unanswered.add(cell);
    }

    @Override
    public void onFailure(Registration subscription, SubscriptionFailure failure) {
        failures.add(failure);
    }

    Outcome outcome(String position) {
        return new Outcome(position, batches, unanswered, failures);
    }
}
