package io.rowcast.spring.internal.durable;

import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Registration;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.delivery.SyncWait;
import io.rowcast.spring.internal.ledger.Courier;
import io.rowcast.spring.internal.ledger.Puller;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One durable subscription. It changes in the engine's turn, and any thread may look. There may be a million. */
public final class Member {

    private static final AtomicLongFieldUpdater<Member> BYTES =
            AtomicLongFieldUpdater.newUpdater(Member.class, "bytes");

    // These are stored.
    volatile long number;
    volatile long firstNumber;
    volatile long discardedThrough;
    volatile String id;
    volatile Terms terms;
    volatile String state;
    volatile long editedAfter;
    volatile boolean keepsState;
    volatile boolean paused;
    volatile @Nullable Fault refusal;
    volatile @Nullable Fault overQuota;
    volatile @Nullable Fault gap;

    /** The fingerprints of its earlier terms, the latest last. */
    volatile List<Long> earlier = List.of();

    volatile @Nullable Registration registration;
    volatile @Nullable SubscriptionFailure inexact;
    volatile @Nullable Claim claim;
    volatile List<Table> tables = List.of();
    volatile List<Holder> holders = List.of();
    volatile @Nullable Told told;

    /** Whether another instance has been told of it. */
    volatile boolean watched;

    /** The version of the rules under which it was last authorised. */
    volatile long clearedUnder;

    /** Why it is held. */
    volatile @Nullable Fault doubt;

    /** Of its last batch, stored or not. */
    long sequence;

    /** Whether more batches of that one's transaction follow. */
    boolean amidTransaction;

    private volatile long bytes;

    Member(long number, String id, Terms terms, String state) {
        this.number = number;
        this.firstNumber = number;
        this.id = id;
        this.terms = terms;
        this.state = state;
    }

    /** Names its backlog, so it changes when that is discarded. No other subscription of its store ever has it. */
    public long number() {
        return number;
    }

    /** It keeps this one for life. */
    public long firstNumber() {
        return firstNumber;
    }

    /** Whether an edit has replaced terms with this fingerprint. */
    public boolean hasHad(long fingerprint) {
        return earlier.contains(fingerprint);
    }

    /** Only for one that another instance owns. */
    public Told told() {
        return Objects.requireNonNull(told);
    }

    /** Null while its query is refused. */
    public @Nullable Serving serving() {
        Registration own = registration;
        if (own != null) {
            return new Serving(own.tier(), own.reason(), own.isRuleFolded());
        }
        Told elsewhere = told;
        return elsewhere == null ? null : elsewhere.serving();
    }

    /** Whether any instance takes its changes. */
    public boolean isClaimed() {
        return claim != null || !holders.isEmpty();
    }

    public List<Holder> holders() {
        return holders;
    }

    /** Sets what another instance holds of it, which may be nothing. */
    public synchronized void heldBy(long instance, @Nullable Holder holder) {
        holders = Stream.concat(holders.stream().filter(one -> one.instance() != instance), Stream.ofNullable(holder))
                .toList();
    }

    public synchronized void keepHolders(Set<Long> alive) {
        if (!holders.isEmpty()) {
            holders = holders.stream()
                    .filter(one -> alive.contains(one.instance()))
                    .toList();
        }
    }

    /** Waits until the batches through this one have been delivered, if a listener, a consumer or a topic here has claimed it. */
    public void awaitDelivered(long through, SyncWait wait) throws InterruptedException {
        Claim claimed = claim;
        Courier courier = claimed == null ? null : claimed.courier();
        if (courier != null && !(courier instanceof Puller) && !courier.awaitDelivered(through, wait.deadline())) {
            throw wait.unhandled(id, deliveryFailure());
        }
    }

    public String id() {
        return id;
    }

    public Terms terms() {
        return terms;
    }

    public long clearedUnder() {
        return clearedUnder;
    }

    public boolean dependsOnRules() {
        return terms.options().audience().dependsOnRules();
    }

    /** Equal for equal queries, binds, retention, closeAfter, callers and rules. */
    public String state() {
        return state;
    }

    /** The last sequence that an earlier text of its query produced; 0 if there was none. */
    public long editedAfter() {
        return editedAfter;
    }

    /** Null while its query is refused. */
    public @Nullable Registration registration() {
        return registration;
    }

    /** Those that it reads. */
    public List<Table> tables() {
        return tables;
    }

    /** For the engine's turn. */
    public long lastSequence() {
        return sequence;
    }

    public @Nullable Claim claim() {
        return claim;
    }

    /** What waits for it, in the store or on the way there. */
    public long bytes() {
        return Math.max(0, bytes);
    }

    /** Whether it has missed changes because its query was refused. */
    public boolean wasRefused() {
        return refusal != null;
    }

    /** Null unless it is refused. */
    public @Nullable String refusalCode() {
        Fault fault = refusal;
        return fault == null ? null : fault.code();
    }

    public boolean isOverQuota() {
        return overQuota != null;
    }

    /** Whether an operator holds its delivery. */
    public boolean isPaused() {
        return paused;
    }

    public boolean hasGap() {
        return gap != null;
    }

    /** Whether the engine may still owe it changes of transactions that are past. */
    public boolean mayBeOwedChanges() {
        return keepsState || inexact != null;
    }

    /** The gravest of what is wrong with it. */
    public @Nullable SubscriptionFailure failure() {
        Fault stop = refusal;
        stop = stop == null ? doubt : stop;
        stop = stop == null ? overQuota : stop;
        if (stop != null) {
            return stop.of(id);
        }
        SubscriptionFailure failure = inexact;
        failure = failure == null ? deliveryFailure() : failure;
        Fault missed = gap;
        return failure == null && missed != null ? missed.of(id) : failure;
    }

    private @Nullable SubscriptionFailure deliveryFailure() {
        Claim claimed = claim;
        SubscriptionFailure failure = claimed == null ? null : claimed.courier().failure();
        for (Holder holder : holders) {
            Fault fault = holder.failure();
            failure = failure == null && fault != null ? fault.of(id) : failure;
        }
        return failure;
    }

    void addBytes(long more) {
        BYTES.addAndGet(this, more);
    }

    void forgetBytes() {
        bytes = 0;
    }

    void signal() {
        Claim claimed = claim;
        if (claimed != null) {
            claimed.signal.run();
        }
    }
}
