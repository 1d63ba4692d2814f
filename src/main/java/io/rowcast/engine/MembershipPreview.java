package io.rowcast.engine;

import io.rowcast.internal.compile.CompiledQuery;
import io.rowcast.internal.index.Hits;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.stage.EffectSink;
import io.rowcast.internal.stage.Netting;
import io.rowcast.internal.vm.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a transaction would do to plain rows under a membership rule, by the memberships as they are. It moves none. */
final class MembershipPreview {
    private MembershipPreview() {}

    static void publish(
            RetainedResult result, Predicate<Subscriber> wanted, Transaction transaction, Publisher publisher) {
        List<ReadingSubscriber> members =
                result.audience.members().stream().filter(wanted).toList();
        CompiledQuery compiled = members.isEmpty() ? null : result.asFilter();
        if (compiled == null) {
            return;
        }
        Table table = result.reads.catalog().table(compiled.plan().table());
        SharedResult filter = new SharedResult(compiled, table, null);
        List<Delta> deltas = new ArrayList<>();
        for (RowChange change : transaction.changes()) {
            Delta passing = change.table().equals(table) ? passing(filter, change.delta()) : null;
            if (passing != null) {
                filter.pipeline().apply(passing, deltas::add);
            }
        }
        EffectSink sink = Batcher.forAll(publisher, filter.shape(), members, null);
        Netting.of(filter.shape(), deltas).stream().forEach(sink::take);
        sink.end();
    }

    /** Null if neither of its rows may pass. */
    private static @Nullable Delta passing(SharedResult filter, Delta change) {
        if (change.isReset()) {
            return change;
        }
        Hits removed = judge(filter, change.removed());
        Hits added = judge(filter, change.added());
        return removed.count() + added.count() == 0
                ? null
                : new Delta(removed.count() == 0 ? null : change.removed(), added.count() == 0 ? null : change.added())
                        .inDoubt(removed.doubt(filter.slot()), added.doubt(filter.slot()));
    }

    private static Hits judge(SharedResult filter, @Nullable Object @Nullable [] row) {
        Hits hits = new Hits();
        if (row != null) {
            filter.judge(row, new Frame(), hits);
        }
        return hits;
    }
}
