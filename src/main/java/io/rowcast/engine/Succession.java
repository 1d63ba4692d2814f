package io.rowcast.engine;

import io.rowcast.RowcastException;
import io.rowcast.Tier;
import io.rowcast.internal.bridge.Inheritance;
import io.rowcast.internal.result.Bytes;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;

/** Fills an engine's results and rows from an {@link Estate}, as the subscriptions that need them come. */
final class Succession implements Inheritance {
    private final Estate handover;
    private final Reads reads;
    private final Planner planner;
    private final SubscriptionEngine engine;

    /** Whether the engine will be given transactions again that the other has had. Kept results would count them twice. */
    private final boolean repeats;

    /** The results that have been filled, each with what. */
    private final IdentityHashMap<Object, Estate.Result> filled = new IdentityHashMap<>();

    private final List<SharedRows> stores = new ArrayList<>();
    private boolean storesAreFilled;
    private boolean closed;

    Succession(Estate handover, String position, Reads reads, Planner planner, SubscriptionEngine engine) {
        if (Fence.compare(position, handover.position) > 0) {
            throw new IllegalArgumentException(
                    "The transactions from " + handover.position + " to " + position + " would be missed");
        }
        this.repeats = Fence.compare(position, handover.position) < 0;
        this.handover = handover;
        this.reads = reads;
        this.planner = planner;
        this.engine = engine;
        reads.endInheritance();
        engine.startAt(position);
        reads.inherit(this);
    }

    @Override
    public Registration register(Request request, Consumer<Registration> admitted, ResultListener listener) {
        reads.turn().requireIdle("inherit a subscription");
        Estate.Member left = handover.members.get(request.id());
        if (closed || left == null) {
            throw new IllegalStateException("There is nothing to inherit for '" + request.id() + "'");
        }
        boolean current = reads.fingerprints().of(planner.choose(request)) == left.fingerprint();
        ReadingSubscriber heir = (ReadingSubscriber) engine.admit(request.withReads(), null);
        admitted.accept(heir);
        StoredMember stored = Bytes.read(left.stored(), in -> StoredMember.read(in, current));
        StoredMember was = repeats ? stored.after(handover.position) : stored;
        heir.takeTierOf(was);
        StorableResult kept = heir.keptResult();
        Estate.Result result = left.result();
        boolean restored = current && !repeats && kept != null && result != null && fill(kept, result);
        reads.publish(reads.position(), listener, publisher -> {
            heir.resume(was, restored, publisher);
            if (left.owed()) {
                heir.restartAfterLoss("its rows had to be read again before it had started", publisher);
            }
        });
        reads.retention().prepare();
        return heir;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            reads.inherit(null);
            stores.forEach(reads.retention()::trim);
        }
    }

    void forget(Object holder) {
        filled.remove(holder);
        storesAreFilled &= !(holder instanceof SharedRows);
    }

    /** Returns whether the result is now what the subscriber holds. */
    @SuppressWarnings("ReferenceEquality") // Those who shared a result have the very same one.
    private boolean fill(StorableResult kept, Estate.Result left) {
        if (kept.tier() != left.tier()) {
            return false;
        }
        if (!kept.isBlank()) {
            return filled.get(kept) == left
                    || (left.durable() && reads.checkpoints().isRestored(kept));
        }
        if (left.tier() == Tier.RETAIN && !fillStores()) {
            return false;
        }
        try {
            Bytes.read(left.summary(), summary -> {
                kept.restore(summary, left.rows().iterator());
                return kept;
            });
        } catch (RowcastException misfit) {
            return false;
        }
        filled.put(kept, left);
        return true;
    }

    /** A store whose columns have changed is left out. The results that relied on it do not find it, and start afresh. */
    private boolean fillStores() {
        storesAreFilled = storesAreFilled || handover.stores.stream().allMatch(this::fillStore);
        return storesAreFilled;
    }

    private boolean fillStore(Estate.Rows left) {
        SavedRows.Place place = left.header().placeIn(reads);
        if (place == null) {
            return true;
        }
        SharedRows rows = reads.retention()
                .storeOf(place.table(), place.columns(), left.header().realm());
        stores.add(rows);
        return left.rows().stream().allMatch(row -> rows.store.restoreIfAbsent(row.getKey(), row.getValue()));
    }
}
