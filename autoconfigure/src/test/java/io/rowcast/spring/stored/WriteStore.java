package io.rowcast.spring.stored;

import static io.rowcast.spring.stored.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Subscription;
import io.rowcast.throwaway.kafka.ThrowawayKafka;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Writes the archive of the release in {@code -Drowcast.release}. Its name keeps it out of the suite. */
@Timeout(600)
class WriteStore {

    private Shop shop;

    @Test
    void write(@TempDir Path data) throws Exception {
        String release = Objects.requireNonNull(System.getProperty("rowcast.release"), "Set -Drowcast.release");
        Path archive = Archive.FOLDER.resolve(release + ".zip");
        assertThat(archive).as("A released store is never written again").doesNotExist();
        ThrowawayKafka.shared().createTopic(Shop.topic(archive), 1, Map.of());
        try (Shop opened = new Shop(data)) {
            shop = opened;
            createTables();
            beforeAGap();
            shop.jdbc.execute(
                    "drop table scrap; create table scrap (id int primary key); insert into scrap values (2)");
            shop.start();
            deliverSome(Shop.topic(archive));
            leaveBacklogs();
            shop.stop();
            // These wait in the slot.
            shop.jdbc.execute("update orders set total = total + 1 where id = 1; update cells set whole = 4");
            shop.jdbc.execute("insert into job values (4, 1)");
        }
        Archive.pack(data, archive);
    }

    private void createTables() throws Exception {
        for (String template : List.of("template0", "template1")) {
            shop.jdbc.execute("alter database " + template + " is_template false");
            shop.jdbc.execute("drop database " + template);
        }
        shop.jdbc.execute(Files.readString(Archive.FOLDER.resolve("schema.sql")));
        // Then no earlier log is needed.
        shop.jdbc.execute("select pg_switch_wal(); checkpoint");
    }

    private void beforeAGap() {
        shop.start();
        shop.claim("gap", Shop.SCRAP);
        shop.claim("refused", LiveQuery.sql("select extra from scrap"));
        shop.claim(
                Kept.EDITED.name(), LiveQuery.sql("select name from customer").withSnapshot());
        shop.claim("deleted", Shop.SCRAP).delete();
        // Enough deltas for a merge.
        shop.claim("ticks", LiveQuery.sql("select count(*) from tick"));
        for (int tick = 0; tick < 300; tick++) {
            shop.write("insert into tick values (" + tick + ")");
        }
        shop.stop();
    }

    private void deliverSome(String topic) throws Exception {
        List<Subscription> open = Stream.of(Kept.values())
                .map(kept -> shop.claim(kept.name(), kept.query))
                .toList();
        shop.claim("flooded", Shop.FLOOD).close();
        shop.rowcast()
                .subscribe(
                        LiveQuery.sql("select * from customer").durable("topic").topic(topic));
        assertThat(shop.post("", Shop.CLIENT)).isEqualTo(201);
        shop.write();

        shop.clock.set("22:01:30");
        shop.jobs.refusesJobTwo = true;
        shop.write(
                "insert into customer values (3, 'Cy')",
                "insert into orders values (5, 3, 'PAID', 0, 10.5, 1, 1, '2023-02-01 22:01:40Z')",
                "insert into orders values (6, 3, 'OPEN', 4, 'NaN', 'NaN', '-Infinity', '2023-02-01 22:02:40Z')",
                "insert into job values (1, 1), (2, 1), (3, 1)",
                "update job set step = 2 where id = 2");

        // The client has acknowledged its snapshot, and read one more event.
        List<String> events = shop.events(2);
        assertThat(shop.post("/mine/ack", "{\"sequence\": 1}")).isEqualTo(204);
        shop.jdbc.update("insert into last_event values (?)", events.get(2).substring("id: ".length()));
        open.forEach(Subscription::close);
    }

    private void leaveBacklogs() throws Exception {
        shop.clock.set("22:02:30");
        shop.write(
                "update orders set status = 'PAID', customer = 4 where id = 4",
                "update cells set whole = 3; insert into tag values ('red')",
                "update ticket set title = upper(title); insert into member values (2, 'ann')",
                "update bulk set body = body || '.' where id <= 200",
                "update bulk set body = body || '!' where id = 100");
        eventually(() -> assertThat(shop.status("flooded").failure()).isNotNull());

        shop.operator().pause("topic");
        shop.jdbc.execute("insert into customer values (4, 'Di')");
        // The client's event shows that the commit is in the store.
        assertThat(shop.events(2)).last().asString().contains("Di");
    }
}
