package io.rowcast.spring.internal.kafka.cluster;

import io.rowcast.spring.internal.kafka.Link;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.source.kafka.Consumers;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.springframework.core.NestedExceptionUtils;

/** The two topics of one source, and clients for them. Thread-safe. */
final class Broker {
    private static final Log LOG = LogFactory.getLog(Broker.class);
    private static final int LARGEST_PIECE = 256 << 10;
    private static final int SMALLEST_LIMIT = 2 << 10;
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final Duration AFTER_CREATION = Duration.ofMillis(50);

    /** Brokers refuse a shorter session, unless they have been told otherwise. */
    private static final Duration SHORTEST_SESSION = Duration.ofSeconds(6);

    /** A member loads a shard between two polls. */
    private static final Duration LONGEST_LOAD = Duration.ofMinutes(8);

    private static final int HEARTBEAT_MILLIS = 300;

    final TopicPartition transactions;
    final String shards;

    private final ClientSettings clients;
    private final Duration patience;
    private final boolean mayCreate;

    Broker(ClientSettings clients, String prefix, SetupSettings setup) {
        this.clients = clients;
        this.transactions = new TopicPartition(prefix + ".transactions", 0);
        this.shards = prefix + ".shards";
        this.patience = Collections.min(List.of(PATIENCE, setup.timeout()));
        this.mayCreate = !setup.verifyOnly();
    }

    /** Makes the topics that are missing. */
    void requireTopics(int shardCount) {
        administer(admin -> {
            requireTopic(admin, transactions.topic(), 1);
            requireTopic(admin, shards, shardCount);
            return true;
        });
    }

    /** What a holder has to know before it writes. */
    Capacity capacity() {
        return administer(admin -> {
            long end = admin.listOffsets(Map.of(transactions, OffsetSpec.latest()))
                    .partitionResult(transactions)
                    .get()
                    .offset();
            Object ofProducer =
                    clients.producer().get().getOrDefault(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, Integer.MAX_VALUE);
            int limit = Math.min(
                    messageLimit(admin), Integer.parseInt(ofProducer.toString().strip()));
            if (limit < SMALLEST_LIMIT) {
                throw new SetupException(
                        "Messages to topic " + transactions.topic() + " may have only " + limit + " bytes.",
                        "Raise its max.message.bytes and the producer's max.request.size to " + SMALLEST_LIMIT
                                + " or more.");
            }
            // The other half is for Kafka's own framing.
            return new Capacity(end, Math.min(LARGEST_PIECE, limit / 2));
        });
    }

    Link producer(int batchBytes) {
        Map<String, Object> settings = Link.safe(clients.producer().get(), transactions.topic());
        settings.put(ProducerConfig.BATCH_SIZE_CONFIG, batchBytes);
        return new Link(settings, null);
    }

    ProducerRecord<byte[], byte[]> message(byte[] key, byte[] value) {
        return new ProducerRecord<>(transactions.topic(), transactions.partition(), key, value);
    }

    /** Without a group, and with no position yet. */
    Consumer<byte[], byte[]> reader() {
        Consumer<byte[], byte[]> consumer = Consumers.create(clients.consumer().get(), Map.of());
        consumer.assign(List.of(transactions));
        return consumer;
    }

    /** @param storeId keeps apart the applications that share the topic by mistake */
    Consumer<byte[], byte[]> member(long storeId, Duration silence) {
        return Consumers.create(
                clients.consumer().get(),
                Map.of(
                        ConsumerConfig.GROUP_ID_CONFIG,
                        shards + "-" + HexFormat.of().toHexDigits(storeId),
                        ConsumerConfig.GROUP_PROTOCOL_CONFIG,
                        "classic",
                        ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
                        CooperativeStickyAssignor.class.getName(),
                        ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
                        (int) Collections.max(List.of(silence, SHORTEST_SESSION))
                                .toMillis(),
                        ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG,
                        HEARTBEAT_MILLIS,
                        ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG,
                        (int) LONGEST_LOAD.toMillis(),
                        ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                        "latest"));
    }

    private void requireTopic(Admin admin, String name, int partitions)
            throws ExecutionException, InterruptedException {
        String remedy = "Create it with " + partitions + (partitions == 1 ? " partition." : " partitions.");
        int found = partitionsOf(admin, name);
        if (found == 0 && mayCreate) {
            NewTopic topic = new NewTopic(name, Optional.of(partitions), Optional.empty())
                    .configs(Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE));
            unless(
                    TopicExistsException.class,
                    admin.createTopics(List.of(topic)).all());
            LOG.info("Created topic " + name);
            Deadline deadline = Deadline.after(patience);
            while (found == 0 && deadline.pause(AFTER_CREATION)) {
                found = partitionsOf(admin, name);
            }
        }
        if (found == 0) {
            throw new SetupException("The broker has no topic " + name + ".", remedy);
        }
        if (found != partitions) {
            throw new SetupException("Topic " + name + " has " + found + " partitions.", remedy);
        }
    }

    private static int partitionsOf(Admin admin, String name) throws ExecutionException, InterruptedException {
        return unless(
                        UnknownTopicOrPartitionException.class,
                        admin.describeTopics(List.of(name)).allTopicNames())
                .map(topics -> topics.get(name))
                .map(topic -> topic.partitions().size())
                .orElse(0);
    }

    private int messageLimit(Admin admin) throws ExecutionException, InterruptedException {
        ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, transactions.topic());
        Config config = unless(
                        TopicAuthorizationException.class,
                        admin.describeConfigs(List.of(topic)).all())
                .map(configs -> configs.get(topic))
                .orElse(null);
        if (config == null) {
            return Integer.MAX_VALUE;
        }
        if (config.get(TopicConfig.CLEANUP_POLICY_CONFIG).value().contains(TopicConfig.CLEANUP_POLICY_COMPACT)) {
            throw new SetupException(
                    "Topic " + topic.name() + " is compacted, which would drop transactions.",
                    "Set its cleanup.policy to delete.");
        }
        return Integer.parseInt(config.get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG).value());
    }

    private static <T> Optional<T> unless(Class<? extends KafkaException> expected, Future<T> answer)
            throws ExecutionException, InterruptedException {
        try {
            return Optional.ofNullable(answer.get());
        } catch (ExecutionException e) {
            if (expected.isInstance(e.getCause())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private <T> T administer(Requests<T> requests) {
        Map<String, Object> settings = new HashMap<>(clients.admin().get());
        settings.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) patience.toMillis());
        settings.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, (int) patience.toMillis());
        Admin admin = null;
        try {
            admin = Admin.create(settings);
            return requests.send(admin);
        } catch (ExecutionException | KafkaException e) {
            throw new SetupException(
                    "rowcast.cluster.mode is kafka, and Rowcast could not use topics " + transactions.topic() + " and "
                            + shards + ": "
                            + NestedExceptionUtils.getMostSpecificCause(e).getMessage(),
                    "Check that the broker runs, spring.kafka.bootstrap-servers, and that the application may create,"
                            + " write and read the topics.",
                    e);
        } catch (InterruptedException e) {
            throw Waits.interrupted(e);
        } finally {
            if (admin != null) {
                admin.close(Duration.ZERO);
            }
        }
    }

    /**
     * The transactions' topic, now.
     *
     * @param end the offset of its next message
     * @param pieceBytes what a message may hold
     */
    record Capacity(long end, int pieceBytes) {}

    private interface Requests<T> {
        T send(Admin admin) throws ExecutionException, InterruptedException;
    }
}
