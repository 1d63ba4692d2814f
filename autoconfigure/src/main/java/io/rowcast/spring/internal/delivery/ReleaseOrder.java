package io.rowcast.spring.internal.delivery;

import org.jspecify.annotations.Nullable;

/**
 * Releases transactions in commit order, each once its own work and all earlier work is done. Thread-safe.
 *
 * <p>Only transactions with unfinished work are kept, in a linked list. One that finishes early hands its release to
 * the one before it, in place of that one's own. So the list is never longer than the holds are many, however long one
 * listener is stuck while others go on.
 */
final class ReleaseOrder {

    private @Nullable Ticket last;
    private long opened;
    private boolean closed;

    /** Starts the next transaction, with one hold that {@link Ticket#seal} gives up. */
    synchronized Ticket open() {
        Ticket ticket = new Ticket(opened++);
        ticket.before = last;
        if (last != null) {
            last.after = ticket;
        }
        last = ticket;
        return ticket;
    }

    /** Nothing is released after this. */
    synchronized void close() {
        closed = true;
    }

    private void remove(Ticket ticket) {
        Ticket before = ticket.before;
        Ticket after = ticket.after;
        if (after == null) {
            last = before;
        } else {
            after.before = before;
        }
        if (before != null) {
            before.after = after;
            before.release = ticket.release == null ? before.release : ticket.release;
        } else if (ticket.release != null && !closed) {
            ticket.release.run();
        }
    }

    /** One transaction's unfinished work. */
    final class Ticket {

        private final long number;
        private int holds = 1;
        private @Nullable Runnable release;
        private @Nullable Ticket before;
        private @Nullable Ticket after;

        private Ticket(long number) {
            this.number = number;
        }

        boolean isBefore(Ticket other) {
            return number < other.number;
        }

        void hold() {
            synchronized (ReleaseOrder.this) {
                holds++;
            }
        }

        void done() {
            synchronized (ReleaseOrder.this) {
                if (--holds == 0) {
                    remove(this);
                }
            }
        }

        /** All its work is queued; or, without a release, the source will send the transaction again. */
        void seal(@Nullable Runnable onRelease) {
            synchronized (ReleaseOrder.this) {
                release = onRelease;
                done();
            }
        }
    }
}
