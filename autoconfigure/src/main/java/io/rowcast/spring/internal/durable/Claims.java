package io.rowcast.spring.internal.durable;

import io.rowcast.spring.internal.ledger.Clearances;
import io.rowcast.spring.internal.ledger.Courier;
import io.rowcast.spring.internal.read.RuleReader;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Who takes which durable subscription's batches. Thread-safe, and never waits. */
public final class Claims {

    /** Those that are claimed, or have been: a courier may free bytes after it has been closed. */
    private final Map<Long, Member> known = new ConcurrentHashMap<>();

    /** Joins its claim, or else makes one. It lasts until all have released it. */
    public synchronized Claim share(Member member, Supplier<Courier> courier) {
        Claim claim = member.claim;
        if (claim == null) {
            known.put(member.number, member);
            claim = new Claim(courier);
            member.claim = claim;
        }
        claim.handles++;
        return claim;
    }

    public synchronized void release(Member member, Claim claim) {
        if (--claim.handles == 0) {
            revoke(member, claim);
        }
    }

    /** Does nothing if it has another claim by now. */
    public synchronized void revoke(Member member, Claim claim) {
        if (claim.equals(member.claim)) {
            revoke(member);
        }
    }

    /** Ends its claim, whoever shares that. */
    public synchronized void revoke(Member member) {
        Claim claim = member.claim;
        member.claim = null;
        if (claim != null) {
            claim.courier().close();
            claim.revoked.complete(true);
        }
    }

    /** The same, for an edit or a new name. */
    public synchronized void displace(Member member) {
        Claim claim = member.claim;
        if (claim != null) {
            claim.displaced = true;
            revoke(member);
        }
    }

    /** Another instance may claim it, and must hear of its changes from now on. For the engine's turn. */
    public void remember(Member member) {
        member.watched = true;
        known.put(member.number, member);
    }

    /** Whether another instance may have claimed the backlog with this number. */
    public boolean isWatched(long number) {
        Member member = known.get(number);
        return member != null && member.watched;
    }

    public Clearances clearances(RuleReader rules) {
        return new MemberClearances(this, rules);
    }

    /** Moves its claim, if it has one, to the backlog that has taken the place of a discarded one. */
    public synchronized void renew(Member member) {
        Claim claim = member.claim;
        if (claim != null && known.putIfAbsent(member.number, member) == null) {
            try {
                claim.renew();
            } catch (RuntimeException e) {
                revoke(member);
                throw e;
            }
        }
    }

    /** The courier of its present backlog delivers nothing more. */
    void strand(Member member) {
        known.remove(member.number);
    }

    public void forget(Member member) {
        revoke(member);
        known.remove(member.number);
    }

    @Nullable
    Member find(long number) {
        return known.get(number);
    }

    List<Member> claimed() {
        return known.values().stream().filter(member -> member.claim != null).toList();
    }
}
