package io.rowcast.spring.internal.kafka.cluster;

import io.rowcast.spring.internal.delivery.FailureReporter;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.SetupException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;

/**
 * Runs the shards that the consumer group gives this instance, on a thread of its own. The group only says who should own a shard.
 * Who does is settled by the claim in the store, so a member that has been thrown out unawares does no harm. Thread-safe.
 */
final class GroupMember {
    private static final Log LOG = LogFactory.getLog(GroupMember.class);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration BETWEEN_LOADS = Duration.ofMillis(5);
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration LOOK_AT_BROKER = Duration.ofSeconds(2);
    private static final Duration TO_LEAVE = Duration.ofSeconds(1);

    private final Broker broker;
    private final Consumer<byte[], byte[]> consumer;
    private final IntFunction<OwnedShard> newShard;
    private final Duration stopTimeout;
    private final Duration patience;
    private final Map<Integer, OwnedShard> shards = new ConcurrentSkipListMap<>();
    private final Thread thread;

    private volatile @Nullable Deadline closeBy;
    private volatile @Nullable String outage;
    private volatile boolean loading;
    private volatile boolean settled;

    /** By when a member that has not settled must have got further. */
    private volatile Deadline progress;

    // For the thread.
    private Deadline nextLook = Deadline.after(LOOK_AT_BROKER);
    private List<Integer> logged = List.of();
    private boolean assigned;

    /** @param consumer of the group, which it closes */
    GroupMember(
            Broker broker,
            Consumer<byte[], byte[]> consumer,
            IntFunction<OwnedShard> newShard,
            ScaleOutSettings settings,
            Threads threads) {
        this.broker = broker;
        this.consumer = consumer;
        this.newShard = newShard;
        this.stopTimeout = settings.handOverTimeout();
        this.patience = settings.capture().setup().timeout().plus(settings.silence());
        this.progress = Deadline.after(patience);
        this.thread = threads.named("shards").newThread(this::run);
        thread.start();
    }

    /** Returns once the group has let it in, and it has tried to load its first shards, however large they are. */
    void awaitSettled(BooleanSupplier calledOff) throws InterruptedException {
        while (!settled) {
            if (calledOff.getAsBoolean() || (!loading && progress.hasPassed())) {
                String cause = outage;
                throw new SetupException(
                        "Rowcast has not been given its shards by the group of topic " + broker.shards
                                + (cause == null ? " within rowcast.source.setup-timeout." : ": " + cause),
                        "Check that the application may use that group, and that the broker allows a session of"
                                + " rowcast.cluster.lease-timeout.");
            }
            Thread.sleep(BETWEEN_LOADS.toMillis());
        }
    }

    /** Those that have been loaded. */
    List<Integer> running() {
        return shards.values().stream()
                .filter(OwnedShard::isRunning)
                .map(shard -> shard.number)
                .toList();
    }

    boolean isTroubled() {
        return outage != null || shards.values().stream().anyMatch(OwnedShard::isFailing);
    }

    /** Begins to store and give up the shards. Does not block. */
    void leave(Deadline deadline) {
        if (closeBy == null) {
            closeBy = deadline;
            consumer.wakeup();
        }
    }

    void awaitLeft(Deadline deadline) {
        deadline.join(thread);
    }

    private void run() {
        try {
            consumer.subscribe(List.of(broker.shards), new Changes());
            while (closeBy == null) {
                tryTend();
            }
        } finally {
            try {
                giveUp(List.copyOf(shards.keySet()));
            } finally {
                consumer.close(CloseOptions.timeout(TO_LEAVE));
            }
        }
    }

    private void tryTend() {
        try {
            tend();
        } catch (WakeupException | RebalanceInProgressException | CommitFailedException e) {
            LOG.trace("The next poll shows what has changed", e);
        } catch (KafkaException e) {
            if (outage == null) {
                LOG.warn("The group of topic " + broker.shards + " cannot be reached, which is tried again: "
                        + e.getMessage());
            }
            outage = String.valueOf(e.getMessage());
            LockSupport.parkNanos(POLL.toNanos());
        } catch (RuntimeException | Error e) {
            LOG.error("The shards could not be looked after, which is tried again", FailureReporter.loggable(e));
            outage = FailureReporter.describe(e);
            loading = false;
            LockSupport.parkNanos(PATIENCE.toNanos());
        }
    }

    private void tend() {
        consumer.poll(due() == null ? POLL : BETWEEN_LOADS);
        shards.values().forEach(shard -> shard.review(stopTimeout));
        // One for each poll, so that a rebalance waits for no more than that.
        OwnedShard next = due();
        if (next != null && closeBy == null) {
            // Only a member of the group's present generation may commit. So no shard is taken back from its heir.
            consumer.commitSync(
                    Map.of(new TopicPartition(broker.shards, next.number), new OffsetAndMetadata(0)), PATIENCE);
            loading = true;
            next.start();
            progress = Deadline.after(patience);
            loading = false;
        }
        settled |= assigned && shards.values().stream().allMatch(shard -> shard.isRunning() || shard.isFailing());
        List<Integer> now = running();
        if (!now.equals(logged) && now.size() == shards.size()) {
            logged = now;
            LOG.info("This instance owns " + (now.isEmpty() ? "no shard" : "shards " + now));
        }
        if (nextLook.hasPassed()) {
            consumer.endOffsets(List.of(broker.transactions), PATIENCE);
            outage = null;
            nextLook = Deadline.after(LOOK_AT_BROKER);
        }
    }

    private @Nullable OwnedShard due() {
        return shards.values().stream().filter(OwnedShard::isDue).findFirst().orElse(null);
    }

    private void giveUp(Collection<Integer> numbers) {
        Deadline deadline = Objects.requireNonNullElse(closeBy, Deadline.after(stopTimeout));
        numbers.stream().map(shards::remove).filter(Objects::nonNull).forEach(shard -> shard.stop(deadline));
    }

    /** Called inside a poll. A shard's heir is not told of it before the revocation has returned. */
    private final class Changes implements ConsumerRebalanceListener {
        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            assigned = true;
            consumer.pause(partitions);
            partitions.forEach(partition -> shards.computeIfAbsent(partition.partition(), newShard::apply));
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            giveUp(partitions.stream().map(TopicPartition::partition).toList());
        }
    }
}
