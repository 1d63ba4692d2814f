package io.rowcast.engine;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import java.util.List;

/**
 * All the effects of one transaction.
 *
 * @param position where the transaction ends in the database's log
 */
public record Outcome(
        String position,
        List<ChangeBatch<Row>> batches,
        List<UnansweredCell> unanswered,
        List<SubscriptionFailure> failures) {

    /** Copies the lists. */
    public Outcome {
        batches = List.copyOf(batches);
        unanswered = List.copyOf(unanswered);
        failures = List.copyOf(failures);
    }

    /** Whether some result is known to have changed. */
    public boolean matched() {
        return !batches.isEmpty();
    }
}
