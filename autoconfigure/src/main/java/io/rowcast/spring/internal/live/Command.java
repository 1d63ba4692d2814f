package io.rowcast.spring.internal.live;

import io.rowcast.spring.internal.durable.Member;

/** What a subscription's owner does to it, for any instance. Each returns once that is stored. The names are sent. */
enum Command {
    PAUSE,
    RESUME,
    REBUILD,
    /** Gives 1 if there was a gap. */
    DISMISS_GAP,
    /** Adds a RESET, and a snapshot if it takes them. Gives the sequence from which on they follow. */
    RESET,
    DELETE;

    long carryOut(Durables durables, Member member) {
        return switch (this) {
            case PAUSE -> durables.change((engine, roster) -> count(roster.pause(member, true)));
            case RESUME -> resume(durables, member);
            case REBUILD -> {
                Rebuild.run(durables, member);
                yield 1;
            }
            case DISMISS_GAP -> durables.change((engine, roster) -> count(roster.dismissGap(member)));
            case RESET ->
                durables.change((engine, roster) -> {
                    long next = member.lastSequence() + 1;
                    roster.reset(engine, member);
                    return next;
                });
            case DELETE ->
                durables.change((engine, roster) -> {
                    roster.delete(engine, member);
                    return 1L;
                });
        };
    }

    private static long resume(Durables durables, Member member) {
        if (member.isPaused()) {
            return durables.change((engine, roster) -> count(roster.pause(member, false)));
        }
        durables.resume(member);
        return 1;
    }

    private static long count(boolean changed) {
        return changed ? 1 : 0;
    }
}
