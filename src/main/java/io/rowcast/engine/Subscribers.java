package io.rowcast.engine;

import io.rowcast.internal.compile.RetainedQuery;
import io.rowcast.internal.error.ErrorCode;
import it.unimi.dsi.fastutil.objects.Object2ObjectOpenHashMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An engine's subscriptions, by id, by consumer and by result. */
final class Subscribers {

    private final Results results;
    private final SubscriberIds ids = new SubscriberIds();
    private final Map<String, Subscriber> newestOfConsumer = new Object2ObjectOpenHashMap<>();

    /** Those without a result, by the identity of their query. */
    private final Map<Object, Set<ReadingSubscriber>> inspected = new HashMap<>();

    /** Those with a caller, by their query as it was written. */
    private final Map<Object, Set<Subscriber>> ofCallers = new HashMap<>();

    Subscribers(Results results) {
        this.results = results;
    }

    int size() {
        return ids.size();
    }

    @Nullable
    Subscriber find(String id) {
        return ids.find(id);
    }

    List<Subscriber> all() {
        return newestOfConsumer.keySet().stream()
                .flatMap(consumer -> ofConsumer(consumer).stream())
                .toList();
    }

    List<Subscriber> ofConsumer(String consumer) {
        return Stream.iterate(newestOfConsumer.get(consumer), Objects::nonNull, one -> one.nextOfConsumer)
                .toList();
    }

    List<Subscriber> ofResult(SharedResult wanted) {
        SharedResult result = results.find(wanted);
        return result == null ? List.of() : result.subscriptions();
    }

    /** The subscriptions that share a re-read with one that was registered with this very query. */
    List<Subscriber> inspectedAs(Query query) {
        return withoutResult(one -> one.options.plan() != null && one.query.isSameAs(query));
    }

    /** Those with a caller whose query would be this result, or have this identity, without one. */
    List<Subscriber> writtenAs(Object query) {
        return List.copyOf(ofCallers.getOrDefault(query, Set.of()));
    }

    /** Those of tier RETAIN, whatever their quotas. */
    List<Subscriber> retainedAs(RetainedQuery compiled) {
        return withoutResult(one -> one.options.retained() != null
                && one.options.viewer() == null
                && one.options.retained().compiled().identity().equals(compiled.identity()));
    }

    private List<Subscriber> withoutResult(Predicate<ReadingSubscriber> anyOfThoseSharing) {
        return inspected.values().stream()
                .filter(sharing -> sharing.stream().anyMatch(anyOfThoseSharing))
                .<Subscriber>flatMap(Set::stream)
                .toList();
    }

    /** One consumer's subscriptions to one result. Either list can be long, so only the shorter is searched. */
    List<Subscriber> shared(String consumer, SharedResult wanted) {
        SharedResult result = results.find(wanted);
        Subscriber ofResult = result == null ? null : result.first;
        Subscriber ofConsumer = newestOfConsumer.get(consumer);
        while (ofResult != null && ofConsumer != null) {
            ofResult = ofResult.nextOfResult;
            ofConsumer = ofConsumer.nextOfConsumer;
        }
        return (ofConsumer == null ? ofConsumer(consumer) : ofResult(wanted))
                .stream()
                        .filter(subscriber -> subscriber.consumer.equals(consumer) && wanted.equals(subscriber.result))
                        .toList();
    }

    /** The subscription that already serves the request, or else a new one. An inspected or retained query wants no result. */
    Subscriber add(Request request, @Nullable SharedResult wanted, @Nullable Session session, Reads reads) {
        SharedResult result = wanted == null ? null : results.find(wanted);
        Subscriber existing = findSame(request, result, session);
        if (existing != null) {
            return existing;
        }
        long serial = ids.nextSerial();
        if (result == null && wanted != null) {
            result = wanted;
            results.add(result);
        }
        Subscriber subscriber = request.reads().reads()
                ? new ReadingSubscriber(request, result, session, serial, reads)
                : new Subscriber(request, result, session, serial);
        ids.add(subscriber);
        if (session != null) {
            session.members.add(subscriber);
        }
        linkToConsumer(subscriber);
        Object written = writtenQueryOf(subscriber);
        if (written != null) {
            ofCallers.computeIfAbsent(written, first -> new LinkedHashSet<>()).add(subscriber);
        }
        if (result == null) {
            inspected
                    .computeIfAbsent(request.reads().identity(), identity -> new LinkedHashSet<>())
                    .add((ReadingSubscriber) subscriber);
        } else {
            linkToResult(subscriber, result);
        }
        return subscriber;
    }

    Trigger attach(SharedResult wanted, Reread reread) {
        SharedResult result = results.find(wanted);
        if (result == null) {
            result = wanted;
            results.add(result);
        }
        Trigger trigger = new Trigger(result, reread);
        linkToResult(trigger, result);
        return trigger;
    }

    void detach(Trigger trigger) {
        trigger.kinds = 0;
        unlinkFromResult(trigger, Objects.requireNonNull(trigger.result));
    }

    /** The subscriber keeps its link to the next, so that a walk that has reached it can go on. */
    void remove(Subscriber subscriber) {
        subscriber.kinds = 0;
        ids.remove(subscriber);
        if (subscriber.session != null) {
            subscriber.session.members.remove(subscriber);
        }
        unlinkFromConsumer(subscriber);
        Object written = writtenQueryOf(subscriber);
        if (written != null) {
            ofCallers.computeIfPresent(written, (same, all) -> all.remove(subscriber) && all.isEmpty() ? null : all);
        }
        if (subscriber.result == null) {
            inspected.computeIfPresent(subscriber.options().identity(), (identity, sharing) -> {
                sharing.remove((ReadingSubscriber) subscriber);
                return sharing.isEmpty() ? null : sharing;
            });
        } else {
            unlinkFromResult(subscriber, subscriber.result);
        }
        subscriber.end();
    }

    private static @Nullable Object writtenQueryOf(Subscriber subscriber) {
        Viewer viewer = subscriber.options().viewer();
        return viewer == null ? null : viewer.written();
    }

    private @Nullable Subscriber findSame(Request request, @Nullable SharedResult result, @Nullable Session session) {
        String id = request.id();
        if (id != null) {
            Subscriber holder = find(id);
            if (holder != null && !holder.serves(request, result, session)) {
                throw ErrorCode.DUPLICATE_ID.exception("'" + id + "' is the id of a different subscription");
            }
            return holder;
        }
        if (result != null) {
            return findUnnamed(request, result, session);
        }
        Object identity = request.reads().identity();
        if (identity == null || !inspected.containsKey(identity)) {
            return null;
        }
        return ofConsumer(request.consumer()).stream()
                .filter(candidate -> candidate.serves(request, null, session))
                .findFirst()
                .orElse(null);
    }

    /** It would be among its result's, its consumer's and its session's. Any of them can be long, so all go in step. */
    private @Nullable Subscriber findUnnamed(Request request, SharedResult result, @Nullable Session session) {
        Subscriber ofResult = result.first;
        Subscriber ofConsumer = newestOfConsumer.get(request.consumer());
        Iterator<Subscriber> ofSession = session == null ? null : session.members.iterator();
        while (ofResult != null && ofConsumer != null && (ofSession == null || ofSession.hasNext())) {
            for (Subscriber candidate :
                    List.of(ofResult, ofConsumer, ofSession == null ? ofResult : ofSession.next())) {
                if (candidate.serves(request, result, session)) {
                    return candidate;
                }
            }
            ofResult = ofResult.nextOfResult;
            ofConsumer = ofConsumer.nextOfConsumer;
        }
        return null;
    }

    private void linkToConsumer(Subscriber subscriber) {
        Subscriber older = newestOfConsumer.put(subscriber.consumer, subscriber);
        subscriber.nextOfConsumer = older;
        if (older != null) {
            older.previousOfConsumer = subscriber;
        }
    }

    private void linkToResult(Subscriber subscriber, SharedResult result) {
        Subscriber older = result.first;
        result.first = subscriber;
        subscriber.nextOfResult = older;
        if (older != null) {
            older.previousOfResult = subscriber;
        }
        results.soleSubscribers().update(result);
    }

    private void unlinkFromConsumer(Subscriber subscriber) {
        Subscriber newer = subscriber.previousOfConsumer;
        Subscriber older = subscriber.nextOfConsumer;
        if (older != null) {
            older.previousOfConsumer = newer;
        }
        if (newer != null) {
            newer.nextOfConsumer = older;
        } else if (older != null) {
            newestOfConsumer.put(subscriber.consumer, older);
        } else {
            newestOfConsumer.remove(subscriber.consumer);
        }
    }

    private void unlinkFromResult(Subscriber subscriber, SharedResult result) {
        Subscriber newer = subscriber.previousOfResult;
        Subscriber older = subscriber.nextOfResult;
        if (older != null) {
            older.previousOfResult = newer;
        }
        if (newer == null) {
            result.first = older;
        } else {
            newer.nextOfResult = older;
        }
        results.soleSubscribers().update(result);
        if (result.first == null) {
            results.retire(result);
        }
    }
}
