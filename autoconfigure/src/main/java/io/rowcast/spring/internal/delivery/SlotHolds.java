package io.rowcast.spring.internal.delivery;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Which transactions one lane's unfinished entries keep from being released. Holding one holds all after it, so a long
 * backlog needs only a few: each covers a stretch that grows with the backlog. A million entries take about 2,400.
 */
final class SlotHolds {

    private static final int EXACT = 256;

    private final Deque<Hold> holds = new ArrayDeque<>();
    private long finished;

    /** The entries up to this count come from the ticket's transaction, or from later ones. */
    void hold(ReleaseOrder.Ticket ticket, long added) {
        Hold last = holds.peekLast();
        if (last != null
                && (last.ticket.equals(ticket)
                        || (last.ticket.isBefore(ticket) && last.end - last.start < (added - finished) / EXACT))) {
            last.end = added;
        } else {
            ticket.hold();
            holds.add(new Hold(ticket, last == null ? finished : last.end, added));
        }
    }

    void finish(long count) {
        finished = count;
        while (!holds.isEmpty() && holds.element().end <= count) {
            holds.remove().ticket.done();
        }
    }

    int size() {
        return holds.size();
    }

    private static final class Hold {
        final ReleaseOrder.Ticket ticket;
        final long start;
        long end;

        Hold(ReleaseOrder.Ticket ticket, long start, long end) {
            this.ticket = ticket;
            this.start = start;
            this.end = end;
        }
    }
}
