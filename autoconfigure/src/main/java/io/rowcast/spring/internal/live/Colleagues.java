package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.delivery.SyncWait;
import io.rowcast.spring.internal.durable.Claim;
import io.rowcast.spring.internal.durable.Holder;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.post.Address;
import io.rowcast.spring.internal.post.Letter;
import io.rowcast.spring.internal.post.Post;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the application's instances ask each other about their listeners and clients, and this one's answers. Thread-safe. */
final class Colleagues implements Post.Handler {

    /** How long an operator's look waits for the latest of an instance that may be dying. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Durables durables;
    private final Branch branch;
    private final Post post;
    private final Errands errands;
    private final CompletableFuture<Boolean> started = new CompletableFuture<>();
    private volatile Map<String, List<String>> formerIds = Map.of();
    private volatile Continuity continuity = new Continuity();
    private volatile boolean closed;

    Colleagues(Durables durables, Branch branch, Post post, Errands errands) {
        this.durables = durables;
        this.branch = branch;
        this.post = post;
        this.errands = errands;
    }

    void introduce(List<Declared> durable, Continuity kept) {
        formerIds = durable.stream().collect(Collectors.toUnmodifiableMap(Declared::id, Declared::formerIds));
        continuity = kept;
    }

    /** Every seat has been taken. */
    void started() {
        started.complete(true);
    }

    void close() {
        closed = true;
        started();
    }

    Errands errands() {
        return errands;
    }

    Set<String> declaredIds() {
        return formerIds.keySet();
    }

    /** Whether another instance has a listener with this version of a stored subscription's query. */
    boolean anyHas(String storedId, long fingerprint, Deadline deadline) {
        return errands.askAll(Letter.asking(Subject.HAS).put(storedId).put(fingerprint), deadline) != null;
    }

    /** Whether any instance declares it, this one included. */
    boolean declares(String storedId, Deadline deadline) {
        return declaresHere(storedId)
                || errands.askAll(Letter.asking(Subject.DECLARES).put(storedId), deadline) != null;
    }

    /** The id that another instance's version has given to this one's subscription. */
    @Nullable
    String successorOf(String id, Deadline deadline) {
        Letter answer = errands.askAll(Letter.asking(Subject.SUCCESSOR).put(id), deadline);
        return answer == null ? null : answer.text();
    }

    /** Has every instance tell the owners what it holds, ahead of its time. */
    void gatherHoldings() {
        Deadline patience = Deadline.after(PATIENCE);
        List<Future<?>> reports = new ArrayList<>();
        reports.add(branch.tend());
        post.company()
                .applications()
                .forEach(other -> reports.add(post.call(other, Letter.asking(Subject.REPORT), patience)));
        reports.forEach(report -> Waits.isDoneBy(patience, report));
    }

    /** Returns once every instance has delivered what the owners have told of. */
    void awaitDelivered(SyncWait wait) {
        errands.askAll(Letter.asking(Subject.DELIVER), wait.deadline());
        branch.awaitDelivered(wait);
    }

    /** Has the subscription's claimant carry it out, wherever that is. */
    long rule(Member member, Ruling ruling, Deadline deadline) {
        long claimant = post.hasCompany()
                ? Durables.fromStore(() -> durables.store().ledger().claimant(member.number()))
                : post.id();
        Claim own = branch.claimOf(member.id(), member.number());
        Map<Long, Address> others =
                errands.meet().applications().stream().collect(Collectors.toMap(Address::instance, other -> other));
        // A claim that is passing on goes to whoever asks for it first.
        Stream<Long> heirs = own == null ? member.holders().stream().map(Holder::instance) : Stream.empty();
        Optional<Address> other = Stream.concat(Stream.of(claimant), heirs)
                .map(others::get)
                .filter(Objects::nonNull)
                .findFirst();
        if (other.isEmpty()) {
            return ruling.carryOut(member.id(), own, deadline);
        }
        Letter request =
                ruling.writeTo(Letter.asking(Subject.RULE)).put(member.id()).put(member.number());
        try {
            return errands.await(post.call(other.get(), request, deadline), deadline)
                    .number();
        } catch (RowcastException e) {
            if (deadline.hasPassed()) {
                throw Ruling.stillAtWork(member.id());
            }
            throw Post.isGone(e) ? Waits.unavailable(e.detail()) : e;
        }
    }

    /** The answer of the first instance whose {@link Clients} have one. */
    @Nullable
    Letter askClients(Letter request, Deadline deadline) {
        return errands.askAll(Letter.asking(Subject.CLIENTS).put(request.toBytes()), deadline);
    }

    @Override
    public Letter answer(long sender, Letter in, Deadline deadline) {
        try {
            Letter answer = closed ? null : answer(in.subject(Subject.class), in, deadline);
            if (answer != null && !closed) {
                return answer;
            }
        } catch (RowcastException e) {
            if (!closed && !durables.run().role().isSuperseded()) {
                throw e;
            }
        }
        throw Post.gone();
    }

    private Letter answer(Subject subject, Letter in, Deadline deadline) {
        Letter out = new Letter();
        switch (subject) {
            // It cannot wait for its start, which may be waiting for the sender's.
            case HAS -> out = yes(!started.isDone() || branch.seats().has(in.text(), in.number()));
            case DECLARES -> out = yes(declaresHere(in.text()));
            case SUCCESSOR -> {
                String former = in.text();
                formerIds.keySet().stream()
                        .filter(id -> formerIds.getOrDefault(id, List.of()).contains(former))
                        .findFirst()
                        .ifPresent(out::put);
            }
            case REPORT -> Waits.isDoneBy(deadline, branch.tend());
            case DELIVER -> {
                SyncWait wait = new SyncWait(Duration.ofMillis(deadline.remainingMillis()), deadline);
                wait.until(started, () -> "another instance is still starting");
                branch.awaitDelivered(wait);
            }
            case RULE -> {
                Ruling ruling = Ruling.read(in);
                String id = in.text();
                out.put(ruling.carryOut(id, branch.claimOf(id, in.number()), deadline));
            }
            case CLIENTS -> {
                Clients clients = continuity.clients;
                out = clients == null ? out : clients.answer(new Letter(in.bytes()), deadline);
            }
        }
        return out;
    }

    private static Letter yes(boolean holds) {
        return holds ? new Letter().put(true) : new Letter();
    }

    private boolean declaresHere(String storedId) {
        return formerIds.containsKey(storedId) || branch.seats().aliases().containsValue(storedId);
    }

    /** What a request asks for. The names are sent. */
    private enum Subject {
        HAS,
        DECLARES,
        SUCCESSOR,
        REPORT,
        DELIVER,
        RULE,
        CLIENTS
    }
}
