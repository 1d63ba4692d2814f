package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Profiles;
import io.rowcast.spring.internal.live.Desk.Subject;
import io.rowcast.spring.internal.post.Address;
import io.rowcast.spring.internal.post.Letter;
import io.rowcast.spring.internal.post.Post;
import io.rowcast.spring.internal.setup.Deadline;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The shards as an instance sees them that owns none. A request waits for an owner, and follows the shard to its next. */
final class RemoteOwners implements Owner {

    private static final int PAGE = 1000;

    private final Durables durables;
    private final Post post;
    private final Errands errands;
    private final Profiles profiles;
    private final StandIns standIns;
    private volatile Map<Address, Set<String>> renamed = Map.of();

    RemoteOwners(Durables durables, Post post, Errands errands, Profiles profiles, StandIns standIns) {
        this.durables = durables;
        this.post = post;
        this.errands = errands;
        this.profiles = profiles;
        this.standIns = standIns;
    }

    @Override
    public @Nullable Member find(String id, Deadline deadline) {
        Letter request = Letter.asking(Subject.FIND).put(id);
        List<Member> found = withOwners(deadline, owners -> ask(List.of(homeOf(id, owners)), request, deadline));
        if (found.isEmpty()) {
            // With the owners as they are after that answer, since a shard is loaded again for a rename.
            found = withOwners(deadline, owners -> ask(hostsOfRenamed(id, owners, deadline), request, deadline));
        }
        return found.isEmpty() ? null : found.get(0);
    }

    @Override
    public List<Member> findAhead(List<String> ids) {
        List<Member> found = new ArrayList<>();
        for (int from = 0; from < ids.size(); from += PAGE) {
            Letter request = Letter.asking(Subject.FIND);
            ids.subList(from, Math.min(from + PAGE, ids.size())).forEach(request::put);
            Deadline deadline = durables.run().deadline();
            found.addAll(withOwners(deadline, owners -> ask(owners.values(), request, deadline)));
        }
        return found;
    }

    @Override
    public List<Member> page(String after, int limit, Set<Filter> filters) {
        Letter request = Letter.asking(Subject.PAGE).put(after).put(limit);
        filters.forEach(filter -> request.put(filter.name()));
        Deadline deadline = durables.run().deadline();
        return withOwners(deadline, owners -> ask(owners.values(), request, deadline)).stream()
                .sorted(Comparator.comparing(Member::id))
                .limit(limit)
                .toList();
    }

    @Override
    public Stream<Member> all() {
        return Stream.iterate(
                        page("", PAGE, Set.of()),
                        page -> !page.isEmpty(),
                        page -> page(page.get(page.size() - 1).id(), PAGE, Set.of()))
                .flatMap(List::stream);
    }

    @Override
    public int countClients(String idPrefix) {
        return (int) sum(Letter.asking(Subject.COUNT).put(idPrefix));
    }

    @Override
    public long carryOut(Command command, Member member, Deadline deadline) {
        Letter request = Letter.asking(Subject.COMMAND)
                .put(command.name())
                .put(member.id())
                .put(member.firstNumber());
        return withOwners(
                        deadline,
                        owners -> errands.await(post.call(ownerOf(member, owners), request, deadline), deadline))
                .number();
    }

    @Override
    public long dismissGaps() {
        return sum(Letter.asking(Subject.DISMISS_GAPS));
    }

    @Override
    public @Nullable Handle subscribe(Wish wish, @Nullable Member stored, long seen, Deadline deadline) {
        Letter request = Letter.asking(Subject.DEFINE)
                .put(stored == null ? wish.id() : stored.id())
                .put(profiles.write(wish.terms()))
                .put(seen);
        return withOwners(deadline, owners -> {
                    Address owner = stored == null ? homeOf(wish.id(), owners) : ownerOf(stored, owners);
                    long mark = standIns.mark();
                    Letter answer = errands.await(post.call(owner, request, deadline), deadline);
                    boolean isNew = answer.flag();
                    return profiles.readAll(answer, owner, mark).stream()
                            .findFirst()
                            .map(member -> standIns.claim(wish, member, isNew));
                })
                .orElse(null);
    }

    @Override
    public @Nullable Handle join(Wish wish, Member stored) {
        return standIns.claim(wish, stored, false);
    }

    /** Returns once each owner has stored all that was committed before, and has told of it. */
    void sync(Deadline deadline) {
        withOwners(deadline, owners -> answers(owners.values(), Letter.asking(Subject.SYNC), deadline));
    }

    /** One that has been renamed stays in its shard. Each owner is asked once which those are. */
    private List<Address> hostsOfRenamed(String id, Map<Integer, Address> owners, Deadline deadline) {
        if (owners.size() == 1) {
            return List.of();
        }
        Map<Address, Set<String>> known = new HashMap<>(renamed);
        known.keySet().retainAll(Set.copyOf(owners.values()));
        List<Address> unasked =
                owners.values().stream().filter(one -> !known.containsKey(one)).toList();
        answers(unasked, Letter.asking(Subject.RENAMED), deadline).forEach((owner, answer) -> {
            Set<String> ids = new HashSet<>();
            while (answer.hasMore()) {
                ids.add(answer.text());
            }
            known.put(owner, ids);
        });
        renamed = known;
        return known.entrySet().stream()
                .filter(one -> one.getValue().contains(id))
                .map(Map.Entry::getKey)
                .toList();
    }

    private long sum(Letter request) {
        Deadline deadline = durables.run().deadline();
        return withOwners(deadline, owners -> answers(owners.values(), request, deadline)).values().stream()
                .mapToLong(Letter::number)
                .sum();
    }

    private List<Member> ask(Collection<Address> owners, Letter request, Deadline deadline) {
        long mark = standIns.mark();
        return answers(owners, request, deadline).entrySet().stream()
                .flatMap(answer -> profiles.readAll(answer.getValue(), answer.getKey(), mark).stream())
                .toList();
    }

    private Map<Address, Letter> answers(Collection<Address> owners, Letter request, Deadline deadline) {
        Map<Address, CompletableFuture<Letter>> calls = new HashMap<>();
        owners.forEach(owner -> calls.put(owner, post.call(owner, request, deadline)));
        Map<Address, Letter> answers = new HashMap<>();
        calls.forEach((owner, call) -> answers.put(owner, errands.await(call, deadline)));
        return answers;
    }

    private <T> T withOwners(Deadline deadline, Function<Map<Integer, Address>, T> attempt) {
        while (true) {
            Map<Integer, Address> owners = post.company().owners();
            try {
                if (coverAllShards(owners)) {
                    return attempt.apply(owners);
                }
            } catch (RowcastException e) {
                if (!Post.isGone(e)) {
                    throw e;
                }
            }
            errands.pause(deadline, "no instance has taken over the durable subscriptions in time");
        }
    }

    private boolean coverAllShards(Map<Integer, Address> owners) {
        if (owners.containsKey(Address.ALL_SHARDS)) {
            return owners.size() == 1;
        }
        return !owners.isEmpty() && owners.size() == durables.store().shards();
    }

    private Address homeOf(String id, Map<Integer, Address> owners) {
        Address all = owners.get(Address.ALL_SHARDS);
        return all != null
                ? all
                : Objects.requireNonNull(owners.get(durables.store().shardOf(id)));
    }

    private Address ownerOf(Member member, Map<Integer, Address> owners) {
        Address owner = owners.get(member.told().owner().duty());
        return owner != null ? owner : homeOf(member.id(), owners);
    }
}
