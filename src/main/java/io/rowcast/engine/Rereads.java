package io.rowcast.engine;

import io.rowcast.internal.answer.AnswerShape;
import io.rowcast.internal.read.RereadPlan;
import io.rowcast.internal.result.ResultShape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** An engine's REREAD queries, and what makes each of them be read again. */
final class Rereads {
    private final Reads reads;
    private final Planner planner;
    private final Subscribers subscribers;
    private final Map<Object, Reread> byIdentity = new HashMap<>();
    private final Set<Reread> timed = new LinkedHashSet<>();
    private final Set<Reread> onAnyTable = new LinkedHashSet<>();

    Rereads(Reads reads, Planner planner, Subscribers subscribers) {
        this.reads = reads;
        this.planner = planner;
        this.subscribers = subscribers;
    }

    /** The one that serves a subscriber. */
    Reread of(ReadingSubscriber subscriber) {
        RereadPlan plan = subscriber.options.plan();
        Object identity = plan == null ? Objects.requireNonNull(subscriber.result) : plan.identity();
        Reread reread = byIdentity.get(identity);
        if (reread == null) {
            reread = plan == null ? filtered((SharedResult) identity, subscriber.query) : inspected(plan);
            byIdentity.put(identity, reread);
        }
        return reread;
    }

    void refreshTimed() {
        timed.forEach(Reread::refresh);
    }

    boolean watchesEveryTable() {
        return !onAnyTable.isEmpty();
    }

    void anyTableChanged(String position, long transactionId) {
        onAnyTable.forEach(reread -> reread.changedBy(position, transactionId));
    }

    /** Its members stay on their MATCH result, and are their own triggers. */
    private Reread filtered(SharedResult result, Query query) {
        ResultShape shape = result.shape();
        AnswerShape form = shape.hasUniqueKey()
                ? new AnswerShape(shape.layout(), shape)
                : AnswerShape.of(query.sql(), shape.layout(), null, planner.opaqueKeys());
        return new Reread(reads, form, () -> reads.select(query), disposed -> byIdentity.remove(result));
    }

    private Reread inspected(RereadPlan plan) {
        List<SharedResult> filters = planner.triggers(plan);
        List<Trigger> triggers = new ArrayList<>();
        AnswerShape form =
                AnswerShape.of(plan.statement().sql(), planner.layout(plan), plan.key(), planner.opaqueKeys());
        Reread reread = new Reread(reads, form, plan::statement, disposed -> {
            byIdentity.remove(plan.identity());
            timed.remove(disposed);
            onAnyTable.remove(disposed);
            triggers.forEach(subscribers::detach);
        });
        filters.forEach(filter -> triggers.add(subscribers.attach(filter, reread)));
        if (plan.timed()) {
            timed.add(reread);
        }
        if (plan.readsUnknownTables()) {
            onAnyTable.add(reread);
        }
        return reread;
    }
}
