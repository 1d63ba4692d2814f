package io.rowcast.spring.internal.http;

import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.StoredBatch;
import io.rowcast.spring.internal.json.BatchJson;
import io.rowcast.spring.internal.live.DurableFeed;
import io.rowcast.spring.internal.mapping.RowMapper;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Gives one stream the stored batches of a durable subscription. An event's id is {@code incarnation.sequence}, which holds
 * across restarts. A failure is not stored, so its event has no id. Thread-safe.
 *
 * <p>All readers of a subscription share its puller. So a reader uses that only under its lock, and not once it is dismissed.
 */
final class DurableReader implements EventSource {

    private static final Log LOG = LogFactory.getLog(DurableReader.class);
    private static final Pattern SEQUENCE = Pattern.compile("[0-9]{1,18}");

    private final String id;
    private final DurableFeed feed;
    private final EventStream stream;
    private final JsonMapper objects;
    private final Consumer<DurableReader> onLeave;
    private final AtomicBoolean left = new AtomicBoolean();

    private boolean dismissed;
    private long first;
    private String position = "0/0";
    private @Nullable SubscriptionFailure reported;

    /** @param id the one that the client gave it */
    DurableReader(
            String id, DurableFeed feed, EventStream stream, JsonMapper objects, Consumer<DurableReader> onLeave) {
        this.id = id;
        this.feed = feed;
        this.stream = stream;
        this.objects = objects;
        this.onLeave = onLeave;
    }

    EventStream stream() {
        return stream;
    }

    /** Waits for the store. If the client cannot go on after its last event without loss, a RESET is stored for it. */
    void begin(@Nullable String lastEventId) {
        if (lastEventId == null) {
            startAfter(0);
            return;
        }
        String prefix = feed.incarnation() + ".";
        String last = lastEventId.startsWith(prefix) ? lastEventId.substring(prefix.length()) : "";
        long sequence = SEQUENCE.matcher(last).matches() ? Long.parseLong(last) : -1;
        if (sequence < 0
                || !startAfter(sequence)
                || sequence + 1 < feed.puller().firstUnacknowledged()) {
            startAfter(feed.reset() - 1);
        }
    }

    /** Ends its stream. It takes no further batch. */
    synchronized void dismiss() {
        dismissed = true;
        stream.end();
    }

    @Override
    public synchronized byte @Nullable [] next(EventStream reader) {
        if (dismissed || feed.hasEnded()) {
            dismiss();
            return null;
        }
        try {
            StoredBatch batch = feed.puller().poll();
            // A puller goes back to the start if a RESET's predecessor is not stored yet.
            while (batch != null && batch.sequence() < first) {
                batch = feed.puller().poll();
            }
            return batch == null ? newFailure() : batchEvent(batch);
        } catch (RuntimeException e) {
            return breakOff(e);
        }
    }

    @Override
    public synchronized byte[] farewell(String code, String message) {
        return failureEvent(new SubscriptionFailure(id, code, message, position));
    }

    @Override
    public void leave(EventStream reader) {
        if (left.compareAndSet(false, true)) {
            onLeave.accept(this);
            feed.close();
        }
    }

    private boolean startAfter(long sequence) {
        CompletableFuture<Boolean> known;
        synchronized (this) {
            if (dismissed) {
                return true;
            }
            first = sequence + 1;
            feed.onChange(stream::wakeUnlessFull);
            known = feed.puller().startAfter(sequence);
        }
        return StoreAnswer.await(known);
    }

    private byte[] batchEvent(StoredBatch batch) {
        position = batch.position();
        byte[] data = new BatchJson(batch.columns(), RowMapper.UNMAPPED, objects).batch(id, batch.sequence(), batch);
        return EventSource.event("id: " + feed.incarnation() + "." + batch.sequence() + "\n", data);
    }

    /** Told when no batch is at hand, since those that are stored are valid. */
    private byte @Nullable [] newFailure() {
        SubscriptionFailure ofDelivery = feed.puller().failure();
        SubscriptionFailure failure = ofDelivery == null ? feed.failure() : ofDelivery;
        boolean known = Objects.equals(failure, reported);
        reported = failure;
        return failure == null || known ? null : failureEvent(failure);
    }

    /** Nothing is lost: the client comes back for the same batch. */
    private byte[] breakOff(RuntimeException cause) {
        dismissed = true;
        // The messages of other exceptions may quote rows.
        String reason = cause instanceof RowcastException
                ? cause.getMessage()
                : cause.getClass().getName();
        LOG.warn(
                "An event stream of subscription " + feed.id() + " ends, because a batch could not be read: " + reason);
        LOG.trace("The cause", cause);
        return failureEvent(new SubscriptionFailure(
                id, "STREAM_FAILED", "a stored batch could not be read; reconnect to go on from here", position));
    }

    private byte[] failureEvent(SubscriptionFailure failure) {
        return EventSource.event("event: failure\n", BatchJson.failure(id, failure));
    }
}
