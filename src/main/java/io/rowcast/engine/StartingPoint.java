package io.rowcast.engine;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The reads of one query, from which its subscribers start. All who wait when a read begins share it. */
abstract class StartingPoint extends Demand {
    /** For a set without members. There may be a million of these objects, and few have any. */
    private static final Set<ReadingSubscriber> NOBODY = Collections.emptySet();

    private Set<ReadingSubscriber> waiting = NOBODY;

    /** Those for whom the current read began. A later one must wait, or its snapshot could be older than itself. */
    private Set<ReadingSubscriber> starting = NOBODY;

    private int memberCount;

    StartingPoint(Reads reads) {
        super(reads);
    }

    /** The last member has left. */
    abstract void dispose();

    @Override
    boolean isNeeded() {
        return !waiting.isEmpty() || !starting.isEmpty();
    }

    final void join() {
        memberCount++;
    }

    final void leave() {
        if (--memberCount == 0) {
            dispose();
        }
    }

    final void enqueue(ReadingSubscriber member) {
        waiting = with(waiting, List.of(member));
        awaitedBySomeone();
    }

    /** A member has begun to wait. */
    void awaitedBySomeone() {
        want();
    }

    /** The member has no use for reads until it is enqueued again. */
    void drop(ReadingSubscriber member) {
        forget(member);
        if (!isNeeded()) {
            cancel();
        }
    }

    final boolean hasWaiting() {
        return !waiting.isEmpty();
    }

    final List<ReadingSubscriber> waiting() {
        return List.copyOf(waiting);
    }

    final boolean isStarting(ReadingSubscriber member) {
        return starting.contains(member);
    }

    final List<ReadingSubscriber> starting() {
        return List.copyOf(starting);
    }

    /** Call when a read begins. */
    final List<ReadingSubscriber> admitWaiting() {
        starting = with(starting, waiting);
        waiting = NOBODY;
        return starting();
    }

    /** Hands each member to the action, unless a listener has dropped it by then. */
    final void startEach(List<ReadingSubscriber> members, Consumer<ReadingSubscriber> action) {
        for (ReadingSubscriber member : members) {
            if (forget(member)) {
                action.accept(member);
            }
        }
    }

    /** Call when a read ends: those whom it has not started wait for the next. */
    final void putBackStarting() {
        waiting = with(waiting, starting);
        starting = NOBODY;
    }

    private boolean forget(ReadingSubscriber member) {
        boolean known = starting.remove(member) || waiting.remove(member);
        starting = starting.isEmpty() ? NOBODY : starting;
        waiting = waiting.isEmpty() ? NOBODY : waiting;
        return known;
    }

    private static Set<ReadingSubscriber> with(Set<ReadingSubscriber> members, Collection<ReadingSubscriber> more) {
        if (members.isEmpty()) {
            return more.isEmpty() ? NOBODY : new LinkedHashSet<>(more);
        }
        members.addAll(more);
        return members;
    }
}
