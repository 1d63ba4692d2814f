package io.rowcast.spring.internal.kafka.cluster;

import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.pieces.Piece;
import io.rowcast.spring.internal.store.database.StoreException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;

/**
 * Reads and decodes the transactions once for any number of taps, on a thread of its own. It goes back for a tap that is behind,
 * and the others wait until that one has caught up. Thread-safe.
 */
final class TopicReader {
    private static final Log LOG = LogFactory.getLog(TopicReader.class);
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration AFTER_ERROR = Duration.ofMillis(500);
    private static final int MOST_WRITERS = 100;

    private final Broker broker;
    private final Following following;
    private final byte[] key;
    private final byte[] wishKey;
    private final Consumer<byte[], byte[]> consumer;
    private final Thread thread;
    private final Queue<Tap> joining = new ConcurrentLinkedQueue<>();
    private final Semaphore signal = new Semaphore(0);
    private final CountDownLatch closing = new CountDownLatch(1);

    // For the thread.
    private final List<Tap> taps = new ArrayList<>();

    /** The epochs and foreign keys whose first message has come. */
    private final Set<Object> writers = new HashSet<>();

    private boolean misplaced;
    private boolean outOfRange;
    private boolean owesNudge;
    private boolean warned;

    TopicReader(Broker broker, Following following, Threads threads) {
        this.broker = broker;
        this.following = following;
        this.key = following.edition().place().key();
        this.wishKey = Wish.key(following.storeId());
        this.consumer = broker.reader();
        this.thread = threads.named("topic").newThread(this::run);
        // Nothing else keeps an application alive that only listens.
        thread.setDaemon(false);
        thread.start();
    }

    void add(Tap tap) {
        joining.add(tap);
        wake();
    }

    /** A call to a sink that is under way ends when that sink is stopped. */
    void close(Deadline deadline) {
        closing.countDown();
        wake();
        deadline.join(thread);
    }

    private void wake() {
        signal.release();
        consumer.wakeup();
    }

    private void run() {
        try {
            while (closing.getCount() > 0 && tryRead()) {
                if (taps.isEmpty()) {
                    signal.acquire();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    /** False once its edition is over. */
    private boolean tryRead() throws InterruptedException {
        try {
            boolean current = read();
            warned = false;
            return current;
        } catch (WakeupException e) {
            misplaced = true;
        } catch (OffsetOutOfRangeException e) {
            outOfRange = true;
        } catch (KafkaException | StoreException e) {
            if (!warned && closing.getCount() > 0) {
                warned = true;
                LOG.warn("Topic " + broker.transactions.topic() + " cannot be followed, which is tried again: "
                        + e.getMessage());
            }
            misplaced = true;
            return !closing.await(AFTER_ERROR.toMillis(), TimeUnit.MILLISECONDS);
        } catch (RuntimeException | Error e) {
            taps.forEach(tap -> tap.end(e));
        }
        return true;
    }

    private boolean read() throws InterruptedException {
        signal.drainPermits();
        for (Tap tap = joining.poll(); tap != null; tap = joining.poll()) {
            taps.add(tap);
            misplaced = true;
        }
        taps.removeIf(Tap::isClosed);
        if (taps.isEmpty()) {
            return closing.getCount() > 0;
        }
        place();
        for (ConsumerRecord<byte[], byte[]> message : consumer.poll(POLL)) {
            if (!take(message)) {
                return false;
            }
            for (Tap tap : taps) {
                tap.next = Math.max(tap.next, message.offset() + 1);
            }
        }
        return true;
    }

    private void place() {
        TopicPartition partition = broker.transactions;
        if (outOfRange) {
            long first = Objects.requireNonNull(
                    consumer.beginningOffsets(List.of(partition)).get(partition));
            long end = Objects.requireNonNull(
                    consumer.endOffsets(List.of(partition)).get(partition));
            taps.stream().filter(tap -> tap.next < first || tap.next > end).forEach(tap -> tap.next = first);
            outOfRange = false;
            misplaced = true;
            // Whether they have missed anything shows with the next transaction, and the topic may be empty.
            owesNudge = true;
        }
        if (misplaced) {
            consumer.seek(
                    partition, taps.stream().mapToLong(tap -> tap.next).min().orElseThrow());
            misplaced = false;
        }
        owesNudge = owesNudge && !following.tryNudge();
    }

    private boolean take(ConsumerRecord<byte[], byte[]> message) throws InterruptedException {
        if (Arrays.equals(message.key(), wishKey)) {
            following.wished(Wish.parse(message.value()));
            return true;
        }
        if (!Arrays.equals(message.key(), key)) {
            return message.key() == null || isCurrentAfter(ByteBuffer.wrap(message.key()));
        }
        Piece piece = Piece.parse(message.value());
        if (!isCurrentAfter(piece.epoch())) {
            return false;
        }
        for (Tap tap : taps) {
            tap.offer(message.offset(), piece);
        }
        return true;
    }

    /** A holder stores its edition before it writes, so one look for each writer is enough. */
    private boolean isCurrentAfter(Object writer) {
        if (writers.contains(writer)) {
            return true;
        }
        if (writers.size() == MOST_WRITERS) {
            writers.clear();
        }
        return following.isCurrent() && writers.add(writer);
    }
}
