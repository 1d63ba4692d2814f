package io.rowcast.internal.queue;

import java.util.concurrent.atomic.AtomicLong;

/** Bytes that many threads share. */
public final class Allowance {
    private final long limit;
    private final AtomicLong used = new AtomicLong();

    public Allowance(long limit) {
        this.limit = limit;
    }

    public long limit() {
        return limit;
    }

    /** Takes the bytes if they fit. */
    public boolean tryTake(long bytes) {
        if (used.addAndGet(bytes) <= limit) {
            return true;
        }
        giveBack(bytes);
        return false;
    }

    public void giveBack(long bytes) {
        used.addAndGet(-bytes);
    }

    /** Even if they do not fit. */
    public void take(long bytes) {
        used.addAndGet(bytes);
    }

    public long used() {
        return used.get();
    }

    public boolean isExceeded() {
        return used.get() > limit;
    }
}
