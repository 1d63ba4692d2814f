package io.rowcast.spring.internal.live;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.internal.bridge.Backlog;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.delivery.PulledLane;
import io.rowcast.spring.internal.mapping.RowMapper;
import io.rowcast.spring.internal.plan.Plan;
import io.rowcast.spring.internal.plan.Translated;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The database's own answer to a query: the snapshot of a REREAD subscription that ends with it. */
final class SingleRead {

    private SingleRead() {}

    static List<@Nullable Object> of(Run run, Translated query) {
        Deadline deadline = run.deadline();
        Options options =
                Options.DEFAULTS.withSnapshot(true).with(query.options().audience());
        Plan plan = run.planner().reread(run.plan(Translated.newId(), query.query(), options, deadline), deadline);
        RowMapper mapper = query.mapper(plan);
        PulledLane lane =
                run.register(plan, deadline, request -> run.delivery().pull(plan.id(), request, 0, Duration.ZERO));
        List<@Nullable Object> rows = new ArrayList<>();
        try {
            ChangeBatch<Row> batch;
            do {
                batch = next(lane, deadline);
                for (Change<Row> change : batch.changes()) {
                    Row row = change.row();
                    if (row == null) {
                        rows.clear();
                    } else {
                        rows.add(mapper.map(row));
                    }
                }
            } while (!batch.complete());
        } finally {
            lane.close();
        }
        return Collections.unmodifiableList(rows);
    }

    private static ChangeBatch<Row> next(PulledLane lane, Deadline deadline) {
        while (true) {
            CompletableFuture<Boolean> changed = new CompletableFuture<>();
            lane.onChange(() -> changed.complete(true));
            boolean ended = lane.hasEnded();
            Backlog.Entry entry = lane.poll();
            if (entry != null) {
                ChangeBatch<Row> batch = entry.batch();
                if (batch != null) {
                    return batch;
                }
                SubscriptionFailure failure = Objects.requireNonNull(entry.failure());
                throw new RowcastException(failure.code(), failure.message(), null);
            }
            if (ended) {
                throw Waits.unavailable("Rowcast has stopped");
            }
            Waits.until(
                    deadline,
                    changed,
                    () -> Waits.unavailable("the read did not end within rowcast.reads.start-timeout"));
        }
    }
}
