package io.rowcast.engine;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import java.util.List;

/**
 * The receipt for one operation of a {@link DurableEngine}, which shows nothing of it yet and takes no other.
 *
 * <p>In one storage transaction, swap the stored revision from {@link #expectedRevision} to {@link #revision}, {@linkplain
 * #writeTo write the entries}, and store the batches, the failures and the position. If that commits, {@link #publish}. If
 * it is known to have rolled back, do the same again. Otherwise {@link #discard}.
 */
public final class Preparation {

    /** What is prepared. */
    public enum Operation {
        /** The first revision of an empty store. */
        START,
        /** Going on from a store. */
        RESTORE,
        /** A transaction of the source. */
        TRANSACTION,
        /** The answer to a read. */
        READ,
        /** A new subscription. */
        REGISTRATION,
        /** A consumer's word that it has read up to a position. */
        ACKNOWLEDGEMENT,
        /** The end of a subscription. */
        REMOVAL
    }

    private final DurableEngine engine;
    private final Draft draft;
    private final List<ChangeBatch<Row>> batches;
    private final List<SubscriptionFailure> failures;
    private boolean written;

    Preparation(DurableEngine engine, Draft draft) {
        this.engine = engine;
        this.draft = draft;
        this.batches = List.copyOf(draft.batches);
        this.failures = List.copyOf(draft.failures);
    }

    /** Which call of the engine made it. */
    public Operation operation() {
        return draft.operation;
    }

    /** What the store must hold before; 0 for an empty one. */
    public long expectedRevision() {
        return revision() - 1;
    }

    /** The revision that the store has once this is written. */
    public long revision() {
        return draft.revision;
    }

    /** The boundary afterwards. Once it is published, the source may forget all up to here. */
    public String position() {
        return draft.boundary;
    }

    /** Whether it changes some result. */
    public boolean changed() {
        return !batches.isEmpty();
    }

    /** To be delivered once it is published. Each subscription's sequence goes on across restores. */
    public List<ChangeBatch<Row>> batches() {
        return batches;
    }

    /** Those of a restore include one for each subscription that it drops. */
    public List<SubscriptionFailure> failures() {
        return failures;
    }

    /**
     * Writes the entries that change, the same at every call.
     *
     * @throws IllegalStateException once it is published or discarded
     */
    public void writeTo(StateSink sink) {
        engine.requirePending(this);
        written = false;
        draft.writes.writeTo(sink);
        written = true;
    }

    /**
     * Says that the storage transaction has committed, and makes the operation visible.
     *
     * @throws IllegalStateException if it has not been written in full, or is published or discarded already
     */
    public void publish() {
        engine.requirePending(this);
        if (!written) {
            throw new IllegalStateException(this + " has not been written");
        }
        engine.publish(draft);
    }

    /**
     * Says that the revision was not the expected one, or that nobody knows whether the storage transaction committed. The
     * engine forgets everything, and must be restored.
     *
     * @throws IllegalStateException once it is published or discarded
     */
    public void discard() {
        engine.requirePending(this);
        engine.forget();
    }

    /** Holds no row value, so that it is safe to log. */
    @Override
    public String toString() {
        return operation() + " at " + position() + ", revision " + revision();
    }
}
