package io.rowcast.spring.internal.durable;

import io.rowcast.engine.SubscriptionEngine;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gathers what the engine has done since the last cut. A cut is all of that as of one turn, so the store never holds a
 * position without its state and its batches. For the engine's turn.
 */
final class Cuts {

    private final Supplier<Journal> journals;
    private final SourceState source;
    private final Supplier<@Nullable ByteBuffer> notes;

    private Journal journal;
    private String position;
    private String lastCut;
    private Runnable release = () -> {};
    private @Nullable CompletableFuture<Boolean> awaited;
    private boolean halted;

    Cuts(Supplier<Journal> journals, SourceState source, Supplier<@Nullable ByteBuffer> notes, String position) {
        this.notes = notes;
        this.journals = journals;
        this.source = source;
        this.journal = journals.get();
        this.position = position;
        this.lastCut = position;
    }

    Journal journal() {
        return journal;
    }

    /** Where the last transaction ends that has been published in full. */
    String position() {
        return position;
    }

    void committed(String end, Runnable onStored) {
        position = end;
        release = onStored;
    }

    /** Done once all that has happened by now is in the store; false if it never will be. */
    CompletableFuture<Boolean> stored() {
        if (awaited == null) {
            awaited = halted ? CompletableFuture.completedFuture(false) : new CompletableFuture<>();
        }
        return awaited;
    }

    boolean isDue(SubscriptionEngine engine) {
        return !halted && (awaited != null || hasContents(engine));
    }

    /**
     * Null if there is nothing to write. The last cut must be in the store.
     *
     * @param evenBare whether a new position alone is worth writing
     */
    @Nullable
    Cut take(SubscriptionEngine engine, boolean evenBare) {
        if (halted) {
            return null;
        }
        CompletableFuture<Boolean> stored = stored();
        if (!hasContents(engine) && (!evenBare || position.equals(lastCut))) {
            awaited = null;
            stored.complete(true);
            return null;
        }
        engine.checkpoint(journal);
        source.writeChanges(journal, notes.get());
        Cut cut = new Cut(position, journal, release, stored);

        lastCut = position;
        journal = journals.get();
        release = () -> {};
        awaited = null;
        return cut;
    }

    /** No further cut is taken. */
    void halt() {
        halted = true;
        journal.close();
        stored().complete(false);
    }

    private boolean hasContents(SubscriptionEngine engine) {
        return !journal.isEmpty() || source.hasChanged() || engine.needsCheckpoint();
    }

    /** @param release lets the source forget the position */
    record Cut(String position, Journal journal, Runnable release, CompletableFuture<Boolean> stored) {}
}
