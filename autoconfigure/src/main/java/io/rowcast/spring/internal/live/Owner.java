package io.rowcast.spring.internal.live;

import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.setup.Deadline;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whoever owns the shards: this instance, or others that are asked through the store. A call that changes something returns once
 * that is stored. Thread-safe.
 */
interface Owner {

    /** For {@link #subscribe}: whatever is stored may be edited. */
    long ANY = -1;

    /** The same: nothing was stored. */
    long NONE = 0;

    @Nullable
    Member find(String id, Deadline deadline);

    /** Those of them that are worth finding before they are needed. They can be claimed however late. */
    List<Member> findAhead(List<String> ids);

    /** The first by id that come after one, and pass all of the filters. */
    List<Member> page(String after, int limit, Set<Filter> filters);

    /** By id. */
    Stream<Member> all();

    int countClients(String idPrefix);

    long carryOut(Command command, Member member, Deadline deadline);

    long dismissGaps();

    /**
     * Makes, edits or finds a subscription, and claims it. Returns once no later commit can be missed.
     *
     * @param stored as it was found; null to make it
     * @param seen the fingerprint that an edit may replace
     * @return null if another instance has made or edited it meanwhile
     */
    @Nullable
    Handle subscribe(Wish wish, @Nullable Member stored, long seen, Deadline deadline);

    /** Claims one as it was found. Null if it has been deleted. */
    @Nullable
    Handle join(Wish wish, Member stored);

    /** Selects subscriptions. The names are sent. */
    enum Filter {
        FAILING,
        /** Whoever knows an anonymous client's id can read its subscription. */
        NO_SECRETS,
        /** Those that health names. */
        IN_NEED,
        /** Those that any version has declared. */
        DECLARED;

        boolean passes(Member member) {
            return switch (this) {
                case FAILING -> member.failure() != null;
                case DECLARED -> member.terms().owner() == Terms.Owner.DECLARATION;
                case NO_SECRETS -> !isClients(member) || !member.id().startsWith("anonymous/");
                case IN_NEED ->
                    !isClients(member) && (member.failure() != null || member.isPaused() || !member.isClaimed());
            };
        }

        private static boolean isClients(Member member) {
            return member.terms().owner() == Terms.Owner.CLIENT;
        }
    }
}
