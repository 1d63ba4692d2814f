package io.rowcast.spring.internal.ledger;

import io.rowcast.spring.internal.store.Ledger.Cursor;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What an operator wants done with parked changes and a paused batch. */
final class Decision implements Claim.Request {

    private final boolean discards;
    private final @Nullable Cursor only;
    private final CompletableFuture<Long> answer = new CompletableFuture<>();
    private long settled;

    /** @param only null for all */
    Decision(boolean discards, @Nullable Cursor only) {
        this.discards = discards;
        this.only = only;
    }

    @Override
    public CompletableFuture<Long> answer() {
        return answer;
    }

    boolean discards(Cursor place) {
        return discards && concerns(place);
    }

    boolean retries(Cursor place) {
        return !discards && concerns(place);
    }

    /** This change or batch has been delivered or discarded. */
    void settled(Cursor place) {
        settled += concerns(place) ? 1 : 0;
    }

    void finish() {
        answer.complete(settled);
    }

    private boolean concerns(Cursor place) {
        return only == null || only.equals(place);
    }
}
