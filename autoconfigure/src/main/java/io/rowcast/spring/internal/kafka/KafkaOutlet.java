package io.rowcast.spring.internal.kafka;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.engine.StoredBatch;
import io.rowcast.spring.internal.ledger.Outlet;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;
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
    /** How many more changes go one at a time. */
    private int alone;

    private @Nullable Setback setback;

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
        if (setback != null) {
            Integer reached = setback.reached.putIfAbsent(sending.name(), 0);
            if (reached == null) {
                // The ledger has not heard of the failure yet, or it would have gone back.
                sending.done.completeExceptionally(setback.error);
                return;
            }
            sending.next = Math.max(sending.next, reached);
            sending.reached = sending.next;
            setback = null;
        }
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
        if (sending.next >= changes.size()) {
            unsettled.add(new Step(unsent.remove(), false));
            return true;
        }
        Change<Row> change = changes.get(sending.next);
        boolean reset = change.kind() == Change.Kind.RESET;
        Step step = new Step(sending, reset || alone > 0);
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
        failure.compareAndSet(null, new Failure(step, change.id(), error));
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
            if (step.index >= step.of.batch.changes().size()) {
                step.of.done.complete(null);
            } else {
                step.of.reached = step.index + 1;
                alone = Math.max(0, alone - 1);
            }
        }
    }

    private void failAll(Failure failed) {
        RowcastException error = failed.describe(topic.name());
        List<Sending> waiting = Stream.concat(unsettled.stream().map(step -> step.of), unsent.stream())
                .distinct()
                .toList();
        if (isOfTheMessage(failed.error)) {
            alone = 1
                    + (int) unsettled.stream()
                            .takeWhile(step -> !step.equals(failed.step))
                            .count();
        }
        Map<String, Integer> reached = new HashMap<>();
        waiting.forEach(sending -> reached.put(sending.name(), sending.reached));
        setback = new Setback(error, reached);
        unsettled.clear();
        unsent.clear();
        failure.set(null);
        waiting.forEach(sending -> sending.done.completeExceptionally(error));
    }

    private static boolean isOfTheMessage(Exception error) {
        return error instanceof RecordTooLargeException
                || error instanceof RecordBatchTooLargeException
                || error instanceof InvalidRecordException;
    }

    /** @param reached for each batch that has failed, the index of its first change that the broker may lack */
    private record Setback(RowcastException error, Map<String, Integer> reached) {}

    private record Failure(Step step, String changeId, Exception error) {

        /** Kafka's own messages name sizes, topics and hosts, but no content. Any other might quote a value. */
        RowcastException describe(String topic) {
            Throwable cause = NestedExceptionUtils.getMostSpecificCause(error);
            boolean kafkas =
                    error instanceof KafkaException || error instanceof org.springframework.kafka.KafkaException;
            String why = kafkas
                    ? cause.getClass().getSimpleName() + ": " + cause.getMessage()
                    : error.getClass().getName();
            String remedy = isOfTheMessage(error)
                    ? "; for a large one, raise the topic's max.message.bytes and the producer's max.request.size"
                    : "";
            return new RowcastException(
                    "OUTLET_FAILED",
                    "topic '" + topic + "' did not take change " + changeId + " (" + why + remedy + ")",
                    null);
        }
    }

    /** A batch on its way. */
    private static final class Sending {

        final StoredBatch batch;
        final CompletableFuture<@Nullable Void> done = new CompletableFuture<>();
        int next;
        int reached;

        @Nullable
        Envelope envelope;

        Sending(StoredBatch batch, int next) {
            this.batch = batch;
            this.next = next;
            this.reached = next;
        }

        /** The sequence is not enough: changes that were parked come singly, under that of their batch. */
        String name() {
            return batch.sequence()
                    + (batch.changes().isEmpty()
                            ? ""
                            : " " + batch.changes().get(0).id());
        }
    }

    /** The messages of one change, or the end of a batch. */
    private static final class Step {

        final Sending of;
        final int index;

        /** Whether it waits for all before it, and all after it wait for it. */
        final boolean alone;

        int unanswered;
        boolean failed;

        Step(Sending of, boolean alone) {
            this.of = of;
            this.index = of.next;
            this.alone = alone;
        }
    }
}
