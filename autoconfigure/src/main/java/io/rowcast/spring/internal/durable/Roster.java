package io.rowcast.spring.internal.durable;

import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.engine.Registration;
import io.rowcast.engine.Request;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.delivery.Delivery;
import io.rowcast.spring.internal.delivery.FailureReporter;
import io.rowcast.spring.internal.post.News;
import io.rowcast.spring.internal.post.Post;
import io.rowcast.spring.internal.store.Ledger;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The durable subscriptions of one engine. Whatever changes one goes into the journal in the same turn. Any thread may look
 * one up; all else is for the engine's turn.
 */
public final class Roster {

    private static final String GAP = "GAP";

    /** One that is past its quota goes on by itself once its backlog is this many times smaller. */
    private static final int DRAINED = 10;

    private final Map<String, Member> members = new ConcurrentHashMap<>();
    private final NavigableSet<String> clientIds = new ConcurrentSkipListSet<>();
    private final Definitions definitions;
    private final SourceState source;
    private final Cuts cuts;
    private final Claims claims;
    private final Delivery delivery;
    private final Function<Table, String> identities;
    private final long quota;
    private final Post post;

    /** Counted, because the set's size is not kept. */
    private final AtomicInteger clients = new AtomicInteger();

    Roster(
            Definitions definitions,
            SourceState source,
            Cuts cuts,
            Claims claims,
            Delivery delivery,
            Function<Table, String> identities,
            long quota,
            Post post) {
        this.definitions = definitions;
        this.source = source;
        this.cuts = cuts;
        this.claims = claims;
        this.delivery = delivery;
        this.identities = identities;
        this.quota = quota;
        this.post = post;
    }

    public @Nullable Member find(String id) {
        return members.get(id);
    }

    public boolean contains(Member member) {
        return member.equals(members.get(member.id));
    }

    public Stream<Member> all() {
        return members.values().stream();
    }

    public int countClients(String idPrefix) {
        if (idPrefix.isEmpty()) {
            return clients.get();
        }
        return (int) clientIds.tailSet(idPrefix).stream()
                .takeWhile(id -> id.startsWith(idPrefix))
                .count();
    }

    /** Takes in one that the store holds, under this id from now on. It is not registered yet. */
    public Member load(
            String state,
            Map.Entry<byte[], byte[]> definition,
            String id,
            LongFunction<Ledger.@Nullable Extent> extents) {
        Member member = definitions.read(state, definition);
        Ledger.Extent extent = extents.apply(member.number);
        member.sequence = member.discardedThrough;
        if (extent != null) {
            member.sequence = Math.max(member.sequence, extent.lastSequence());
            member.addBytes(extent.bytes());
        }
        if (!id.equals(member.id)) {
            member.id = id;
            save(member);
        }
        add(member);
        return member;
    }

    /** Drops the engine's entries of a state that none of its members goes on from. */
    public void clear(String state, List<Member> itsMembers) {
        cuts.journal().removeAll(state, new byte[0]);
        itsMembers.forEach(this::save);
    }

    /** It is not registered yet. */
    public Member create(String id, Terms terms, String state) {
        Member member = new Member(source.nextNumber(), id, terms, state);
        add(member);
        return member;
    }

    /** For a state that differs, it must not be registered. */
    public void define(Member member, Terms terms, String state) {
        if (!state.equals(member.state)) {
            definitions.remove(member, cuts.journal());
        }
        if (!terms.query().sql().equals(member.terms.query().sql())) {
            member.editedAfter = member.sequence;
        }
        definitions.supersede(member, terms);
        member.terms = terms;
        member.state = state;
        save(member);
    }

    /** Starts it afresh. One that is past its quota stays so. */
    public Registration register(SubscriptionEngine engine, Member member, Request request, List<Table> tables) {
        Registration registration = engine.register(request.durable(member.state, member.number));
        member.refusal = null;
        member.keepsState = registration.tier() != Tier.MATCH;
        restored(member, registration, tables);
        if (member.overQuota != null) {
            engine.suspend(member.id);
        }
        save(member);
        return registration;
    }

    public void restored(Member member, Registration registration, List<Table> tables) {
        member.registration = registration;
        member.tables = tables;
        tables.forEach(table -> source.addReader(table, identities));
    }

    public void unregister(SubscriptionEngine engine, Member member) {
        Registration registration = member.registration;
        if (registration != null) {
            delivery.starts().cancel(registration);
            engine.unregister(member.id);
            member.tables.forEach(source::removeReader);
        }
        member.registration = null;
        member.tables = List.of();
        member.inexact = null;
    }

    public void delete(SubscriptionEngine engine, Member member) {
        if (members.remove(member.id, member)) {
            if (clientIds.remove(member.id)) {
                clients.decrementAndGet();
            }
            claims.forget(member);
            changed(member);
            unregister(engine, member);
            definitions.remove(member, cuts.journal());
            cuts.journal().delete(member);
        }
    }

    /**
     * Drops all that waits for one that is not registered, in the same commit as the rest of this turn. Its sequence goes on.
     * Its claim must then be renewed or revoked.
     */
    public void discardBacklog(Member member) {
        claims.strand(member);
        definitions.remove(member, cuts.journal());
        cuts.journal().delete(member);
        member.number = source.nextNumber();
        member.discardedThrough = member.sequence;
        member.amidTransaction = false;
        member.overQuota = null;
        member.forgetBytes();
        save(member);
    }

    /** Lets its backlog be delivered while the rules have this version. Any thread may call it. */
    public void authorise(Member member, long version) {
        member.clearedUnder = version;
        member.doubt = null;
        Claim claim = member.claim;
        if (claim != null) {
            claim.courier().wake();
        }
    }

    /** Tells whoever has claimed it why it is held, unless that has been done. Any thread may call it. */
    public void explainHold(Member member, Fault reason) {
        if (member.doubt == null) {
            member.doubt = reason;
            if (member.claim != null) {
                delivery.report(reason.of(member.id));
                member.signal();
            }
        }
    }

    /** Gives it a RESET, and a snapshot if it takes them. One that collects nothing gets that when it goes on. */
    public void reset(SubscriptionEngine engine, Member member) {
        if (member.registration != null && member.overQuota == null && contains(member)) {
            engine.reset(member.id, delivery.results());
        }
    }

    /** Records why one that is not registered collects nothing. Its last valid position stays the first one recorded. */
    public SubscriptionFailure refuse(Member member, RowcastException cause) {
        Fault earlier = member.refusal;
        boolean discards = isDenied(member, cause);
        if (discards && member.sequence > member.discardedThrough) {
            discardBacklog(member);
        }
        Fault refusal = new Fault(
                cause.code(),
                (discards ? "its backlog is discarded, and it" : "it")
                        + " collects nothing until its stored query works again, and then goes on with a RESET."
                        + " The query is refused: " + cause.detail(),
                earlier == null ? cuts.position() : earlier.position());
        member.refusal = refusal;
        if (!refusal.equals(earlier)) {
            save(member);
        }
        if (member.dependsOnRules()) {
            claims.revoke(member);
        }
        return refusal.of(member.id);
    }

    public Fault gap(String reason) {
        return new Fault(GAP, "changes were missed: " + reason, cuts.position());
    }

    /** It stays until it is dismissed. */
    public SubscriptionFailure record(Member member, Fault gap) {
        member.gap = gap;
        save(member);
        return gap.of(member.id);
    }

    /** Holds its delivery, or lets that go on. Returns whether this has changed anything. */
    public boolean pause(Member member, boolean paused) {
        if (member.paused == paused || !contains(member)) {
            return false;
        }
        member.paused = paused;
        save(member);
        Claim claim = member.claim;
        if (claim != null) {
            claim.courier().wake();
            member.signal();
        }
        return true;
    }

    public boolean dismissGap(Member member) {
        boolean dismissed = member.gap != null && contains(member);
        if (dismissed) {
            member.gap = null;
            save(member);
        }
        return dismissed;
    }

    /**
     * Lets one that has been past its quota go on.
     *
     * @throws RowcastException if it still is
     */
    public void resume(SubscriptionEngine engine, Member member) {
        Fault stop = member.overQuota;
        if (stop == null || !contains(member)) {
            return;
        }
        if (member.bytes() >= quota) {
            throw new RowcastException(
                    stop.code(),
                    "the backlog of subscription '" + member.id + "' is still past rowcast.delivery.quota",
                    null);
        }
        member.overQuota = null;
        delivery.report(
                record(member, gap("its backlog had been past rowcast.delivery.quota since " + stop.position())));
        reset(engine, member);
        member.signal();
    }

    /** Has the rows of one that had too many loaded again. If they still are, it fails as before. */
    public void retainAgain(SubscriptionEngine engine, Member member) {
        SubscriptionFailure stop = member.inexact;
        if (stop != null && FailureReporter.isPastRetainedSize(stop) && contains(member)) {
            delivery.report(record(member, gap("it had had too many rows to retain since " + stop.position())));
            reset(engine, member);
        }
    }

    /** Whether it is past its quota no longer, by a wide margin. Any thread may ask. */
    public boolean hasDrained(Member member) {
        return member.overQuota != null && member.bytes() <= quota / DRAINED;
    }

    /** Whether it takes the next batch. It is stopped only where a transaction begins, so it keeps each whole. */
    boolean admits(Member member) {
        if (member.overQuota == null && !member.amidTransaction && member.bytes() >= quota) {
            Fault stop = new Fault(
                    "QUOTA_EXCEEDED",
                    "its backlog is past rowcast.delivery.quota, so it collects nothing after this position. It keeps"
                            + " what it has, and goes on with a RESET once nine tenths of the quota are free",
                    cuts.position());
            member.overQuota = stop;
            save(member);
            delivery.turns().defer(engine -> {
                if (member.overQuota != null && contains(member)) {
                    engine.suspend(member.id);
                }
            });
            delivery.report(stop.of(member.id));
            member.signal();
        }
        return member.overQuota == null;
    }

    /** The application keeps its own backlog when a table gains row security: it may see every row. */
    private static boolean isDenied(Member member, RowcastException cause) {
        return cause.code().equals("ACCESS_DENIED")
                ? member.terms.options().caller() != null
                : cause.code().equals("ROW_SECURITY") && member.terms.owner() == Terms.Owner.CLIENT;
    }

    private void add(Member member) {
        members.put(member.id, member);
        if (member.terms.owner() == Terms.Owner.CLIENT) {
            clientIds.add(member.id);
            clients.incrementAndGet();
        }
    }

    /** Tells the instances that may have claimed it to ask again. */
    void changed(Member member) {
        if (member.watched) {
            post.tell(News.CHANGED, member.firstNumber, 0);
        }
    }

    private void save(Member member) {
        definitions.write(member, cuts.journal());
        changed(member);
    }
}
