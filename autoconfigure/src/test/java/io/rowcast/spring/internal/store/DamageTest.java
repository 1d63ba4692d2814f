package io.rowcast.spring.internal.store;

import static io.rowcast.spring.internal.store.CommitTest.fails;
import static io.rowcast.spring.internal.store.Site.bytes;
import static io.rowcast.spring.internal.store.Site.segment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.store.Ledger.Cursor;
import io.rowcast.spring.internal.store.Site.Product;
import io.rowcast.spring.internal.store.database.StoreException.Kind;
import io.rowcast.spring.internal.store.run.Delta;
import io.rowcast.spring.internal.store.run.RunWriter;
import io.rowcast.spring.internal.store.run.StateKeys;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DamageTest {

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void everyMissingMisplacedOrAlteredRowIsNoticed(Product product) throws Exception {
        try (Site site = new Site(product, folder)) {
            Store store = site.open(1);
            Head head = store.claim();
            // Each delta is larger than the later ones together, so none is merged.
            for (int size : List.of(300_000, 50_000, 1)) {
                long sequence = head.revision() + 1;
                head = Site.commit(store, head, writer -> {
                    writer.put("state", bytes("key" + size), new byte[size]);
                    writer.append(segment(1, sequence, sequence));
                });
            }
            Ledger ledger = store.ledger();
            Cursor start = ledger.cursor(1);
            ledger.park(new Ledger.Parked(1, start, "a", bytes("x"), null, Instant.EPOCH), start, new Cursor(1, 1));
            store.close();
            Store reader = site.open(1);
            Runnable readAll = () -> {
                reader.load((state, entries) -> {});
                reader.ledger().read(1, 1, 1000);
                reader.ledger().parked(1, new Cursor(0, 0), 10);
            };

            for (String[] damage : new String[][] {
                {"chunk", "delete from #chunk where first_delta = 1", "lacks delta 1"},
                {"chunk", "delete from #chunk where first_delta = 2", "lacks delta 2"},
                {"chunk", "delete from #chunk where first_delta = 3", "lacks delta 3"},
                {"chunk", "delete from #chunk where first_delta = 1 and part = 0", "part 0 of deltas 1 to 1"},
                {"chunk", "delete from #chunk where part = 1", "part 1 of deltas 1 to 1 of shard 0 is missing"},
                {"chunk", "delete from #chunk where part = 2", "part 2 of deltas 1 to 1 of shard 0 is missing"},
                {"chunk", "update #chunk set payload = payload || payload where part = 1", "checksum"},
                {"chunk", "update #chunk set payload = substring(payload, 1, 2)", "checksum"},
                {"chunk", "update #chunk set plain_bytes = 2000000000 where part = 1", "checksum"},
                {
                    "chunk",
                    "update #chunk set payload = (select payload from #chunk where part = 1) where part = 0",
                    "checksum"
                },
                {"chunk", "insert into #chunk select source, 0, 4, 4, 0, 1, payload from #chunk where part = 1", "stray"
                },
                {"chunk", "insert into #chunk select source, 0, 3, 3, 1, 1, payload from #chunk where part = 1", "stray"
                },
                {"shard", "update #shard set source_position = '9/9'", "shard 0 does not match"},
                {"shard", "update #shard set last_delta = 2", "shard 0 does not match"},
                {"shard", "delete from #shard", "shard 0 is missing"},
                {"segment", "delete from #segment where last_sequence = 1", "lacks batch 1"},
                {"segment", "delete from #segment where last_sequence = 2", "lacks batch 2"},
                {"segment", "update #segment set first_sequence = 1", "checksum"},
                {"parked", "update #parked set row_key = 'b'", "checksum"}
            }) {
                site.execute("create table backup as select * from #" + damage[0]);
                site.execute(damage[1]);
                fails(Kind.UNUSABLE, damage[2], readAll::run);
                site.execute("delete from #%1$s; insert into #%1$s select * from backup; drop table backup"
                        .formatted(damage[0]));
                readAll.run();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void newerOrIncompleteStoreIsRefusedAndLeftAsItIs(Product product) throws Exception {
        try (Site site = new Site(product, folder)) {
            site.open(2).close();

            site.execute("insert into #version values (2)");
            assertThatThrownBy(site.stores(2)::exists).hasMessageContaining("later release");
            refused(site, "has version 2");
            site.execute("delete from #version");
            refused(site, "does not say which version");
            assertThat(site.number("select count(*) from #version")).isZero();
            site.execute("insert into #version values (1); delete from #shard where shard = 1");
            refused(site, "1 of its 2 shards");
            site.execute("update #source set shards = 1");
            refused(site, "checksum");
            site.execute("delete from #source");
            refused(site, "rowcast_source is missing");
            assertThat(site.number("select count(*) from #source")).isZero();
            site.execute("drop table #cursor");
            refused(site, "rowcast_cursor is missing");
        }
    }

    @Test
    void damageThatAMergeFindsStopsCommits() throws Exception {
        try (Site site = new Site(Product.POSTGRESQL, folder)) {
            Store store = site.open(1);
            AtomicReference<Head> head = new AtomicReference<>(store.claim());
            Runnable grow = () ->
                    head.set(Site.commit(store, head.get(), writer -> writer.put("a", bytes("k"), new byte[600_000])));
            grow.run();
            site.execute("delete from #chunk where part = 1");

            await().atMost(Site.PATIENCE).untilAsserted(() -> fails(Kind.UNUSABLE, "is missing", grow::run));
        }
    }

    /** The bytes are worked out here as docs/stored-formats.md gives them. They must stay readable for good. */
    @Test
    void formatIsAsDocumented() {
        List<byte[]> chunks = new ArrayList<>();
        Seals seals = new Seals(bytes("secret"));
        Object[] row = ShardContents.columns(3, 7, 7, 0);
        Delta delta = new Delta();
        delta.set(StateKeys.join(bytes("s"), bytes("ab")), bytes("v"));
        delta.set(StateKeys.join(bytes("s"), bytes("ac")), null);
        delta.removeAll(StateKeys.join(bytes("s"), bytes("b")));
        delta.writeTo(new RunWriter((part, plain, length, last) -> chunks.add(seals.seal(plain, length, last, row))));

        String plain = "020004730061620176" + "01030163" + "00020162";
        assertThat(chunks).containsExactly(sealed("0102" + plain));
        assertThat(StateKeys.shard(bytes("123456789"), 1000)).isEqualTo(0xE3069283L % 1000);
        fails(Kind.UNUSABLE, "later release", () -> seals.open(sealed("0202" + plain), 17, () -> "it", row));
    }

    private static byte[] sealed(String hex) {
        byte[] body = HexFormat.of().parseHex(hex);
        ByteBuffer covered =
                ByteBuffer.allocate(200).put(bytes("secret")).putLong(5).put(bytes("chunk"));
        covered.putLong(3).putLong(7).putLong(7).putLong(0).putLong(17).put(body);
        CRC32C crc = new CRC32C();
        crc.update(covered.flip());
        return ByteBuffer.allocate(body.length + 4)
                .put(body)
                .putInt((int) crc.getValue())
                .array();
    }

    private static void refused(Site site, String message) {
        assertThatThrownBy(site.stores(2)::open)
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll(message, "left as it is");
    }
}
