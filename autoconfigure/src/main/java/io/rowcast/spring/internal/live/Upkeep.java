package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.durable.Claim;
import io.rowcast.spring.internal.durable.Fault;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Profiles;
import io.rowcast.spring.internal.live.Desk.Subject;
import io.rowcast.spring.internal.post.Address;
import io.rowcast.spring.internal.post.Letter;
import io.rowcast.spring.internal.post.Post;
import io.rowcast.spring.internal.read.Rules;
import io.rowcast.spring.internal.setup.Deadline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Keeps the stand-ins up to date with their owners and with the rules, and their owners with them. One thread at a time. */
final class Upkeep {

    private static final int PER_REQUEST = 500;

    private final StandIns standIns;
    private final Run run;
    private final Post post;
    private final Errands errands;
    private final Profiles profiles;

    /** What the owners have been told, by first number. */
    private final Map<Long, Holding> reported = new HashMap<>();

    Upkeep(StandIns standIns, Run run, Post post, Errands errands, Profiles profiles) {
        this.standIns = standIns;
        this.run = run;
        this.post = post;
        this.errands = errands;
        this.profiles = profiles;
    }

    /**
     * What fails is left for the next time.
     *
     * @param forgotten whether the owners may have forgotten what they were told
     */
    void run(boolean forgotten) {
        if (forgotten) {
            reported.replaceAll((number, holding) -> holding.inDoubt());
        }
        Map<Integer, Address> owners = post.company().owners();
        List<StandIn> stale =
                standIns.all().stream().filter(standIn -> standIn.stale).toList();
        inParts(stale, standIn -> ownerOf(standIn.member.told().owner(), owners), this::refresh);
        review();
        report(owners);
    }

    private void refresh(Address owner, List<StandIn> stale) {
        Letter request = Letter.asking(Subject.FIND);
        stale.forEach(standIn -> request.put(standIn.member.id()));
        long[] knownBefore =
                stale.stream().mapToLong(standIn -> standIn.knownThrough).toArray();
        long mark = standIns.mark();
        Map<String, Member> told = profiles.readAll(ask(owner, request), owner, mark).stream()
                .collect(Collectors.toMap(Member::id, member -> member, (one, same) -> one));
        for (int i = 0; i < stale.size(); i++) {
            standIns.refresh(stale.get(i), told.get(stale.get(i).member.id()), knownBefore[i]);
        }
    }

    /** Each instance reads the rules by itself, so it fails closed also while the owner is away or behind. */
    private void review() {
        Rules rules = run.database().rules().recent();
        for (StandIn standIn : standIns.all()) {
            Member member = standIn.member;
            if (!member.dependsOnRules()) {
                continue;
            }
            if (rules == null) {
                standIns.review(standIn, null, 0, Review.unknownRules(run));
            } else if (standIn.plannedUnder < rules.version()) {
                replan(standIn, rules);
            }
        }
    }

    private void replan(StandIn standIn, Rules rules) {
        try {
            standIns.review(standIn, run.watchingAll().plan(standIn.member, rules), rules.version(), null);
        } catch (RowcastException e) {
            boolean passing = Review.isPassing(e);
            standIns.review(
                    standIn, null, passing ? 0 : rules.version(), passing ? Review.doubt(run, e.detail()) : null);
        }
    }

    private void report(Map<Integer, Address> owners) {
        List<Holding> changes = new ArrayList<>();
        Set<Long> ended = new HashSet<>(reported.keySet());
        for (StandIn standIn : standIns.all()) {
            Member member = standIn.member;
            Claim claim = member.claim();
            if (claim != null) {
                Fault failure = Fault.from(claim.courier().failure());
                Holding now = new Holding(member.told().owner(), member.id(), member.firstNumber(), true, failure);
                ended.remove(now.firstNumber());
                if (!now.equals(reported.get(now.firstNumber()))) {
                    changes.add(now);
                }
            }
        }
        ended.forEach(number ->
                changes.add(Objects.requireNonNull(reported.get(number)).inDoubt()));
        inParts(changes, holding -> ownerOf(holding.owner(), owners), this::send);
    }

    private void send(Address owner, List<Holding> changes) {
        Letter request = Letter.asking(Subject.HOLDINGS);
        for (Holding one : changes) {
            Profiles.write(
                    one.failure(), request.put(one.id()).put(one.firstNumber()).put(one.isHeld()));
            reported.put(one.firstNumber(), one.inDoubt());
        }
        ask(owner, request);
        changes.forEach(one -> reported.compute(one.firstNumber(), (number, doubted) -> one.isHeld() ? one : null));
    }

    private Letter ask(Address owner, Letter request) {
        Deadline deadline = run.deadline();
        return errands.await(post.call(owner, request, deadline), deadline);
    }

    private static Optional<Address> ownerOf(Address former, Map<Integer, Address> owners) {
        return Optional.ofNullable(owners.get(former.duty()));
    }

    private static <T> void inParts(
            List<T> all, Function<T, Optional<Address>> ownerOf, BiConsumer<Address, List<T>> step) {
        all.stream().collect(Collectors.groupingBy(ownerOf)).forEach((owner, its) -> {
            try {
                for (int i = 0; owner.isPresent() && i < its.size(); i += PER_REQUEST) {
                    step.accept(owner.get(), its.subList(i, Math.min(its.size(), i + PER_REQUEST)));
                }
            } catch (RowcastException e) {
                LogFactory.getLog(Upkeep.class).debug("An owner of shards has not answered", e);
            }
        });
    }

    private record Holding(
            Address owner,
            String id,
            long firstNumber,
            boolean isHeld,
            @Nullable Fault failure) {

        /** As it is told once it has ended. Until then it differs from what holds, and so is told again. */
        Holding inDoubt() {
            return new Holding(owner, id, firstNumber, false, null);
        }
    }
}
