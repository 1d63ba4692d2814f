package io.rowcast.spring.internal.live;

import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Serving;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A listener's, consumer's or topic's standing wish for a durable subscription, until the next stop. {@link Seats} fills it. */
final class Seat {

    final Wish wish;
    final long fingerprint;

    /** Done once it has ended, other than by a stop. */
    final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    /** Null until it has been filled, and while another instance's version of the query is the stored one. */
    volatile @Nullable Handle handle;

    /** Its subscription as it was last found, perhaps under another id. */
    volatile @Nullable Member member;

    /** Whether it leaves the subscription to instances with another version of the query. */
    volatile boolean yields;

    /** The code that was last logged. */
    volatile String lastRefusal = "";

    Seat(Wish wish, long fingerprint) {
        this.wish = wish;
        this.fingerprint = fingerprint;
    }

    boolean isFor(String storedId) {
        Member found = member;
        return wish.id().equals(storedId) || (found != null && found.id().equals(storedId));
    }

    /** Only once it has been taken. */
    Member stored() {
        return Objects.requireNonNull(member);
    }

    @Nullable
    SubscriptionFailure failure() {
        if (!yields || ended.isDone()) {
            return stored().failure();
        }
        return new SubscriptionFailure(
                wish.id(), "SUPERSEDED", "another instance has edited its query, and delivers it while it runs", "");
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    void whenEnded(Runnable action) {
        ended.thenRun(action);
    }

    Serving serving() {
        Handle held = handle;
        return held == null ? Handle.servingOf(wish.plan()) : held.serving();
    }

    void close() {
        ended.complete(true);
        Handle held = handle;
        if (held != null) {
            held.revoke();
        }
    }
}
