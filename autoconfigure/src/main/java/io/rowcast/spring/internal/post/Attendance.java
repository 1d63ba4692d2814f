package io.rowcast.spring.internal.post;

import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.store.Mailbox;
import io.rowcast.spring.internal.store.Mailbox.Presence;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * This instance's row, and its watch on the others'. No clocks are compared: an instance is dead once another has seen its
 * beat stand still for the time-out. One thread at a time.
 */
final class Attendance {

    private static final int BEATS_PER_TIMEOUT = 10;

    private final Mailbox mailbox;
    private final long id;
    private final Duration timeout;
    private final Map<Long, Seen> seen = new HashMap<>();
    private Presence own;
    private Deadline nextBeat = Deadline.after(Duration.ZERO);

    Attendance(Mailbox mailbox, long id, Duration timeout) {
        this.mailbox = mailbox;
        this.id = id;
        this.timeout = timeout;
        this.own = new Presence(id, 0, "");
    }

    /** Adds its row, also after another has taken it for dead. */
    void enter(String duties, List<Long> replaced) {
        own = new Presence(id, own.beat() + 1, duties);
        mailbox.enter(own, replaced);
    }

    /** Writes only if its duties have changed, or another is watching and a beat is due. Says whether it has. */
    boolean beat(String duties, boolean watched) {
        if (duties.equals(own.duties()) && !(watched && nextBeat.hasPassed())) {
            return false;
        }
        Presence next = new Presence(id, own.beat() + 1, duties);
        mailbox.update(next);
        own = next;
        nextBeat = Deadline.after(timeout.dividedBy(BEATS_PER_TIMEOUT));
        return true;
    }

    /** Removes the rows of those that have been silent for too long. The next look shows whether they are gone. */
    void watch(List<Presence> others) {
        seen.keySet().retainAll(others.stream().map(Presence::instance).toList());
        for (Presence other : others) {
            Seen last = seen.get(other.instance());
            if (last == null || last.beat() != other.beat()) {
                seen.put(other.instance(), new Seen(other.beat(), Deadline.after(timeout)));
            } else if (last.dead().hasPassed()) {
                mailbox.evict(other);
            }
        }
    }

    /** What kept this one from the store may have kept the others too. */
    void startWatchAnew() {
        seen.clear();
    }

    private record Seen(long beat, Deadline dead) {}
}
