package io.rowcast.spring.internal.kafka;

import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import io.rowcast.Change;
import java.util.concurrent.CompletableFuture;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import java.util.Objects;
import io.rowcast.spring.internal.ledger.Outlet;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.engine.StoredBatch;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.KafkaException;
import org.springframework.core.NestedExceptionUtils;

/**
 * Sends one subscription's changes to its topic. No message is written before an earlier one of its partition: after a
 * failure nothing more goes out, and once every message has had its answer, all waiting batches fail. When they come again,
 * what the broker has is skipped, and the changes up to one that it refused go one at a time. So that message is named
 * exactly, and its retries repeat no other and disturb no other subscription.
 *
 * <p>All state belongs to the topic's thread, except for the failure, which the producer's thread may set.
 */
final class KafkaOutlet implements Outlet {

    private final Topic topic;
    private final Messages messages;
    private final Runnable onClose;

    private final Deque<Sending> unsent = new ArrayDeque<>();
    private final Deque<Step> unsettled = new ArrayDeque<>();
    private final AtomicReference<@Nullable Failure> failure = new AtomicReference<>();
    private final AtomicBoolean closed = new AtomicBoolean();

    /** Kept while any message is unanswered, since a message must not pass those that a closed producer has dropped. */
    private @Nullable Link link;

    private int unanswered;
    private long lastSequence;
    private Place acknowledged = Place.NONE;
    private Place aloneThrough = Place.NONE;

    /** Fails the batches that the ledger sends before it has heard of a failure. */
    private @Nullable RowcastException untilResent;

    KafkaOutlet(Topic topic, Messages messages, Runnable onClose) {
        this.topic = topic;
        this.messages = messages;
        this.onClose = onClose;
    }

    @Override
    public CompletableFuture<?> send(StoredBatch batch, int fromIndex) {
        Sending sending = new Sending(batch, fromIndex);
        topic.execute(() -> accept(sending));
        return sending.done;
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            onClose.run();
        }
    }

    private void accept(Sending sending) {
        boolean resent = sending.batch.sequence() <= lastSequence;
        lastSequence = sending.batch.sequence();
        if (untilResent != null && !resent) {
            sending.done.completeExceptionally(untilResent);
            return;
        }
        untilResent = null;
        unsent.add(sending);
        advance();
    }

    private void advance() {
        settle();
        while (!unsent.isEmpty() && failure.get() == null && !closed.get() && sendNext(unsent.element())) {
            settle();
        }
        Failure failed = failure.get();
        if (failed != null && unanswered == 0) {
            failAll(failed);
        }
    }

    /** False if it has to wait for answers first. */
    private boolean sendNext(Sending sending) {
        List<Change<Row>> changes = sending.batch.changes();
        Place place = new Place(sending.batch.sequence(), sending.next);
        if (sending.next >= changes.size()) {
            unsettled.add(new Step(place, false, unsent.remove()));
            return true;
        }
        if (!place.isAfter(acknowledged)) {
            sending.next++;
            return true;
        }
        Change<Row> change = changes.get(sending.next);
        boolean reset = change.kind() == Change.Kind.RESET;
        Step step = new Step(place, reset || !place.isAfter(aloneThrough), null);
        if (!unsettled.isEmpty() && (step.alone || unsettled.element().alone)) {
            return false;
        }
        unsettled.add(step);
        try {
            if (sending.envelope == null) {
                sending.envelope = messages.envelopeOf(sending.batch);
            }
            publish(messages.of(sending.envelope, sending.batch, sending.next++, topic::countPartitions), step, change);
        } catch (RuntimeException e) {
            step.failed = true;
            fail(step, change, e, link);
        }
        return true;
    }

    private void publish(List<ProducerRecord<byte[], byte[]>> records, Step step, Change<Row> change) {
        Link through = link == null || unanswered == 0 ? topic.link() : link;
        link = through;
        Thread sender = Thread.currentThread();
        for (ProducerRecord<byte[], byte[]> message : records) {
            if (failure.get() != null) {
                step.failed = true;
                return;
            }
            through.send(message, (written, error) -> {
                if (error != null) {
                    boolean nothingFollows =
                            Thread.currentThread().equals(sender) || (step.alone && records.size() == 1);
                    fail(step, change, error, nothingFollows && isOfTheMessage(error) ? null : through);
                }
                topic.execute(() -> answered(step, error == null));
            });
            step.unanswered++;
            unanswered++;
        }
    }

    private void fail(Step step, Change<Row> change, Exception error, @Nullable Link spoilt) {
        failure.compareAndSet(null, new Failure(step.place, change.id(), error));
        if (spoilt != null) {
            spoilt.close();
        }
    }

    private void answered(Step step, boolean written) {
        step.failed |= !written;
        step.unanswered--;
        unanswered--;
        advance();
    }

    private void settle() {
        while (!unsettled.isEmpty() && unsettled.element().unanswered == 0 && !unsettled.element().failed) {
            Step step = unsettled.remove();
            if (step.ends != null) {
                step.ends.done.complete(null);
            } else {
                acknowledged = step.place;
            }
        }
    }

    private void failAll(Failure failed) {
        RowcastException error = failed.describe(topic.name());
        List<Sending> waiting = Stream.concat(unsettled.stream().map(step -> step.ends), unsent.stream())
                .filter(Objects::nonNull)
                .toList();
        unsettled.clear();
        unsent.clear();
        failure.set(null);
        untilResent = error;
        if (isOfTheMessage(failed.error)) {
            aloneThrough = failed.place;
        }
        waiting.forEach(sending -> sending.done.completeExceptionally(error));
    }

    private static boolean isOfTheMessage(Exception error) {
        return error instanceof RecordTooLargeException
                || error instanceof RecordBatchTooLargeException
                || error instanceof InvalidRecordException;
    }

    private record Place(long sequence, int index) {

        static final Place NONE = new Place(0, 0);

        boolean isAfter(Place other) {
            return sequence == other.sequence ? index > other.index : sequence > other.sequence;
        }
    }

    private record Failure(Place place, String changeId, Exception error) {

        /** Kafka's own messages name sizes, topics and hosts, but no content. Any other might quote a value. */
        RowcastException describe(String topic) {
            Throwable cause = NestedExceptionUtils.getMostSpecificCause(error);
            boolean kafkas = error instanceof KafkaException || error instanceof org.springframework.kafka.KafkaException;
            String why = kafkas ? cause.getClass().getSimpleName() + ": " + cause.getMessage() : error.getClass().getName();
            String remedy = isOfTheMessage(error)
                    ? " Nothing passes it. If it is too large, raise the topic's max.message.bytes and the producer's"
                            + " max.request.size"
                    : "";
            return new RowcastException(
                    "DELIVERY_FAILED", "topic '" + topic + "' did not take change " + changeId + " (" + why + ")." + remedy, null);
        }
    }

    /** A batch on its way. */
    private static final class Sending {

        final StoredBatch batch;
        final CompletableFuture<@Nullable Void> done = new CompletableFuture<>();
        int next;

        @Nullable
        Envelope envelope;

        Sending(StoredBatch batch, int next) {
            this.batch = batch;
            this.next = next;
        }
    }

    /** The messages of one change, or the end of a batch. */
    private static final class Step {

        final Place place;

        /** Whether it waits for all before it, and all after it wait for it. */
        final boolean alone;

        final @Nullable Sending ends;
        int unanswered;
        boolean failed;

        Step(Place place, boolean alone, @Nullable Sending ends) {
            this.place = place;
            this.alone = alone;
            this.ends = ends;
        }
    }
}
