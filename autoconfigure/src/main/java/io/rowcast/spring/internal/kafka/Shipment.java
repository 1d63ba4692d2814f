package io.rowcast.spring.internal.kafka;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.read.Waits;
import java.io.Serial;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.ApplicationRecoverableException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/**
 * Changes that the broker takes together, in one transaction if the producer has them. None is written before an earlier one of
 * its partition, whatever fails. For one thread, which it blocks.
 */
final class Shipment {

    private static final String TOO_LARGE =
            "; for a large one, raise the topic's max.message.bytes and the producer's max.request.size";

    private final String topic;
    private final String firstId;
    private final AtomicReference<@Nullable Failure> failure = new AtomicReference<>();
    private final Semaphore answers = new Semaphore(0);
    private int messages;
    private int changes;
    private long bytes;

    /** @param firstId of its first change, which a failure names if it concerns all */
    Shipment(String topic, String firstId) {
        this.topic = topic;
        this.firstId = firstId;
    }

    int changes() {
        return changes;
    }

    long bytes() {
        return bytes;
    }

    boolean hasFailed() {
        return failure.get() != null;
    }

    /** Runs a step that concerns all of it, and throws a {@link Failure} for whatever that throws. */
    <T> T attempt(Supplier<T> step) {
        try {
            return step.get();
        } catch (RuntimeException e) {
            throw new Failure(topic, firstId, 0, e, "");
        }
    }

    /** Ends the earlier producers with this one's transactional id, and what they have left open. */
    void fence(Link link) {
        // First, so that an outage is not blamed on transactions.
        attempt(() -> link.partitions(topic));
        try {
            link.initTransactions();
        } catch (RuntimeException e) {
            throw new Failure(
                    topic,
                    firstId,
                    0,
                    e,
                    "; transactions could not be started. They need the right to write the transactional id "
                            + link.transactionalId()
                            + ", and as many brokers as transaction.state.log.replication.factor"
                            + " says, by default 3. rowcast.kafka.transactions=false does without them");
        }
    }

    /** Does not wait for the broker's answer, and leaves a failure to {@link #finish}. */
    void add(Link link, String changeId, Supplier<List<ProducerRecord<byte[], byte[]>>> records) {
        int before = changes++;
        try {
            if (before == 0) {
                link.begin();
            }
            for (ProducerRecord<byte[], byte[]> message : records.get()) {
                if (hasFailed()) {
                    return;
                }
                link.send(message, (written, error) -> {
                    if (error != null) {
                        fail(link, new Failure(topic, changeId, before, error, ""));
                    }
                    answers.release();
                });
                messages++;
                bytes += message.key().length + (message.value() == null ? 0 : message.value().length);
            }
        } catch (RuntimeException e) {
            fail(link, new Failure(topic, changeId, before, e, ""));
        }
    }

    /** Returns once the broker has all of it for good, or throws a {@link Failure}. */
    void finish(Link link) {
        if (changes > 0) {
            try {
                link.flush();
                answers.acquire(messages);
                if (!hasFailed()) {
                    link.commit();
                }
            } catch (RuntimeException e) {
                fail(link, new Failure(topic, firstId, 0, e, ""));
            } catch (InterruptedException e) {
                throw Waits.interrupted(e);
            }
        }
        Failure failed = failure.get();
        if (failed != null) {
            throw failed;
        }
    }

    /** An abort would still send what the producer has queued. */
    private void fail(Link link, Failure cause) {
        failure.compareAndSet(null, cause);
        link.close();
    }

    /** Why the broker may lack some of it. */
    static final class Failure extends RuntimeException {

        @Serial
        private static final long serialVersionUID = 1;

        private final String subject;
        private final int changesBefore;
        private final Exception error;
        private final String remedy;

        private Failure(String topic, String changeId, int changesBefore, Exception error, String remedy) {
            super(null, null, false, false);
            this.subject = "topic '" + topic + "' did not take change " + changeId;
            this.changesBefore = changesBefore;
            this.error = error;
            this.remedy = remedy;
        }

        /** How many of the shipment's changes come before the one that it names. */
        int changesBefore() {
            return changesBefore;
        }

        boolean isOfAMessage() {
            return isCausedBy(RecordTooLargeException.class)
                    || isCausedBy(RecordBatchTooLargeException.class)
                    || isCausedBy(InvalidRecordException.class);
        }

        boolean isTimeout() {
            return isCausedBy(TimeoutException.class);
        }

        /** Whether a later producer has ended this one, or the broker has forgotten it. */
        boolean isOfAnOldProducer() {
            return isCausedBy(ApplicationRecoverableException.class) || isCausedBy(InvalidTxnStateException.class);
        }

        /** Kafka's own messages name sizes, topics and hosts, but no content. Any other might quote a value. */
        RowcastException refusal() {
            Throwable cause = NestedExceptionUtils.getMostSpecificCause(error);
            String why = error.getClass().getName();
            if (error instanceof KafkaException) {
                why = cause.getClass().getSimpleName() + ": " + cause.getMessage();
            } else if (error instanceof ChosenKey.Missing) {
                why = String.valueOf(error.getMessage());
            }
            return new RowcastException(
                    "OUTLET_FAILED", subject + " (" + why + (isOfAMessage() ? TOO_LARGE : remedy) + ")", null);
        }

        private boolean isCausedBy(Class<? extends Throwable> kind) {
            return Stream.<Throwable>iterate(error, Objects::nonNull, Throwable::getCause)
                    .anyMatch(kind::isInstance);
        }
    }
}
