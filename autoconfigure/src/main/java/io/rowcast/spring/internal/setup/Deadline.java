package io.rowcast.spring.internal.setup;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** The moment by which several waits must all be over. */
public final class Deadline {

    private final long nanos;

    private Deadline(long nanos) {
        this.nanos = nanos;
    }

    public static Deadline after(Duration timeout) {
        return new Deadline(System.nanoTime() + timeout.toNanos());
    }

    public boolean hasPassed() {
        return System.nanoTime() - nanos >= 0;
    }

    /** At least 1, because both the JDK and PostgreSQL read a timeout of 0 as "for ever". */
    public long remainingMillis() {
        return Math.max(1, Duration.ofNanos(nanos - System.nanoTime()).toMillis());
    }

    /** Waits for a thread's end, at most until this moment. An interrupt ends the wait, and stays set. */
    public void join(Thread thread) {
        try {
            thread.join(remainingMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Waits on a monitor until a condition holds, and says whether it did by this moment. */
    public boolean await(Object monitor, BooleanSupplier condition) throws InterruptedException {
        synchronized (monitor) {
            while (!condition.getAsBoolean()) {
                if (hasPassed()) {
                    return false;
                }
                monitor.wait(remainingMillis());
            }
            return true;
        }
    }

    /** Sleeps before another attempt, and says whether there is to be one. */
    public boolean pause(Duration pause) throws InterruptedException {
        if (hasPassed()) {
            return false;
        }
        Thread.sleep(Math.min(pause.toMillis(), remainingMillis()));
        return true;
    }
}
