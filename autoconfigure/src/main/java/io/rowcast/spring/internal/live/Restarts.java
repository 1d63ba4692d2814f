package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.source.Subscribers;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Lets calls wait for capture while it starts again by itself, as after a schema change, and repeats those that it cuts off. */
final class Restarts {

    private final BooleanSupplier inListener;

    private Subscribers.Restart state = Subscribers.Restart.NONE;
    private long begun;

    /** @param inListener whether the current thread is one that a stop waits for */
    Restarts(BooleanSupplier inListener) {
        this.inListener = inListener;
    }

    synchronized void set(Subscribers.Restart now) {
        state = now;
        begun += now == Subscribers.Restart.UNDER_WAY ? 1 : 0;
        notifyAll();
    }

    synchronized Subscribers.Restart state() {
        return state;
    }

    <T> T outlasting(Deadline deadline, Supplier<T> call) {
        if (inListener.getAsBoolean()) {
            return call.get();
        }
        while (true) {
            long before = awaitEnd(deadline);
            try {
                return call.get();
            } catch (RowcastException e) {
                if (Discontinuity.isBehind(e)) {
                    awaitUnless(() -> begun != before, deadline);
                }
                if (!e.code().equals("UNAVAILABLE") || begun() == before || deadline.hasPassed()) {
                    throw e;
                }
            }
        }
    }

    private synchronized long begun() {
        return begun;
    }

    private synchronized long awaitEnd(Deadline deadline) {
        awaitUnless(() -> state != Subscribers.Restart.UNDER_WAY, deadline);
        return begun;
    }

    private void awaitUnless(BooleanSupplier condition, Deadline deadline) {
        try {
            deadline.await(this, condition);
        } catch (InterruptedException e) {
            throw Waits.interrupted(e);
        }
    }
}
