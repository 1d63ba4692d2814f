package io.rowcast.spring.stored;

import static io.rowcast.spring.stored.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.spring.DurableSubscriptions.Status;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Subscription;
import io.rowcast.throwaway.kafka.ThrowawayKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** This build takes over each database that {@link WriteStore} left, as an upgrade would. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "The archives hold the files of a PostgreSQL for Linux")
@Timeout(600)
class ReleasedStoreTest {

    private Shop shop;

    static List<Path> archives() throws IOException {
        try (Stream<Path> files = Files.list(Archive.FOLDER)) {
            return files.filter(file -> file.toString().endsWith(".zip")).toList();
        }
    }

    @ParameterizedTest
    @MethodSource("archives")
    void goesOnWithoutLosingOrRepeatingAnything(Path archive, @TempDir Path data) throws Exception {
        Archive.unpack(archive, data);
        ThrowawayKafka.shared().createTopic(Shop.topic(archive), 1, Map.of());
        try (Shop opened = new Shop(data)) {
            shop = opened;
            holdsBasesDeltasAndLongRuns();
            shop.clock.set("22:02:30");
            shop.start();

            failuresAndPausesStand();
            shop.operator().resume("topic");
            resultsGoOnFromTheirState();
            parkedChangesAreRetriedInOrder();
            topicGetsOnlyItsBacklog(Shop.topic(archive));
            clientGoesOnFromItsAcknowledgementOrItsLastEvent();
            stoppedSubscriptionsKeepTheirBacklogs();
        }
    }

    private void holdsBasesDeltasAndLongRuns() {
        for (String kind : List.of("first_delta < last_delta", "first_delta = last_delta", "part > 0")) {
            assertThat(shop.jdbc.queryForList("select 1 from rowcast_store.rowcast_chunk where " + kind))
                    .as(kind)
                    .isNotEmpty();
        }
    }

    private void failuresAndPausesStand() {
        List<Status> stored = shop.operator().list().toList();

        assertThat(stored).hasSize(Kept.values().length + 7);
        assertThat(stored).filteredOn(Status::paused).extracting(Status::id).containsExactly("topic");
        assertThat(stored.stream()
                        .filter(status -> status.failure() != null)
                        .map(status -> status.id() + " " + status.failure().code()))
                .contains("gap GAP", "flooded QUOTA_EXCEEDED", "refused UNKNOWN_COLUMN")
                .filteredOn(failure -> failure.endsWith(" GAP"))
                .hasSize(1);
    }

    /** The writes take out what only the stored state knows of. A new subscription's snapshot is the database's answer. */
    private void resultsGoOnFromTheirState() {
        Map<Kept, Subscription> claimed = new EnumMap<>(Kept.class);
        Stream.of(Kept.values()).forEach(kept -> claimed.put(kept, shop.claim(kept.name(), kept.query)));
        shop.claim("ticks", LiveQuery.sql("select count(*) from tick"));
        shop.write(
                "update orders set items = 1 where id = 5",
                "delete from orders where id = 6; update orders set score = 2, total = 11.5 where id = 4",
                "update customer set name = 'Bo' where id = 2; update orders set items = 1, score = 3 where id = 3",
                "update cells set whole = 5; delete from tag where ctid = (select min(ctid) from tag)",
                "delete from member where team = 1; update ticket set owner = 'ann' where id = 3",
                "delete from bulk where id in (99, 100); delete from tick where id = 0");
        shop.clock.set("22:03:30");
        Stream.of(Kept.values())
                .forEach(kept -> shop.rowcast().subscribe(kept.query.id("new " + kept), shop.consumers::take));
        shop.write();

        claimed.forEach((kept, subscription) -> {
            String id = kept.name();
            assertThat(shop.consumers.history(id))
                    .as("The resets of " + id)
                    .filteredOn("RESET"::equals)
                    .hasSize(kept == Kept.EDITED ? 2 : 1);
            eventually(() -> {
                assertThat(subscription.tier()).as(id).isEqualTo(kept.tier);
                assertThat(subscription.failure()).as(id).isNull();
                assertThat(shop.consumers.result(id)).as(id).isNotEmpty().isEqualTo(shop.consumers.result("new " + id));
            });
        });
        assertThat(shop.consumers.history("ticks")).endsWith("UPDATED [300]", "UPDATED [299]");
    }

    private void parkedChangesAreRetriedInOrder() {
        assertThat(shop.jobs.done).containsExactly("INSERTED 4 1");
        assertThat(shop.operator().parked("jobs", 10))
                .extracting(parked -> parked.change().kind() + " " + parked.failure())
                .containsExactly("INSERTED java.lang.IllegalStateException", "UPDATED null");

        shop.operator().retryAll("jobs");

        eventually(() -> assertThat(shop.jobs.done).containsExactly("INSERTED 4 1", "INSERTED 2 1", "UPDATED 2 2"));
    }

    private void topicGetsOnlyItsBacklog(String topic) {
        eventually(() -> assertThat(ThrowawayKafka.shared().readCommitted(topic))
                .extracting(ConsumerRecord::value)
                .satisfiesExactly(
                        stored -> assertThat(stored).contains("INSERTED", "\"Di\""),
                        later -> assertThat(later).contains("UPDATED", "\"Bjørn\"", "\"Bo\"")));
    }

    private void clientGoesOnFromItsAcknowledgementOrItsLastEvent() throws Exception {
        String lastEvent = shop.jdbc.queryForObject("select id from last_event", String.class);

        assertThat(shop.post("", Shop.CLIENT)).isEqualTo(200);
        List<String> unacknowledged = shop.events(3);
        assertThat(unacknowledged.get(0)).isEqualTo("id: " + lastEvent);
        assertThat(unacknowledged.get(1)).contains("\"sequence\":2", "\"Cy\"");
        assertThat(unacknowledged.get(3)).contains("\"sequence\":3", "\"Di\"");
        assertThat(unacknowledged.get(5)).contains("\"sequence\":4", "\"Bo\"");
        assertThat(shop.events(2, "Last-Event-ID", lastEvent)).isEqualTo(unacknowledged.subList(2, 6));
    }

    private void stoppedSubscriptionsKeepTheirBacklogs() {
        shop.claim("gap", Shop.SCRAP);
        shop.claim("flooded", Shop.FLOOD);

        eventually(() -> {
            assertThat(shop.consumers.history("gap")).containsExactly("RESET", "INSERTED [1]", "RESET", "INSERTED [2]");
            assertThat(shop.consumers.history("flooded")).hasSize(201).endsWith("RESET");
        });
        assertThat(shop.operator().dismissGap("gap")).isTrue();
    }
}
