package io.rowcast.spring.internal.store;

import static io.rowcast.spring.internal.store.Site.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowcast.spring.crash.ChildJvm;
import io.rowcast.spring.internal.store.Site.Product;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Runs the store in a process of its own, to kill it or to limit its heap. */
class StoreProcessTest {

    private static final String SAYS = "STORE ";

    @TempDir
    Path folder;

    @Test
    void h2LosesNoAcknowledgedCommitToAKill() throws Exception {
        try (Site site = new Site(Product.H2, folder)) {
            SplittableRandom random = new SplittableRandom(9);
            for (int life = 0; life < 2; life++) {
                Process process = start(site, "commit", 0);
                long acknowledged = 0;
                try (BufferedReader output = process.inputReader()) {
                    int left = random.nextInt(300, 900);
                    for (String line; (line = output.readLine()) != null; ) {
                        if (line.startsWith(SAYS)) {
                            acknowledged = Long.parseLong(line.substring(SAYS.length()));
                            if (--left == 0) {
                                process.toHandle().destroyForcibly();
                            }
                        }
                    }
                    assertThat(left).isNotPositive();
                } finally {
                    process.destroyForcibly().waitFor();
                }
                try (Store store = site.stores(2).open()) {
                    long revision = store.claim().revision();
                    assertThat(revision).isBetween(acknowledged, acknowledged + 1);
                    assertThat(Site.contents(store)).hasSize((int) revision);
                    assertThat(store.ledger().extent(1).lastSequence()).isEqualTo(revision);
                    assertThat(store.ledger().cursor(1).sequence()).isGreaterThan(acknowledged);
                }
            }
        }
    }

    @Test
    void h2FileHasOneWriterAtATime() throws Exception {
        try (Site site = new Site(Product.H2, folder)) {
            Store store = site.open(1);
            Head head = store.claim();
            Ledger.Cursor next = new Ledger.Cursor(2, 0);
            Ledger.Cursor first = store.ledger().cursor(1);
            Thread acknowledging = new Thread(() -> store.ledger().advance(1, first, next));

            Site.commit(store, head, writer -> {
                acknowledging.start();
                await().atMost(Duration.ofMinutes(1))
                        .until(() ->
                                !acknowledging.isAlive() || acknowledging.getState() == Thread.State.TIMED_WAITING);
                assertThat(store.ledger().cursor(1)).isEqualTo(first);
            });

            acknowledging.join();
            assertThat(store.ledger().cursor(1)).isEqualTo(next);
        }
    }

    /** A copy of the open file is what a kill would leave, and many can be tried. */
    @Test
    void h2FileHasEachCommitAlsoOnceItsSpaceIsUsedAgain() throws Exception {
        Path copies = Files.createDirectory(folder.resolve("copy"));
        try (Site site = new Site(Product.H2, folder);
                Site copy = new Site(Product.H2, copies)) {
            Store store = site.open(1);
            store.claim();
            Ledger.Cursor cursor = store.ledger().cursor(1);
            for (int sequence = 2; sequence < 120; sequence++) {
                if (sequence == 40) {
                    // H2 keeps freed space for a second.
                    Thread.sleep(1100);
                }
                Ledger.Cursor next = new Ledger.Cursor(sequence, 0);
                store.ledger().advance(1, cursor, next);
                cursor = next;
                if (sequence >= 40) {
                    Files.write(copies.resolve("store.mv.db"), Files.readAllBytes(folder.resolve("store.mv.db")));
                    assertThat(copy.number("select next_sequence from #cursor")).isEqualTo(sequence);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "H2"})
    void commitMergeAndLoadPassMoreThanTheHeap(Product product) throws Exception {
        try (Site site = new Site(product, folder)) {
            int entries = Integer.getInteger("rowcast.store.entries", 170_000);
            Process process = start(site, "large", entries);
            try (BufferedReader output = process.inputReader()) {
                assertThat(output.lines().toList()).contains(SAYS + entries);
            } finally {
                process.destroyForcibly().waitFor();
            }
        }
    }

    private static Process start(Site site, String job, int entries) throws IOException {
        return ChildJvm.of(List.of("-Xmx160m"), Child.class, List.of(site.url, job, Integer.toString(entries)))
                .start();
    }

    static final class Child {

        private Child() {}

        public static void main(String[] arguments) {
            try (Store store = Site.stores(arguments[0], "shop", 1, Duration.ofMinutes(2), false)
                    .open()) {
                if (arguments[1].equals("commit")) {
                    commit(store);
                } else {
                    large(store, Integer.parseInt(arguments[2]));
                    awaitMerge(arguments[0]);
                    count(store);
                }
            }
        }

        private static void commit(Store store) {
            Head head = store.claim();
            Ledger.Cursor cursor = store.ledger().cursor(1);
            while (!System.out.checkError()) {
                long sequence = head.revision() + 1;
                head = Site.commit(store, head, writer -> {
                    writer.put("state", bytes("key" + sequence), new byte[4000]);
                    writer.append(Site.segment(1, sequence, sequence));
                });
                Ledger.Cursor next = new Ledger.Cursor(sequence + 1, 0);
                store.ledger().advance(1, cursor, next);
                cursor = next;
                System.out.println(SAYS + sequence);
            }
        }

        /** A kilobyte each that does not compress, in no order, in one shard. */
        private static void large(Store store, int entries) {
            Site.commit(store, store.claim(), writer -> {
                SplittableRandom random = new SplittableRandom(1);
                byte[] value = new byte[1024];
                for (int i = 0; i < entries; i++) {
                    random.nextBytes(value);
                    writer.put("state", bytes(random.nextInt(1000) + "." + i), value);
                }
            });
        }

        private static void awaitMerge(String url) {
            JdbcTemplate jdbc = new JdbcTemplate(new DriverManagerDataSource(url));
            String sql = "select 1 from \"rowcast_store\".rowcast_chunk where last_delta > first_delta limit 1";
            await().atMost(Duration.ofMinutes(10))
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> !jdbc.queryForList(sql).isEmpty());
        }

        private static void count(Store store) {
            AtomicLong loaded = new AtomicLong();
            store.load("state", found -> found.forEachRemaining(entry -> loaded.addAndGet(entry.getValue().length)));
            System.out.println(SAYS + loaded.get() / 1024);
        }
    }
}
