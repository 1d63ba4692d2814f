package io.rowcast.throwaway.kafka;

import io.rowcast.throwaway.common.Folders;
import io.rowcast.throwaway.common.ReservedPort;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka broker in a process of its own, on a free loopback port, with its files in a temporary folder. It can be killed,
 * and started again on the same port and data. It makes an unknown topic when that is first used, with one partition.
 */
public final class ThrowawayKafka implements AutoCloseable {

    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final String SETTINGS = """
            process.roles=broker,controller
            node.id=1
            listeners=PLAINTEXT://127.0.0.1:%1$d,CONTROLLER://127.0.0.1:%2$d
            controller.listener.names=CONTROLLER
            controller.quorum.voters=1@127.0.0.1:%2$d
            log.dirs=data
            log.index.size.max.bytes=65536
            log.cleaner.dedupe.buffer.size=2097152
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            transaction.state.log.num.partitions=1
            group.initial.rebalance.delay.ms=0
            broker.heartbeat.interval.ms=500
            broker.session.timeout.ms=4000
            num.io.threads=2
            num.network.threads=1
            """;

    private static @Nullable ThrowawayKafka shared;

    private final Path home;
    private final ReservedPort port = new ReservedPort();
    private final ReservedPort controller = new ReservedPort();
    private @Nullable Process process;

    private ThrowawayKafka() throws IOException {
        home = Files.createTempDirectory("rowcast-kafka");
        Files.writeString(home.resolve("server.properties"), SETTINGS.formatted(port.number(), controller.number()));
    }

    /** One broker for all the tests in this JVM. It stops when the JVM does. */
    public static synchronized ThrowawayKafka shared() {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    public static ThrowawayKafka start() {
        try {
            ThrowawayKafka kafka = new ThrowawayKafka();
            Runtime.getRuntime().addShutdownHook(new Thread(kafka::close));
            kafka.revive();
            return kafka;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String bootstrapServers() {
        return "127.0.0.1:" + port.number();
    }

    /** As {@code kill -9}. What the broker has acknowledged is in the system's cache, so it survives. */
    public synchronized void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
            process = null;
        }
    }

    /** Starts the broker unless it runs, and returns once it answers. */
    public synchronized void revive() {
        if (process != null) {
            return;
        }
        Process launched = launch();
        process = launched;
        try (Admin admin = admin()) {
            await("start", () -> {
                if (!launched.isAlive()) {
                    throw new IllegalStateException("The broker ended: " + output());
                }
                return answers(admin);
            });
        }
    }

    public void createTopic(String name, int partitions, Map<String, String> settings) {
        administer(admin -> admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1).configs(settings)))
                .all());
        awaitPartitions(name, partitions);
    }

    public void growTopic(String name, int partitions) {
        administer(admin -> admin.createPartitions(Map.of(name, NewPartitions.increaseTo(partitions)))
                .all());
        awaitPartitions(name, partitions);
    }

    /** Runs one request, and returns its answer. */
    public <T> T administer(Function<Admin, KafkaFuture<T>> request) {
        try (Admin admin = admin()) {
            return request.apply(admin)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        }
    }

    /** All that a topic holds now, by partition and then by offset. Nothing if there is no such topic. Aborted messages count. */
    public List<ConsumerRecord<String, String>> read(String topic) {
        return read(topic, "read_uncommitted");
    }

    /** The same without aborted messages. It waits for the transactions that are open now. */
    public List<ConsumerRecord<String, String>> readCommitted(String topic) {
        return read(topic, "read_committed");
    }

    private List<ConsumerRecord<String, String>> read(String topic, String isolation) {
        try (KafkaConsumer<String, String> all = consumer("read_uncommitted");
                KafkaConsumer<String, String> consumer = consumer(isolation)) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            consumer.assign(partitions);
            Map<TopicPartition, Long> ends = all.endOffsets(partitions);
            List<ConsumerRecord<String, String>> records = new ArrayList<>();
            await("serve " + topic, () -> {
                if (ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue())) {
                    return true;
                }
                consumer.poll(Duration.ofMillis(200)).forEach(records::add);
                return false;
            });
            records.sort(Comparator.comparingInt(ConsumerRecord::partition));
            return records;
        }
    }

    @Override
    public synchronized void close() {
        kill();
        if (!Files.exists(home)) {
            return;
        }
        try (port;
                controller) {
            Folders.delete(home);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Process launch() {
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:-BytecodeVerificationRemote",
                        "-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider",
                        BrokerMain.class.getName(),
                        "server.properties")
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("broker.log").toFile());
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        try {
            return builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String output() {
        try {
            return Files.readString(home.resolve("broker.log"));
        } catch (IOException e) {
            return e.toString();
        }
    }

    private void awaitPartitions(String topic, int count) {
        try (KafkaConsumer<String, String> consumer = consumer("read_uncommitted")) {
            await(
                    "show " + topic,
                    () -> consumer.listTopics().getOrDefault(topic, List.of()).size() == count);
        }
    }

    private Admin admin() {
        return Admin.create(Map.of("bootstrap.servers", bootstrapServers(), "reconnect.backoff.max.ms", 250));
    }

    private KafkaConsumer<String, String> consumer(String isolation) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                bootstrapServers(),
                "isolation.level",
                isolation,
                "auto.offset.reset",
                "earliest",
                "allow.auto.create.topics",
                false,
                "fetch.max.wait.ms",
                10);
        return new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
    }

    private static boolean answers(Admin admin) {
        try {
            return !admin.describeCluster(new DescribeClusterOptions().timeoutMs(2000))
                    .nodes()
                    .get()
                    .isEmpty();
        } catch (ExecutionException notYet) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for the broker", e);
        }
    }

    private static void await(String what, BooleanSupplier done) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!done.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("The broker did not " + what + " within " + PATIENCE);
            }
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
    }
}
