package io.rowcast.spring.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Subscription;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows through {@link io.rowcast.spring.Rowcast#subscribe}. */
final class ConsumerFollower implements CallerFollower {
    private final GuardedSite site;
    private final Asked asked;
    private final StrictFold<Row> fold = new StrictFold<>(ConsumerFollower::cellsOf, new HashSet<>());
    private final StringBuilder received = new StringBuilder();
    private Subscription subscription;
    private @Nullable Throwable fault;

    ConsumerFollower(GuardedSite site, Asked asked) {
        this.site = site;
        this.asked = asked;
        this.subscription = subscribe();
    }

    Tier tier() {
        return subscription.tier();
    }

    @Override
    public void reconnect() {
        if (asked.durable()) {
            subscription.close();
            subscription = subscribe();
        }
    }

    @Override
    public int assertEqualsTheDatabase() throws SQLException {
        String name = asked + ", " + subscription.tier();
        assertThat(subscription.failure()).as(name).isNull();
        List<List<@Nullable Object>> expected = asked.witness().answer(asked.query(), asked.least());
        synchronized (this) {
            assertThat(fault).as(name).isNull();
            assertThat(fold.isComplete()).as(name + " has had a complete batch").isTrue();
            assertThat(Answers.difference(expected, fold.rows())).as(name).isNull();
            assertThat(asked.witness().hiddenIn(received.toString()))
                    .as(name + " has had hidden marks")
                    .isEmpty();
        }
        return expected.size();
    }

    @Override
    public void end() {
        subscription.delete();
    }

    private Subscription subscribe() {
        LiveQuery<Row> query = LiveQuery.sql(Policies.QUERIES.get(asked.query()))
                .bind("least", asked.least())
                .withSnapshot()
                .as(asked.witness().caller);
        return site.rowcast().subscribe(asked.durable() ? query.durable(asked.id()) : query, this::receive);
    }

    /** Keeps a fault for later, since Rowcast would answer an exception with the same batch again. */
    private synchronized void receive(ChangeBatch<Row> batch) {
        batch.changes()
                .forEach(change ->
                        received.append(change.key()).append(change.row()).append(change.previous()));
        boolean redelivered = asked.durable() && batch.sequence() <= fold.sequence();
        try {
            if (fault != null || redelivered) {
                return;
            }
            if (asked.durable()) {
                // A re-read can answer by new policies before they have been noticed. That batch is never delivered.
                fold.applyAfterAnyDiscard(batch);
            } else {
                fold.apply(batch);
            }
        } catch (AssertionError | RuntimeException e) {
            fault = e;
        }
    }

    private static List<@Nullable Object> cellsOf(Row row) {
        return row.columns().stream().<@Nullable Object>map(row::get).toList();
    }
}
