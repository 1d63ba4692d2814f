package io.rowcast.manual.core;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Registration;
import io.rowcast.engine.ResultListener;
import io.rowcast.engine.UnansweredCell;
import java.util.ArrayList;
import java.util.List;

/** Notes all that an engine reports, as text. */
final class Heard implements ResultListener {

    final List<String> lines = new ArrayList<>();

    @Override
    public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
        batch.changes().forEach(change -> lines.add(change.kind() + " " + change.row()));
    }

    @Override
    public void onUnanswered(Registration subscription, UnansweredCell cell) {
        lines.add(cell.toString());
    }

    @Override
    public void onFailure(Registration subscription, SubscriptionFailure failure) {
        lines.add(failure.toString());
    }
}
