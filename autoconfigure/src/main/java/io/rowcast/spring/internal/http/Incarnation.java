package io.rowcast.spring.internal.http;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Backlog;
import io.rowcast.spring.internal.json.BatchJson;
import io.rowcast.spring.internal.live.Feed;
import io.rowcast.spring.internal.mapping.RowMappingException;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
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
            Backlog.Entry entry = feed.poll();
            if (entry == null) {
                return null;
            }
            ChangeBatch<Row> batch = entry.batch();
            if (batch == null) {
                return failureEvent(Objects.requireNonNull(entry.failure()));
            }
            position = batch.position();
            return batchEvent(json.batch(subscription, sequence + 1, batch));
        } catch (RuntimeException | StackOverflowError e) {
            return breakOff(e);
        }
    }

    byte[] farewell(String code, String message) {
        SubscriptionFailure failure = new SubscriptionFailure(subscription, code, message, position);
        return EventSource.event("event: failure\n", BatchJson.failure(subscription, failure));
    }

    void forget() {
        trail.clear();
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
