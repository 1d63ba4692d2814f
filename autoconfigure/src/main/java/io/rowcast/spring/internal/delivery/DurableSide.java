package io.rowcast.spring.internal.delivery;

import io.rowcast.engine.ResultListener;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.spring.internal.setup.Deadline;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The durable subscriptions' part in an engine's work. It gets the results that are for no lane. */
public interface DurableSide {

    // These are for the engine's turn.

    ResultListener results();

    boolean has(String id);

    /** A transaction has been published. The release is run once its position is stored. */
    void committed(String position, Runnable release);

    /** A transaction may have been published in part, so nothing more may be stored. */
    void spoil(String reason);

    void turnEnded(SubscriptionEngine engine);

    void captureEnded(String reason, String position);

    // These take no turn, or take their own.

    /** Why capture has to stop; null if it need not. */
    @Nullable
    String whyBroken();

    /** Whether so much waits for the store that capture has to wait too. */
    boolean isFull();

    /** Waits for at most this long until it is no longer full. */
    void awaitRoom(Duration timeout) throws InterruptedException;

    /** Waits until all that the engine has published has been stored and, where it is claimed, delivered. */
    void awaitDelivered(SyncWait wait) throws InterruptedException;

    /** Whether this thread is calling a listener. */
    boolean ownsCurrentThread();

    /** Stores what is left and lets listeners finish, by the deadline. A second call does nothing. */
    void stop(Deadline deadline);
}
