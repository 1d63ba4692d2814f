package io.rowcast.spring.internal.http;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.internal.bridge.Backlog;
import io.rowcast.spring.internal.json.BatchJson;
import io.rowcast.spring.internal.live.Feed;
import io.rowcast.spring.internal.mapping.RowMappingException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * The unbroken run of events that one feed gives a subscription. Guarded by that subscription.
 *
 * <p>An event's id is {@code subscription.incarnation.sequence}, to which a failure adds its count since that batch. The
 * sequence goes on from the previous incarnation, so that a late acknowledgement cannot pass for one of this.
 */
final class Incarnation {

    private static final Log LOG = LogFactory.getLog(Incarnation.class);

    /** Stands for the position while no batch has given one. */
    private static final String NO_POSITION = "0/0";

    /** What a move to another instance takes along at most. */
    private static final int MOST_CARRIED_BYTES = 1 << 20;

    private static final int MOST_POSITIONS = 10_000;

    private final String subscription;
    private final long number;
    private final Feed feed;
    private final BatchJson json;
    private final Retention.Trail trail;

    private long sequence;
    private long acknowledged;
    private int failures;
    private String position;
    private boolean broken;

    /** What the next event is to say before the feed is asked: that changes were missed. */
    private boolean owesReset;

    /** Another instance would make other ones. */
    private boolean hasOpaqueKeys;

    private boolean amidTransaction;

    /** Of its batches since a move was announced. */
    private @Nullable Set<String> noted;

    /** Of the transactions whose batches have come along from another instance. */
    private Set<String> carried = Set.of();

    Incarnation(
            String subscription, @Nullable Incarnation previous, Feed feed, JsonMapper objects, Retention retention) {
        this.subscription = subscription;
        this.number = previous == null ? 1 : previous.number + 1;
        this.sequence = previous == null ? 0 : previous.sequence;
        this.position = previous == null ? NO_POSITION : previous.position;
        this.acknowledged = sequence;
        this.feed = feed;
        this.json = new BatchJson(feed.columns(), feed.mapper(), objects);
        this.trail = retention.new Trail(idOf(sequence));
    }

    /** Goes on where the subscription was on another instance, or else with a RESET. */
    Incarnation(String subscription, Remains remains, Feed feed, HttpSubscription.Shared shared) {
        String lastSeen = feed.tier() == Tier.MATCH ? remains.lastSeen() : null;
        this.subscription = subscription;
        this.number = remains.incarnation() + (lastSeen == null ? 1 : 0);
        this.sequence = remains.sequence();
        this.position = remains.position();
        this.acknowledged = lastSeen == null ? sequence : remains.acknowledged();
        this.feed = feed;
        this.json = new BatchJson(feed.columns(), feed.mapper(), shared.objects());
        this.trail = shared.retention().new Trail(lastSeen == null ? idOf(sequence) : lastSeen);
        if (lastSeen == null) {
            beginWithReset();
        } else {
            remains.events().forEach(trail::add);
            carried = remains.positions();
        }
    }

    /** The subscription that an event's id names, if it is one of ours. */
    static String subscriptionOf(String eventId) {
        int dot = eventId.indexOf('.');
        return dot < 0 ? "" : eventId.substring(0, dot);
    }

    Feed feed() {
        return feed;
    }

    List<String> columnNames() {
        return json.columnNames();
    }

    /** Makes the first event a RESET, as a snapshot's is anyway. */
    void beginWithReset() {
        owesReset = !feed.hasSnapshot();
    }

    /** Takes over the mapper of another feed, if that follows the same query for the same caller. */
    boolean adopt(Feed other) {
        boolean same = feed.sql().equals(other.sql())
                && feed.options().audience().equals(other.options().audience())
                && feed.hasSnapshot() == other.hasSnapshot()
                && feed.options().eviction().equals(other.options().eviction())
                && Objects.deepEquals(feed.binds().toArray(), other.binds().toArray());
        if (same) {
            json.mapWith(other.mapper());
        }
        return same;
    }

    /** The id of the last batch that was acknowledged, or that of the start. */
    String acknowledgedId() {
        return idOf(acknowledged);
    }

    void acknowledge(long batch) {
        if (batch < 0 || batch > sequence) {
            throw Problem.invalid("batch " + batch + " has not been sent; the last one was " + sequence);
        }
        acknowledged = Math.max(acknowledged, batch);
    }

    /** The index of the event after that one. Empty if it is unknown, or a later one is no longer kept. */
    OptionalLong indexAfter(String eventId) {
        return broken ? OptionalLong.empty() : trail.indexAfter(eventId);
    }

    boolean wasSent(long index) {
        return index < trail.end();
    }

    /** An event that was sent before. Null if it is no longer kept. */
    byte @Nullable [] replay(long index) {
        return trail.get(index);
    }

    /** Whether nothing more can be added to the feed. */
    boolean hasEnded() {
        return broken || feed.hasEnded();
    }

    /** A new event. Null if nothing waits. */
    byte @Nullable [] next() {
        if (broken) {
            return null;
        }
        if (owesReset) {
            owesReset = false;
            return batchEvent(BatchJson.gap(subscription, sequence + 1, position));
        }
        try {
            for (Backlog.Entry entry = poll(); entry != null; entry = poll()) {
                ChangeBatch<Row> batch = entry.batch();
                if (batch == null) {
                    return failureEvent(Objects.requireNonNull(entry.failure()));
                }
                byte[] data = json.visible(subscription, sequence + 1, batch, amidTransaction);
                if (data != null) {
                    position = batch.position();
                    note(batch);
                    return batchEvent(data);
                }
            }
            return null;
        } catch (RuntimeException | StackOverflowError e) {
            return breakOff(e);
        }
    }

    void notePositions() {
        noted = noted == null ? new HashSet<>(carried) : noted;
    }

    /** Takes all that waits, and with it the events after this one, if they are few and nothing is missing from them. */
    Remains remains(@Nullable String lastSeen) {
        long from = lastSeen == null ? -1 : indexAfter(lastSeen).orElse(-1);
        Map<String, byte[]> events = from < 0 ? null : drainFrom(from);
        Set<String> positions = noted;
        return events == null || positions == null || hasOpaqueKeys
                ? new Remains(number, sequence, acknowledged, position, null, Map.of(), Set.of())
                : new Remains(number, sequence, acknowledged, position, lastSeen, events, positions);
    }

    byte[] farewell(String code, String message) {
        SubscriptionFailure failure = new SubscriptionFailure(subscription, code, message, position);
        return EventSource.event("event: failure\n", BatchJson.failure(subscription, failure));
    }

    void forget() {
        trail.clear();
    }

    private @Nullable Map<String, byte[]> drainFrom(long from) {
        Map<String, byte[]> events = new LinkedHashMap<>();
        long bytes = 0;
        for (long index = from; bytes <= MOST_CARRIED_BYTES; index++) {
            // Asked first, since more may come at any time.
            boolean drained = !wasSent(index) && !owesReset && !amidTransaction && feed.isDrained();
            if (drained) {
                return hasEnded() || feed.isSuspended() || feed.failure() != null ? null : events;
            }
            byte[] event = wasSent(index) ? replay(index) : next();
            String id = trail.idAt(index);
            if (event == null || id == null) {
                return null;
            }
            events.put(id, event);
            bytes += event.length;
        }
        return null;
    }

    /** Skips what the client has been given from another instance's feed. */
    private Backlog.@Nullable Entry poll() {
        while (true) {
            Backlog.Entry entry = feed.poll();
            ChangeBatch<Row> batch = entry == null ? null : entry.batch();
            if (batch == null || !carried.contains(batch.position()) || isGap(batch)) {
                return entry;
            }
        }
    }

    private static boolean isGap(ChangeBatch<Row> batch) {
        return batch.changes().stream().anyMatch(change -> change.cause() == Change.Cause.GAP);
    }

    private void note(ChangeBatch<Row> batch) {
        amidTransaction = !batch.complete();
        if (!hasOpaqueKeys && !feed.hasSnapshot()) {
            hasOpaqueKeys = batch.changes().stream()
                    .anyMatch(change -> change.key().columns().contains("rowcast_key"));
        }
        Set<String> positions = noted;
        if (positions != null && positions.add(position) && positions.size() > MOST_POSITIONS) {
            noted = null;
        }
    }

    /** Without the batch the client's rows would be wrong for good, so it is told and has to start again. */
    private byte[] breakOff(Throwable cause) {
        broken = true;
        // The messages of other exceptions may quote rows.
        String reason = cause instanceof RowMappingException
                ? cause.getMessage()
                : cause.getClass().getName();
        LOG.warn("The event stream of subscription " + feed.id() + " ends, because a batch could not be written: "
                + reason);
        LOG.trace("The cause", cause);
        return failureEvent(new SubscriptionFailure(
                subscription, "STREAM_FAILED", "a batch could not be written, so the subscription ends", position));
    }

    private byte[] batchEvent(byte[] data) {
        failures = 0;
        return event("", idOf(++sequence), data);
    }

    private byte[] failureEvent(SubscriptionFailure failure) {
        return event("event: failure\n", idOf(sequence) + "." + ++failures, BatchJson.failure(subscription, failure));
    }

    private byte[] event(String nameLine, String id, byte[] data) {
        byte[] text = EventSource.event(nameLine + "id: " + id + "\n", data);
        trail.add(id, text);
        return text;
    }

    private String idOf(long batch) {
        return subscription + "." + number + "." + batch;
    }
}
