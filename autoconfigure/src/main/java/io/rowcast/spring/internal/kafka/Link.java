package io.rowcast.spring.internal.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * A producer that is used until its first failure. Closing it from the failed message's callback is the one way to keep
 * later messages from passing that one. Thread-safe.
 */
public final class Link implements AutoCloseable {

    private static final AtomicLong MADE = new AtomicLong();

    private final @Nullable String transactionalId;
    private final Producer<byte[], byte[]> producer;
    private final AtomicBoolean closed = new AtomicBoolean();

    public Link(Map<String, Object> settings, @Nullable String transactionalId) {
        Map<String, Object> own = new HashMap<>(settings);
        // Kafka names a client's MBeans by its id.
        own.merge(ProducerConfig.CLIENT_ID_CONFIG, MADE.incrementAndGet(), (id, number) -> id + "-" + number);
        if (transactionalId != null) {
            own.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, transactionalId);
        }
        this.transactionalId = transactionalId;
        this.producer = new KafkaProducer<>(own);
    }

    /** The application's settings, without those that are meant for its own messages or that would lose or reorder any. */
    public static Map<String, Object> safe(Map<String, Object> application, String topic) {
        Map<String, Object> settings = new HashMap<>(application);
        settings.remove(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
        settings.remove(ProducerConfig.PARTITIONER_CLASS_CONFIG);
        settings.remove(ProducerConfig.INTERCEPTOR_CLASSES_CONFIG);
        settings.put(ProducerConfig.PARTITIONER_IGNORE_KEYS_CONFIG, false);
        settings.put(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class);
        settings.put(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class);
        settings.put(ProducerConfig.ACKS_CONFIG, "all");
        settings.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
        settings.put(ProducerConfig.RETRIES_CONFIG, Integer.MAX_VALUE);
        // A second request may be written although the first is refused.
        settings.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1);
        Object client = settings.get(ProducerConfig.CLIENT_ID_CONFIG);
        settings.put(ProducerConfig.CLIENT_ID_CONFIG, (client == null ? "" : client + "-") + "rowcast-" + topic);
        settings.putIfAbsent(ProducerConfig.BATCH_SIZE_CONFIG, 64 * 1024);
        settings.putIfAbsent(ProducerConfig.MAX_BLOCK_MS_CONFIG, 10_000);
        // Kafka's own timeouts would hide an outage for two minutes. The three depend on each other.
        if (Stream.of(
                        ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
                        ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG,
                        ProducerConfig.LINGER_MS_CONFIG)
                .noneMatch(settings::containsKey)) {
            settings.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 30_000);
            settings.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 20_000);
        }
        return settings;
    }

    /** Either it throws, or the callback is called once. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void send(ProducerRecord<byte[], byte[]> message, Callback callback) {
        producer.send(message, callback);
    }

    /** As of the producer's last look, which may be minutes old. */
    int partitions(String topic) {
        return producer.partitionsFor(topic).size();
    }

    @Nullable
    String transactionalId() {
        return transactionalId;
    }

    void initTransactions() {
        producer.initTransactions();
    }

    /** Does nothing without a transactional id, nor does commit. */
    void begin() {
        if (transactionalId != null) {
            producer.beginTransaction();
        }
    }

    void flush() {
        producer.flush();
    }

    void commit() {
        if (transactionalId != null) {
            producer.commitTransaction();
        }
    }

    public boolean isClosed() {
        return closed.get();
    }

    /** Fails all that is unacknowledged. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            producer.close(Duration.ZERO);
        }
    }
}
