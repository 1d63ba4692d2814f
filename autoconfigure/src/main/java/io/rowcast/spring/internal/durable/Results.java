package io.rowcast.spring.internal.durable;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.BatchRun;
import io.rowcast.engine.Registration;
import io.rowcast.engine.ResultListener;
import io.rowcast.engine.UnansweredCell;
import io.rowcast.spring.internal.delivery.FailureReporter;
import java.util.Objects;

/** Puts the results of durable subscriptions into the journal. Failures are reported at once. */
final class Results implements ResultListener {

    private final Roster roster;
    private final Cuts cuts;
    private final FailureReporter failures;

    Results(Roster roster, Cuts cuts, FailureReporter failures) {
        this.roster = roster;
        this.cuts = cuts;
        this.failures = failures;
    }

    @Override
    public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
        Member member = memberOf(subscription);
        if (roster.admits(member)) {
            member.amidTransaction = !batch.complete();
            cuts.journal().add(member, batch);
        }
    }

    @Override
    public void onBatches(Registration subscription, BatchRun batches) {
        Member member = memberOf(subscription);
        if (roster.admits(member)) {
            cuts.journal().add(member, batches);
        } else {
            batches.close();
        }
    }

    @Override
    public void onUnanswered(Registration subscription, UnansweredCell cell) {
        Member member = memberOf(subscription);
        SubscriptionFailure failure =
                FailureReporter.unanswered(cell.subscription(), "column " + cell.column(), cell.position());
        // Nothing will make up for the change, so this has to outlast a restart.
        if (!member.hasGap()) {
            roster.record(member, new Fault(failure.code(), failure.message(), failure.position()));
        }
        failures.reportLater(failure);
        member.signal();
    }

    @Override
    public void onFailure(Registration subscription, SubscriptionFailure failure) {
        Member member = memberOf(subscription);
        member.inexact = failure;
        roster.changed(member);
        failures.reportLater(failure);
        member.signal();
    }

    @Override
    public void onRecovered(Registration subscription) {
        Member member = memberOf(subscription);
        member.inexact = null;
        roster.changed(member);
    }

    private Member memberOf(Registration subscription) {
        return Objects.requireNonNull(roster.find(subscription.id()));
    }
}
