package io.rowcast.spring.internal.source.kafka;

import io.rowcast.spring.internal.setup.SetupException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;

/** All partitions of the topics, read without a consumer group. One thread at a time. */
final class Topics {

    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration POLL = Duration.ofMillis(20);

    private final List<String> names;
    private final Consumer<byte[], byte[]> consumer;

    private Topics(List<String> names, ConsumerSettings application) {
        this.names = names;
        this.consumer = Consumers.create(
                application.get(),
                // A question about offsets waits behind a fetch.
                Map.of(ConsumerConfig.METADATA_MAX_AGE_CONFIG, 2000, ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100));
    }

    /** Each message that is written after this has returned will be read. */
    static Topics openAtEnd(List<String> names, ConsumerSettings application, Duration timeout) {
        Topics topics = null;
        try {
            topics = new Topics(names, application);
            for (String name : names) {
                if (topics.consumer.partitionsFor(name, timeout).isEmpty()) {
                    throw new SetupException(
                            "rowcast.source.kafka.topics lists " + name + ", and the broker has no such topic.",
                            "Correct the name, or create the topic.");
                }
            }
            topics.skipToEnd(timeout);
            return topics;
        } catch (RuntimeException e) {
            if (topics != null) {
                topics.close();
            }
            throw e instanceof KafkaException
                    ? new SetupException(
                            "Rowcast could not read topics " + names + ": " + e.getMessage(),
                            "Check spring.kafka.bootstrap-servers, and that the application may read the topics.",
                            e)
                    : e;
        }
    }

    Iterable<ConsumerRecord<byte[], byte[]>> poll() {
        return consumer.poll(POLL);
    }

    void skipToEnd() {
        skipToEnd(PATIENCE);
    }

    /** Asks the broker where each partition ends, and reads new ones from their start. */
    Map<TopicPartition, Long> ends() {
        Set<TopicPartition> known = new HashSet<>(consumer.assignment());
        List<TopicPartition> added = partitions(PATIENCE);
        added.removeAll(known);
        if (!added.isEmpty()) {
            known.addAll(added);
            consumer.assign(known);
            added.forEach(partition -> consumer.seek(partition, 0));
        }
        return consumer.endOffsets(known, PATIENCE);
    }

    boolean hasReached(Map<TopicPartition, Long> ends) {
        return ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey(), PATIENCE) >= end.getValue());
    }

    /** Makes the call in progress fail, or the next. On any thread. */
    void wakeUp() {
        consumer.wakeup();
    }

    void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private void skipToEnd(Duration timeout) {
        Set<TopicPartition> all = new HashSet<>(consumer.assignment());
        all.addAll(partitions(timeout));
        consumer.assign(all);
        consumer.endOffsets(all, timeout).forEach(consumer::seek);
    }

    private List<TopicPartition> partitions(Duration timeout) {
        List<TopicPartition> partitions = new ArrayList<>();
        for (String name : names) {
            for (PartitionInfo partition : consumer.partitionsFor(name, timeout)) {
                partitions.add(new TopicPartition(name, partition.partition()));
            }
        }
        return partitions;
    }
}
