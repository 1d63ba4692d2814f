package io.rowcast.internal.queue;

/** What one owner has taken of a heap that it shares. */
public final class Room {

    private final Allowance heap;
    private long taken;
    private boolean closed;

    public Room(Allowance heap) {
        this.heap = heap;
    }

    /** Takes the bytes if they fit, or gives them back if they are negative. */
    public synchronized boolean resize(long bytes) {
        if (closed) {
            return true;
        }
        if (bytes < 0) {
            heap.giveBack(-bytes);
        } else if (!heap.tryTake(bytes)) {
            return false;
        }
        taken += bytes;
        return true;
    }

    /** For heap that is in use already, and so is counted even if it does not fit. */
    public synchronized void correct(long bytes) {
        if (!closed) {
            heap.take(bytes);
            taken += bytes;
        }
    }

    public synchronized long taken() {
        return taken;
    }

    /** Gives all back, and counts nothing from then on. */
    public synchronized void close() {
        resize(-taken);
        closed = true;
    }
}
