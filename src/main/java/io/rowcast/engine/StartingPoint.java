package io.rowcast.engine;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.queue.SpooledSnapshot;
import io.rowcast.internal.result.ResultShape;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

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

    /** Whether a member who waits now cannot start until a read is installed. */
    boolean needsReadToStart() {
        return true;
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

    /** Starts members from rows that the engine holds. If their snapshot finds no room, they are told so and go on waiting. */
    final void startFrom(
            ResultShape shape,
            Consumer<Consumer<@Nullable Object[]>> rows,
            List<ReadingSubscriber> members,
            Publisher publisher,
            BiConsumer<ReadingSubscriber, SpooledSnapshot> start) {
        if (members.isEmpty()) {
            return;
        }
        try (SpooledSnapshot snapshot = reads.newSnapshot(shape)) {
            try {
                if (members.stream().anyMatch(member -> member.options.snapshot())) {
                    rows.accept(snapshot::add);
                }
                snapshot.finish();
            } catch (RowcastException | UncheckedIOException noRoom) {
                String detail = "its snapshot did not fit on disk. It is tried again after the next transaction";
                members.forEach(member -> member.readFailed(publisher, ErrorCode.LIMIT_EXCEEDED.name(), detail));
                putBackStarting();
                releaseWaiters();
                return;
            }
            startEach(members, member -> start.accept(member, snapshot));
        }
    }

    final boolean hasMembers() {
        return memberCount > 0;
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
