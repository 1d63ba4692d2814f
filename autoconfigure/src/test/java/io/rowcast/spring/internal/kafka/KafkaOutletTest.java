package io.rowcast.spring.internal.kafka;

import static io.rowcast.spring.internal.kafka.Batches.header;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.RowcastException;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.StoredBatch;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.kafka.TopicOptions.Decimals;
import io.rowcast.spring.internal.kafka.TopicOptions.Format;
import io.rowcast.spring.internal.ledger.Outlet;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.throwaway.kafka.ThrowawayKafka;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.RoundRobinPartitioner;
import org.apache.kafka.common.config.ConfigResource;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Outlets against a real broker, with the test in the ledger's part. */
@Timeout(300)
class KafkaOutletTest {

    private static final ThrowawayKafka KAFKA = ThrowawayKafka.shared();
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String DDL = "create table item (id bigint primary key, n int, note text)";
    private static final String SQL = "select * from item where n >= 0";

    private static final Runnable CLAIMED = () -> {};

    private final String topic = "t-" + UUID.randomUUID();
    private final Batches batches = new Batches(DDL, "item", SQL);
    private final Table item = batches.table();
    private final Map<String, Object> settings =
            new HashMap<>(Map.of("bootstrap.servers", KAFKA.bootstrapServers(), "max.block.ms", PATIENCE.toMillis()));
    private final Map<String, String> headers = new Stalling();
    private final CompletableFuture<Boolean> stalled = new CompletableFuture<>();
    private final CompletableFuture<Boolean> woken = new CompletableFuture<>();
    private final KafkaOutlets outlets = instance(Map.of());
    private final KafkaOutlets former = instance(headers);

    @AfterEach
    void close() {
        woken.complete(true);
        former.close();
        outlets.close();
        KAFKA.revive();
    }

    @Test
    void eachChangeIsOneMessageUnderItsKey() {
        Outlet outlet = open("sub");
        StoredBatch first = batches.commit(item.insert(1, 1, "a"), item.insert(2, 1, null), item.insert(3, 1, "c"));
        outlet.send(first, 1, CLAIMED).join();
        outlet.send(batches.commit(item.update(row(3, 1, "c"), row(3, 2, "c"))), 0, CLAIMED)
                .join();

        List<ConsumerRecord<String, String>> messages = KAFKA.read(topic);
        assertThat(messages).extracting(ConsumerRecord::key).containsExactly("{\"id\":2}", "{\"id\":3}", "{\"id\":3}");
        assertThat(messages.get(2).value()).isEqualTo("""
                {"kind":"UPDATED","cause":"WRITE","key":{"id":3},"row":{"id":3,"n":2,"note":"c"},\
                "previous":{"id":3,"n":1,"note":"c"}}""");
        assertThat(header(messages.get(0), "rowcast_id"))
                .isEqualTo(first.changes().get(1).id());
        assertThat(messages)
                .extracting(message -> Stream.of("subscription", "sequence", "position", "complete")
                        .map(name -> header(message, "rowcast_" + name))
                        .collect(Collectors.joining(" ")))
                .containsExactly("sub 1 1/1 false", "sub 1 1/1 true", "sub 2 1/2 true");
    }

    @Test
    void changesThatWereParkedComeSinglyUnderOneSequence() {
        StoredBatch batch = batches.commit(inserts(1, 3));
        deliver(open("sub"), List.of(batch.only(0), batch.only(1), batch.only(2)));

        assertThat(KAFKA.read(topic))
                .extracting(KafkaOutletTest::brief)
                .containsExactly("INSERTED 1", "INSERTED 2", "INSERTED 3");
    }

    @Test
    void tombstoneFollowsADeleteAFilterExitAndAnOldKey() {
        KAFKA.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        StoredBatch batch = batches.commit(
                item.delete(1, 1, "a"),
                item.update(row(2, 1, "b"), row(2, -1, "b")),
                item.update(row(3, 1, "c"), row(4, 1, "c")));
        open("compacted").send(batch, 0, CLAIMED).join();

        List<ConsumerRecord<String, String>> messages = KAFKA.read(topic);
        assertThat(messages)
                .extracting(KafkaOutletTest::brief)
                .containsExactly(
                        "DELETED 1",
                        "tombstone 1",
                        "DELETED 2",
                        "tombstone 2",
                        "DELETED 3",
                        "tombstone 3",
                        "INSERTED 4");
        assertThat(messages)
                .extracting(message -> header(message, "rowcast_id"))
                .doesNotHaveDuplicates();
        assertThat(messages).extracting(message -> header(message, "team")).containsOnly("billing");
    }

    @Test
    void resetReachesEveryPartitionOfACompactedTopicThatHasJustGrown() {
        KAFKA.createTopic(topic, 2, Map.of("cleanup.policy", "compact"));
        Outlet outlet = open("compacted");
        outlet.send(batches.commit(item.insert(0, 0, "old")), 0, CLAIMED).join();
        KAFKA.growTopic(topic, 5);

        List<CompletableFuture<?>> sent = List.of(
                outlet.send(batches.commit(item.truncate()), 0, CLAIMED),
                outlet.send(batches.commit(inserts(1, 50)), 0, CLAIMED));
        sent.forEach(CompletableFuture::join);

        Map<Integer, List<String>> partitions = KAFKA.read(topic).stream()
                .filter(message -> !brief(message).equals("INSERTED 0"))
                .collect(Collectors.groupingBy(
                        ConsumerRecord::partition, Collectors.mapping(KafkaOutletTest::brief, Collectors.toList())));
        assertThat(partitions).hasSize(5);
        assertThat(partitions.values()).allSatisfy(messages -> {
            assertThat(messages.get(0)).isEqualTo("RESET ");
            assertThat(messages.stream().skip(1)).isNotEmpty().allMatch(message -> message.startsWith("INSERTED"));
        });
    }

    @Test
    void unsafeSettingsOfTheApplicationDoNotApply() {
        settings.putAll(Map.of(
                "acks", "0",
                "retries", 0,
                "transactional.id", "shop",
                "partitioner.class", RoundRobinPartitioner.class,
                "value.serializer", "org.apache.kafka.common.serialization.LongSerializer"));
        KAFKA.createTopic(topic, 4, Map.of());
        deliver(open("sub"), counting(20));

        assertThat(KAFKA.read(topic))
                .hasSize(20)
                .extracting(ConsumerRecord::partition)
                .containsOnly(partitionOfOne());
        assertThat(Link.safe(settings, topic)).containsEntry("acks", "all").containsEntry("enable.idempotence", true);
    }

    @Test
    void formerClaimantThatWakesAmidATransactionWritesNothingMoreAndLeavesItsHeirAlone() {
        KAFKA.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        List<StoredBatch> all =
                List.of(batches.commit(inserts(1, 2)), batches.commit(item.update(row(2, 0, ""), row(2, 1, ""))));
        AtomicBoolean claimed = new AtomicBoolean(true);
        CompletableFuture<?> late = former.open("sub", "sub", topic, List.of(item))
                .send(all.get(0), 0, () -> assertThat(claimed).as("the claim").isTrue());
        stalled.join();
        Awaitility.await().atMost(PATIENCE).until(() -> KAFKA.read(topic).size() == 1);

        claimed.set(false);
        deliver(open("sub"), all);
        int epoch = epochOf("sub");
        woken.complete(true);

        assertThat(late.handle((done, failure) -> failure).join()).isNotNull();
        assertThat(KAFKA.read(topic))
                .extracting(KafkaOutletTest::brief)
                .containsExactly("INSERTED 1", "INSERTED 1", "INSERTED 2", "UPDATED 2");
        assertThat(KAFKA.readCommitted(topic))
                .extracting(KafkaOutletTest::brief)
                .containsExactly("INSERTED 1", "INSERTED 2", "UPDATED 2");
        assertThat(epochOf("sub")).isEqualTo(epoch);
    }

    @Test
    void formerClaimantThatWakesBeforeItHasAProducerSendsNothingAndItsHeirGoesOn() {
        List<StoredBatch> all = counting(3);
        CompletableFuture<?> late = former.open("sub", "sub", topic, List.of(item))
                .send(all.get(0), 0, () -> {
                    assertThat(stalled.complete(true)).as("the claim").isTrue();
                    woken.join();
                });
        stalled.join();
        Outlet heir = open("sub");
        deliver(heir, all.subList(0, 2));
        woken.complete(true);

        assertThat(late.handle((done, failure) -> failure).join()).hasMessageContaining("the claim");
        heir.send(all.get(2), 0, CLAIMED).join();
        assertThat(KAFKA.read(topic))
                .extracting(message -> json(message).at("/row/n").intValue())
                .containsExactly(1, 2, 3);
    }

    @Test
    void moreSubscriptionsThanProducersTakeTurns() throws JMException {
        StoredBatch batch = batches.commit(item.insert(1, 1, "a"));
        List<Outlet> all = IntStream.range(0, Topic.MOST_PRODUCERS + 2)
                .mapToObj(number -> open("sub" + number))
                .toList();
        all.stream().map(outlet -> outlet.send(batch, 0, CLAIMED)).toList().forEach(CompletableFuture::join);
        all.stream().map(outlet -> outlet.send(batch, 0, CLAIMED)).toList().forEach(CompletableFuture::join);

        assertThat(KAFKA.readCommitted(topic)).hasSize(2 * all.size());
        assertThat(producers()).isBetween(1, Topic.MOST_PRODUCERS);
        all.stream().skip(1).forEach(Outlet::close);
        Awaitility.await().atMost(PATIENCE).until(() -> producers() <= 1);
    }

    @Test
    void chosenKeyIsRetiredBeforeAnotherRowTakesIt() {
        StoredBatch batch = batches.commit(
                item.update(row(1, 1, "a"), row(1, 1, "b")),
                item.update(row(2, 1, "b"), row(2, 1, "a")),
                item.update(row(3, 1, "c"), row(3, 2, "c")),
                item.delete(4, 1, "d"));
        open("keyed").send(batch, 0, CLAIMED).join();

        List<ConsumerRecord<String, String>> messages = KAFKA.read(topic);
        assertThat(messages)
                .extracting(message -> brief(message) + message.key().replace("\"", ""))
                .containsExactly(
                        "DELETED {note:a}",
                        "tombstone {note:a}",
                        "DELETED {note:b}",
                        "tombstone {note:b}",
                        "DELETED {note:d}",
                        "tombstone {note:d}",
                        "INSERTED {note:b}",
                        "INSERTED {note:a}",
                        "UPDATED {note:c}");
        assertThat(messages)
                .extracting(message -> header(message, "rowcast_id"))
                .doesNotHaveDuplicates();
        assertThat(messages)
                .filteredOn(message -> header(message, "rowcast_complete").equals("true"))
                .containsExactly(messages.get(8));
    }

    @Test
    void backlogThatLacksTheChosenKeyIsNamed() {
        Batches narrow = new Batches(DDL, "item", "select id from item");
        StoredBatch old = narrow.commit(narrow.table().insert(1, 1, "a"));
        assertThat(failureOf(open("keyed").send(old, 0, CLAIMED))).contains("kafka.key has 'note'", "[id]");
    }

    @Test
    void outageLosesNothingAndKeepsEachKeysOrder() {
        settings.putAll(Map.of("max.block.ms", 1000, "request.timeout.ms", 1000, "delivery.timeout.ms", 1500));
        KAFKA.createTopic(topic, 3, Map.of());
        Outlet outlet = open("sub");
        List<StoredBatch> all = counting(2000);
        deliver(outlet, all.subList(0, 10));

        List<CompletableFuture<?>> sent = new ArrayList<>();
        all.subList(10, 1500).forEach(batch -> sent.add(outlet.send(batch, 0, CLAIMED)));
        KAFKA.kill();
        all.subList(1500, 2000).forEach(batch -> sent.add(outlet.send(batch, 0, CLAIMED)));
        assertThat(failureOf(sent.get(sent.size() - 1))).contains(topic, "did not take change");
        int acknowledged = 10
                + (int) sent.stream()
                        .takeWhile(done -> !done.isCompletedExceptionally())
                        .count();
        CompletableFuture<?> revived = CompletableFuture.runAsync(KAFKA::revive);
        deliver(outlet, all.subList(acknowledged, 2000));
        revived.join();

        assertThat(KAFKA.read(topic).stream()
                        .map(message -> json(message).at("/row/n").intValue())
                        .distinct())
                .containsExactlyElementsOf(
                        IntStream.rangeClosed(1, 2000).boxed().toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"sub", "plain"})
    void messageThatTheBrokerRefusesIsNamedAndNothingPassesIt(String subscription) {
        KAFKA.createTopic(topic, 1, Map.of("max.message.bytes", "10000"));
        Outlet outlet = open(subscription);
        List<StoredBatch> all = List.of(
                batches.commit(
                        item.insert(1, 1, "a"), item.insert(2, 1, "secret".repeat(5000)), item.insert(3, 1, "c")),
                batches.commit(item.delete(2, 1, "b")));

        String failure = "";
        for (int attempt = 0; attempt < 3; attempt++) {
            outlet.rewind();
            CompletableFuture<?> first = outlet.send(all.get(0), 0, CLAIMED);
            failureOf(outlet.send(all.get(1), 0, CLAIMED));
            failure = failureOf(first);
        }
        assertThat(failure)
                .contains(all.get(0).changes().get(1).id(), "RecordTooLarge", "max.message.bytes")
                .doesNotContain("secret");
        open("neighbour")
                .send(batches.commit(item.insert(9, 1, "z")), 0, CLAIMED)
                .join();
        assertThat(KAFKA.readCommitted(topic).stream()
                        .map(KafkaOutletTest::brief)
                        .distinct())
                .containsExactly("INSERTED 1", "INSERTED 9");

        AlterConfigOp raise =
                new AlterConfigOp(new ConfigEntry("max.message.bytes", "99000"), AlterConfigOp.OpType.SET);
        KAFKA.administer(admin -> admin.incrementalAlterConfigs(
                        Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), List.of(raise)))
                .all());
        deliver(outlet, all);
        assertThat(KAFKA.read(topic).stream().map(KafkaOutletTest::brief).distinct())
                .containsExactly("INSERTED 1", "INSERTED 9", "INSERTED 2", "INSERTED 3", "DELETED 2");
    }

    @Test
    void messagePastTheProducersLimitStopsWhatFollowsAndNotWhatCameBefore() {
        settings.put("max.request.size", 2000);
        Outlet outlet = open("sub");
        CompletableFuture<?> before = outlet.send(batches.commit(item.insert(1, 1, "a")), 0, CLAIMED);
        CompletableFuture<?> large = outlet.send(batches.commit(item.insert(2, 1, "x".repeat(3000))), 0, CLAIMED);

        assertThat(failureOf(large)).contains("max.request.size");
        assertThat(before).isCompleted();
        assertThat(failureOf(outlet.send(batches.commit(item.insert(3, 1, "c")), 0, CLAIMED)))
                .contains("max.request.size");
        assertThat(KAFKA.readCommitted(topic))
                .extracting(KafkaOutletTest::brief)
                .containsExactly("INSERTED 1");
    }

    @Test
    void smallMessagesPassALimitThatTheirBatchWouldExceed() {
        KAFKA.createTopic(topic, 1, Map.of("max.message.bytes", "2000"));
        deliver(open("sub"), List.of(batches.commit(inserts(1, 500))));

        assertThat(KAFKA.read(topic).stream()
                        .map(message -> json(message).at("/key/id").intValue())
                        .distinct())
                .containsExactlyElementsOf(IntStream.rangeClosed(1, 500).boxed().toList());
    }

    private Outlet open(String subscription) {
        return outlets.open(subscription, subscription, topic, List.of(item));
    }

    private KafkaOutlets instance(Map<String, String> more) {
        return new KafkaOutlets(
                () -> settings,
                options(List.of(), false, more, "rowcast-"),
                Map.of(
                        "compacted", options(List.of(), true, Map.of("team", "billing"), "rowcast-"),
                        "keyed", options(List.of("note"), true, more, "rowcast-"),
                        "plain", options(List.of(), false, more, null)),
                new Threads(null));
    }

    private int epochOf(String subscription) {
        String id = "rowcast-" + topic + "-" + subscription;
        return KAFKA.administer(admin -> admin.describeTransactions(List.of(id)).description(id))
                .producerEpoch();
    }

    private int producers() throws JMException {
        ObjectName named = new ObjectName("kafka.producer:type=app-info,id=rowcast-" + topic + "-*");
        return ManagementFactory.getPlatformMBeanServer()
                .queryNames(named, null)
                .size();
    }

    private int partitionOfOne() {
        return KAFKA.read(topic).get(0).partition();
    }

    /** Transactions that count row 1 up from 1. */
    private List<StoredBatch> counting(int count) {
        return IntStream.range(0, count)
                .mapToObj(n -> batches.commit(item.update(row(1, n, ""), row(1, n + 1, ""))))
                .toList();
    }

    private RowChange[] inserts(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(id -> item.insert(id, 0, ""))
                .toArray(RowChange[]::new);
    }

    /** Sends again from the first batch that failed, until none does. */
    private static void deliver(Outlet outlet, List<StoredBatch> all) {
        Deque<StoredBatch> left = new ArrayDeque<>(all);
        Awaitility.await().pollInSameThread().atMost(PATIENCE).until(() -> {
            outlet.rewind();
            List<CompletableFuture<Boolean>> sent = left.stream()
                    .map(batch -> outlet.send(batch, 0, CLAIMED).handle((done, failure) -> failure == null))
                    .toList();
            sent.stream().takeWhile(CompletableFuture::join).forEach(done -> left.remove());
            return left.isEmpty();
        });
    }

    private static String failureOf(CompletableFuture<?> sent) {
        Throwable failure = sent.handle((done, error) -> error).join();
        assertThat(failure).isInstanceOf(RowcastException.class);
        return failure.getMessage();
    }

    private static String brief(ConsumerRecord<String, String> message) {
        String id = JsonMapper.shared().readTree(message.key()).path("id").asString("");
        return (message.value() == null
                        ? "tombstone"
                        : json(message).get("kind").asString()) + " " + id;
    }

    private static JsonNode json(ConsumerRecord<String, String> message) {
        return JsonMapper.shared().readTree(message.value());
    }

    private static Object[] row(Object... cells) {
        return cells;
    }

    private static TopicOptions options(
            List<String> key, boolean tombstones, Map<String, String> headers, @Nullable String prefix) {
        TopicOptions.Debezium unused = new TopicOptions.Debezium(false, Decimals.PRECISE, true, "", "");
        return new TopicOptions(Format.ROWCAST, key, tombstones, headers, prefix, unused);
    }

    /** Headers that stop their instance as it makes its second message. */
    private final class Stalling extends AbstractMap<String, String> {
        private int messages;

        @Override
        public Set<Entry<String, String>> entrySet() {
            if (++messages == 2) {
                stalled.complete(true);
                woken.join();
            }
            return Set.of();
        }
    }
}
