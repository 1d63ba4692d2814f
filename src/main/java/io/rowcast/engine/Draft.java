package io.rowcast.engine;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.stage.BatchCodec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Gathers what one operation does to a {@link Ledger}, and looks only at the subscriptions that it concerns. */
final class Draft implements ResultListener {

    final Preparation.Operation operation;
    final long revision;
    final String boundary;
    final List<ChangeBatch<Row>> batches = new ArrayList<>();
    final List<SubscriptionFailure> failures = new ArrayList<>();
    final Recording writes = new Recording();

    /** Those that may have changed, as they are now. */
    private final Map<String, Account> accounts = new LinkedHashMap<>();

    private final Ledger ledger;
    private @Nullable String registered;
    private @Nullable String removed;

    Draft(Ledger ledger, Preparation.Operation operation, String boundary) {
        this.ledger = ledger;
        this.operation = operation;
        this.revision = ledger.revision + 1;
        this.boundary = boundary;
    }

    void add(Account account) {
        registered = account.definition().id();
        accounts.put(registered, account);
    }

    void acknowledge(String id, String through) {
        mark(id, marks -> marks.acknowledged(through));
    }

    void remove(String id) {
        ledger.engine.unregister(id);
        removed = id;
        writes.removeAll(Definition.stateOf(id), new byte[0]);
    }

    /** Removes a stored subscription that a restore has not taken in. */
    void drop(String id, RowcastException cause) {
        failures.add(new SubscriptionFailure(id, cause.code(), cause.detail(), boundary));
        writes.removeAll(Definition.stateOf(id), new byte[0]);
    }

    /** Has {@link #finish} see where it stands. */
    void touch(String id) {
        if (ledger.accounts.containsKey(id) && !id.equals(removed)) {
            mark(id, UnaryOperator.identity());
        }
    }

    /** Takes the engine's checkpoint, and adds the ledger's own entries. */
    void finish() {
        SubscriptionEngine engine = ledger.engine;
        engine.publishSnapshots(this);
        accounts.forEach((id, account) -> {
            if (account.marks().hasEnded()) {
                engine.unregister(id);
            }
        });
        engine.checkpoint(writes);
        writes.states().stream().map(Definition::idOf).filter(Objects::nonNull).forEach(this::touch);
        accounts.replaceAll((id, account) -> account.with(settled(id, account.marks())));
        accounts.forEach((id, account) -> {
            Account before = ledger.accounts.get(id);
            if (before == null || !before.marks().equals(account.marks())) {
                account.marks().write(writes, id);
            }
        });
    }

    /** Whether storing it would be of no use. */
    boolean isEmpty() {
        return writes.states().isEmpty() && failures.isEmpty();
    }

    void writeProgress() {
        int subscriptions = ledger.accounts.size() + (registered == null ? 0 : 1) - (removed == null ? 0 : 1);
        new Envelope.Progress(revision, boundary, subscriptions).write(writes);
    }

    /** Returns the ledger, which now shows it. */
    Ledger publish() {
        ledger.accounts.putAll(accounts);
        ledger.accounts.remove(removed);
        ledger.revision = revision;
        ledger.boundary = boundary;
        return ledger;
    }

    @Override
    public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
        String id = subscription.id();
        String earliest = earliestUnacknowledged(id);
        Marks marks = mark(
                id, was -> was.afterBatch(Fence.compare(batch.position(), earliest) > 0 ? batch.position() : earliest));
        batches.add(new StoredBatch(
                BatchCodec.layoutOf(batch), id, marks.sequence(), batch.position(), batch.changes(), batch.complete()));
    }

    @Override
    public void onUnanswered(Registration subscription, UnansweredCell cell) {
        failures.add(new SubscriptionFailure(
                subscription.id(),
                ErrorCode.UNANSWERED.name(),
                "a change lacks the cell of column '" + cell.column() + "', so its effect is not known",
                cell.position()));
    }

    @Override
    public void onFailure(Registration subscription, SubscriptionFailure failure) {
        Marks.Lag was = mark(subscription.id(), UnaryOperator.identity()).lag();
        boolean goesOn =
                was != null && was.failure() != null && was.failure().code().equals(failure.code());
        if (!goesOn || operation != Preparation.Operation.RESTORE) {
            failures.add(failure);
        }
        if (!goesOn) {
            Marks.Lag lag = new Marks.Lag(was == null ? ledger.boundary : was.lastValid(), failure, boundary);
            mark(subscription.id(), marks -> marks.with(marks.rereadReason(), lag));
        }
    }

    @Override
    public void onRecovered(Registration subscription) {
        touch(subscription.id());
    }

    /** A change that comes without a transaction lies past the boundary, through which the consumer may have read already. */
    private String earliestUnacknowledged(String id) {
        return operation == Preparation.Operation.TRANSACTION || id.equals(registered)
                ? boundary
                : Fence.justAfter(boundary);
    }

    private Marks settled(String id, Marks marks) {
        if (marks.hasEnded()) {
            return marks;
        }
        ReadingSubscriber subscriber = ledger.engine.reading(id);
        Marks.Lag lag = marks.lag() == null ? new Marks.Lag(ledger.boundary, null, null) : marks.lag();
        return marks.with(subscriber.reason(), subscriber.isCurrent() ? null : lag);
    }

    private Marks mark(String id, UnaryOperator<Marks> change) {
        Account account = Objects.requireNonNull(accounts.getOrDefault(id, ledger.accounts.get(id)));
        Marks marks = change.apply(account.marks());
        accounts.put(id, account.with(marks));
        return marks;
    }
}
