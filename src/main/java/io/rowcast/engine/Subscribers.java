package io.rowcast.engine;

import io.rowcast.internal.error.ErrorCode;
import it.unimi.dsi.fastutil.objects.Object2ObjectOpenHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An engine's subscriptions, by id, by consumer and by result. */
final class Subscribers {

    private final Results results;
    private final SubscriberIds ids = new SubscriberIds();
    private final Map<String, Subscriber> newestOfConsumer = new Object2ObjectOpenHashMap<>();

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

    List<Subscriber> ofConsumer(String consumer) {
        return Stream.iterate(newestOfConsumer.get(consumer), Objects::nonNull, one -> one.nextOfConsumer)
                .toList();
    }

    List<Subscriber> ofResult(SharedResult wanted) {
        SharedResult result = results.find(wanted);
        return result == null ? List.of() : result.subscribers();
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
                        .filter(subscriber -> subscriber.consumer.equals(consumer) && subscriber.result.equals(wanted))
                        .toList();
    }

    /** The subscription that already serves the request, or else a new one. */
    Subscriber add(Request request, SharedResult wanted, @Nullable Session session) {
        SharedResult result = results.find(wanted);
        Subscriber existing = findSame(request, result, session);
        if (existing != null) {
            return existing;
        }
        long serial = ids.nextSerial();
        if (result == null) {
            result = wanted;
            results.add(result);
        }
        Subscriber subscriber = new Subscriber(request, result, session, serial);
        ids.add(subscriber);
        if (session != null) {
            session.members.add(subscriber);
        }
        link(subscriber);
        results.soleSubscribers().update(result);
        return subscriber;
    }

    /** The subscriber keeps its link to the next, so that a walk that has reached it can go on. */
    void remove(Subscriber subscriber) {
        subscriber.kinds = 0;
        ids.remove(subscriber);
        if (subscriber.session != null) {
            subscriber.session.members.remove(subscriber);
        }
        unlinkFromConsumer(subscriber);
        unlinkFromResult(subscriber);
        results.soleSubscribers().update(subscriber.result);
        if (subscriber.result.first == null) {
            results.retire(subscriber.result);
        }
    }

    private @Nullable Subscriber findSame(Request request, @Nullable SharedResult result, @Nullable Session session) {
        String id = request.id();
        if (id != null) {
            Subscriber holder = find(id);
            if (holder != null && (result == null || !holder.serves(request, result, session))) {
                throw ErrorCode.DUPLICATE_ID.exception("'" + id + "' is the id of a different subscription");
            }
            return holder;
        }
        return result == null ? null : findUnnamed(request, result, session);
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

    private void link(Subscriber subscriber) {
        Subscriber older = newestOfConsumer.put(subscriber.consumer, subscriber);
        subscriber.nextOfConsumer = older;
        if (older != null) {
            older.previousOfConsumer = subscriber;
        }
        older = subscriber.result.first;
        subscriber.result.first = subscriber;
        subscriber.nextOfResult = older;
        if (older != null) {
            older.previousOfResult = subscriber;
        }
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

    private static void unlinkFromResult(Subscriber subscriber) {
        Subscriber newer = subscriber.previousOfResult;
        Subscriber older = subscriber.nextOfResult;
        if (older != null) {
            older.previousOfResult = newer;
        }
        if (newer == null) {
            subscriber.result.first = older;
        } else {
            newer.nextOfResult = older;
        }
    }
}
