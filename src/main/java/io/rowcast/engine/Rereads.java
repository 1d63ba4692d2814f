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
import org.jspecify.annotations.Nullable;

/** An engine's REREAD queries, and what makes each of them be read again. */
final class Rereads {
    private final Reads reads;
    private final Planner planner;
    private final Subscribers subscribers;
    private final Map<Object, Reread> byIdentity = new HashMap<>();
    private final Set<Reread> timed = new LinkedHashSet<>();
    private final Set<Reread> onAnyTable = new LinkedHashSet<>();
    /** Their triggers have seen only a part of the open transaction. */
    private final List<Reread> madeAmidTransaction = new ArrayList<>();

    Rereads(Reads reads, Planner planner, Subscribers subscribers) {
        this.reads = reads;
        this.planner = planner;
        this.subscribers = subscribers;
    }

    /** The one that serves a subscriber. */
    Reread of(ReadingSubscriber subscriber) {
        RereadPlan plan = subscriber.options.plan();
        Object identity =
                plan == null ? OrderedResult.of(subscriber) : Objects.requireNonNull(subscriber.options.identity());
        Reread reread = byIdentity.get(identity);
        if (reread == null) {
            reread = plan == null
                    ? filtered((OrderedResult) identity, subscriber.query)
                    : inspected(identity, plan, subscriber.options.viewer());
            byIdentity.put(identity, reread);
        }
        return reread;
    }

    /** The one that serves a retained query past its quota. Its scans are its triggers. */
    Reread pastQuota(Retainable wanted, Query query) {
        return byIdentity.computeIfAbsent(wanted, same -> {
            ResultShape shape = wanted.compiled().shape();
            Inquiry inquiry = new Inquiry(wanted.viewer(), query, plan -> planner.formOf(plan, shape));
            Reread reread = triggered(wanted, inquiry, planner.triggers().of(wanted));
            if (reads.turn().transactionOpen) {
                madeAmidTransaction.add(reread);
            }
            return reread;
        });
    }

    @Nullable
    Reread find(Retainable wanted) {
        return byIdentity.get(wanted);
    }

    void dropIfUnused(Retainable wanted) {
        Reread reread = find(wanted);
        if (reread != null && !reread.hasMembers()) {
            reread.dispose();
        }
    }

    void transactionEnded() {
        if (!madeAmidTransaction.isEmpty()) {
            madeAmidTransaction.forEach(Reread::refresh);
            madeAmidTransaction.clear();
        }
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
    private Reread filtered(OrderedResult result, Query query) {
        ResultShape shape = result.rows().shape();
        AnswerShape form = shape.hasUniqueKey()
                ? new AnswerShape(shape.layout(), shape)
                : AnswerShape.of(query.sql(), shape.layout(), null, planner.opaqueKeys());
        return new Reread(
                reads,
                new Inquiry(result.rows().viewer(), form, () -> reads.select(query)),
                disposed -> byIdentity.remove(result));
    }

    private Reread inspected(Object identity, RereadPlan plan, @Nullable Viewer viewer) {
        boolean opaque = Triggers.hasOpaquePolicies(plan, viewer);
        Reread reread = triggered(
                identity,
                new Inquiry(viewer, planner.formOf(plan), plan::statement),
                planner.triggers().of(plan, viewer));
        RereadPlan.Rules rules = plan.rules();
        if (plan.timed() || opaque || (rules != null && rules.timed())) {
            timed.add(reread);
        }
        if (plan.readsUnknownTables()
                || (rules != null && rules.readsUnknownTables())
                || (opaque && Objects.requireNonNull(viewer).callsFunctions())) {
            onAnyTable.add(reread);
        }
        return reread;
    }

    private Reread triggered(Object identity, Inquiry inquiry, List<SharedResult> filters) {
        List<Trigger> triggers = new ArrayList<>();
        Reread reread = new Reread(reads, inquiry, disposed -> {
            byIdentity.remove(identity);
            timed.remove(disposed);
            onAnyTable.remove(disposed);
            triggers.forEach(subscribers::detach);
        });
        filters.forEach(filter -> triggers.add(subscribers.attach(filter, reread)));
        return reread;
    }
}
