package io.rowcast.cdc;

import io.rowcast.engine.RowChange;
import io.rowcast.engine.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Makes whole transactions. */
final class CollectingSink implements ChangeSink {

    private final Consumer<Transaction> transactions;
    private final List<RowChange> changes = new ArrayList<>();

    CollectingSink(Consumer<Transaction> transactions) {
        this.transactions = transactions;
    }

    @Override
    public void change(RowChange change) {
        changes.add(change);
    }

    @Override
    public void commit(Commit commit) {
        Transaction transaction = Transaction.of(commit.position(), changes);
        changes.clear();
        transactions.accept(
                commit.transactionId() == Commit.NO_ID ? transaction : transaction.withId(commit.transactionId()));
    }

    @Override
    public void abort() {
        changes.clear();
    }
}
