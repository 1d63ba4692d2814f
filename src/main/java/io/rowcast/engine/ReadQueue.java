package io.rowcast.engine;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The reads that are wanted, in the order asked. A demand is in it at most once, which coalesces its changes. */
final class ReadQueue {
    private final Set<Demand> ready = new LinkedHashSet<>();

    /** The tickets of the reads that have been neither installed nor failed. */
    private final TreeSet<Long> owed = new TreeSet<>();

    private final Deque<Waiter> waiters = new ArrayDeque<>();
    private long lastTicket;

    void want(Demand demand) {
        if (demand.ticket == 0) {
            demand.ticket = owe();
            enqueue(demand);
        }
    }

    /** Whoever waits for the reads that are wanted from now on also waits until this ticket is settled. */
    long owe() {
        owed.add(++lastTicket);
        return lastTicket;
    }

    @Nullable
    FencedRead next() {
        while (!ready.isEmpty()) {
            Demand demand = ready.iterator().next();
            FencedRead read = demand.startRead();
            if (read != null) {
                ready.remove(demand);
                read.ticket = demand.ticket;
                demand.ticket = 0;
                demand.wanted = false;
                demand.current = read;
                return read;
            }
            withdraw(demand);
        }
        return null;
    }

    /** The read has been installed, or its failure reported. */
    void answered(FencedRead read) {
        settle(takeTicket(read));
    }

    /** Whoever waited for the read waits until the caller settles the ticket. */
    long takeTicket(FencedRead read) {
        long ticket = read.ticket;
        read.ticket = 0;
        return ticket;
    }

    /** Asks again. Whoever waited for the read waits for the next. */
    void retry(FencedRead read) {
        Demand demand = read.demand;
        if (read.ticket != 0) {
            owed.remove(demand.ticket);
            demand.ticket = read.ticket;
            read.ticket = 0;
        }
        enqueue(demand);
        if (!demand.isNeeded()) {
            withdraw(demand);
        }
    }

    /** Whoever waits for the ticket waits for the read that a demand wants, if it wants one. */
    void handOver(long ticket, @Nullable Demand demand) {
        if (ticket != 0 && demand != null && demand.ticket > ticket) {
            owed.remove(demand.ticket);
            demand.ticket = ticket;
        } else {
            settle(ticket);
        }
    }

    void closed(FencedRead read) {
        read.demand.current = null;
        if (read.demand.wanted) {
            ready.add(read.demand);
        }
    }

    /** It needs no read after the current one. */
    void withdraw(Demand demand) {
        if (demand.wanted) {
            demand.wanted = false;
            ready.remove(demand);
            settle(demand.ticket);
            demand.ticket = 0;
        }
    }

    /** It needs not even the current one. It may be wanted again. */
    void cancel(Demand demand) {
        withdraw(demand);
        if (demand.current != null) {
            demand.current.cancel();
            answered(demand.current);
        }
    }

    void settle(long ticket) {
        if (owed.remove(ticket)) {
            runWaiters();
        }
    }

    void afterOwed(Runnable action) {
        waiters.add(new Waiter(lastTicket, action));
        runWaiters();
    }

    private void enqueue(Demand demand) {
        demand.wanted = true;
        if (demand.current == null) {
            ready.add(demand);
        }
    }

    private void runWaiters() {
        while (!waiters.isEmpty() && (owed.isEmpty() || owed.first() > waiters.element().lastTicket)) {
            waiters.remove().action.run();
        }
    }

    private record Waiter(long lastTicket, Runnable action) {}
}
