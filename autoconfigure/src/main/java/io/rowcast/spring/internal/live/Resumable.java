package io.rowcast.spring.internal.live;

import io.rowcast.spring.internal.delivery.Lane;
import org.jspecify.annotations.Nullable;

/** A subscription that was made at run time, and goes on when Rowcast starts again in the same application. */
interface Resumable {

    /** Null if it is durable. */
    @Nullable
    Lane lane();

    void pause(Run stopped);

    /** Rowcast has stopped, and will not start again at once. */
    default void strand() {}

    /** Takes it to the new engine, and returns the wait for its start. One that cannot go on ends with a failure. */
    Runnable resume(Run run, Durables durables);
}
