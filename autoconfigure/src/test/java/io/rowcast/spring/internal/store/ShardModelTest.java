package io.rowcast.spring.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowcast.spring.internal.store.Site.Product;
import io.rowcast.spring.internal.store.run.Delta;
import io.rowcast.spring.internal.store.run.RunMerge;
import io.rowcast.spring.internal.store.run.RunReader;
import io.rowcast.spring.internal.store.run.RunWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ShardModelTest {

    private static final byte[] ALPHABET = {0, 1, 'a', (byte) 0xFF};

    @TempDir
    Path folder;

    private final SplittableRandom random = new SplittableRandom(5);
    private final NavigableMap<String, String> model = new TreeMap<>();

    @ParameterizedTest
    @EnumSource
    void shardsEqualASortedMapThroughMergesAndReopenings(Product product) throws Exception {
        try (Site site = new Site(product, folder)) {
            for (int life = 0; life < 4; life++) {
                try (Store store = site.stores(3 + life).open()) {
                    assertThat(store.shards()).isEqualTo(3);
                    Head head = store.claim();
                    assertThat(Site.contents(store)).isEqualTo(model);
                    for (int commit = 0; commit < 120; commit++) {
                        head = Site.commit(store, head, this::change);
                        if (commit % 10 == 0) {
                            assertThat(Site.contents(store)).isEqualTo(model);
                        }
                    }
                    await().atMost(Site.PATIENCE)
                            .until(() -> site.number("select count(*) from #chunk where last_delta > first_delta") > 0);
                    assertThat(Site.contents(store)).isEqualTo(model);
                    assertThat(store.head()).isEqualTo(head);
                }
            }
        }
    }

    /** Merges of any consecutive runs, which the policy would seldom choose. */
    @Test
    void mergingAnyConsecutiveRunsKeepsTheirMeaning() {
        for (int round = 0; round < 2000; round++) {
            model.clear();
            List<List<byte[]>> runs = new ArrayList<>();
            for (int i = random.nextInt(1, 9); i > 0; i--) {
                Delta delta = new Delta();
                for (int j = random.nextInt(8); j > 0; j--) {
                    byte[] key = key();
                    switch (random.nextInt(4)) {
                        case 0 -> {
                            delta.removeAll(key);
                            model.keySet().removeIf(each -> each.startsWith(Site.text(key)));
                        }
                        case 1 -> {
                            delta.set(key, null);
                            model.remove(Site.text(key));
                        }
                        default -> {
                            delta.set(key, Site.bytes(i + "." + j));
                            model.put(Site.text(key), i + "." + j);
                        }
                    }
                }
                runs.add(written(delta::writeTo));
            }
            while (runs.size() > 1) {
                int from = random.nextInt(runs.size() - 1);
                List<List<byte[]>> some = runs.subList(from, random.nextInt(from + 2, runs.size() + 1));
                List<byte[]> merged = written(merge(some, from == 0)::writeTo);
                some.clear();
                runs.add(from, merged);
            }
            Map<String, String> found = new LinkedHashMap<>();
            RunMerge all = merge(runs, true);
            for (RunReader entry = all.next(); entry != null; entry = all.next()) {
                found.put(Site.text(entry.key), Site.text(entry.value()));
            }
            assertThat(List.copyOf(found.entrySet())).isEqualTo(List.copyOf(model.entrySet()));
        }
    }

    @ParameterizedTest
    @EnumSource
    void storeStaysFlatUnderChurn(Product product) throws Exception {
        try (Site site = new Site(product, folder)) {
            Store store = site.open(2);
            Head head = store.claim();
            for (int round = 0; round < 300; round++) {
                int current = round;
                head = Site.commit(store, head, writer -> {
                    writer.put("state " + current, Site.bytes("key"), new byte[100_000]);
                    writer.removeAll("state " + (current - 2), new byte[0]);
                });
            }
            await().atMost(Site.PATIENCE).until(() -> site.number("select sum(plain_bytes) from #chunk") < 3_000_000);
            assertThat(Site.contents(store)).containsOnlyKeys("state 298/key", "state 299/key");
        }
    }

    @ParameterizedTest
    @EnumSource
    void statesComeInOrderAndNeedNotBeTakenWhole(Product product) {
        try (Site site = new Site(product, folder)) {
            Store store = site.open(1);
            Site.commit(store, store.claim(), writer -> {
                for (String state : List.of("b", "ab", "a", "c")) {
                    writer.put(state, new byte[] {(byte) 0x80}, new byte[300_000]);
                    writer.put(state, new byte[] {0}, Site.bytes(state));
                }
                writer.removeAll("c", new byte[0]);
            });
            List<String> seen = new ArrayList<>();
            store.load((state, entries) -> seen.add(
                    state.equals("ab") ? "skipped" : Site.text(entries.next().getValue())));
            store.load("ab", entries -> seen.add(Site.text(entries.next().getValue())));
            store.load("c", entries -> seen.add("c"));
            assertThat(seen).containsExactly("a", "skipped", "b", "ab");
        }
    }

    private void change(Store.Writer writer) {
        for (int i = random.nextInt(12); i > 0; i--) {
            String state = "s".repeat(random.nextInt(1, 4)) + random.nextInt(3);
            byte[] key = key();
            String name = state + "/" + Site.text(key);
            int choice = random.nextInt(20);
            if (choice == 0) {
                writer.removeAll(state, key);
                model.keySet().removeIf(each -> each.startsWith(name));
            } else if (choice < 5) {
                writer.remove(state, key);
                model.remove(name);
            } else {
                byte[] value = new byte[random.nextInt(60) == 0 ? random.nextInt(400_000) : random.nextInt(40)];
                random.nextBytes(value);
                writer.put(state, key, value);
                model.put(name, Site.text(value));
            }
        }
    }

    private byte[] key() {
        byte[] key = new byte[random.nextInt(4)];
        for (int i = 0; i < key.length; i++) {
            key[i] = ALPHABET[random.nextInt(ALPHABET.length)];
        }
        return key;
    }

    private static List<byte[]> written(Consumer<RunWriter> run) {
        List<byte[]> chunks = new ArrayList<>();
        run.accept(new RunWriter((part, plain, length, last) -> chunks.add(Arrays.copyOf(plain, length))));
        return chunks;
    }

    private static RunMerge merge(List<List<byte[]>> runs, boolean fromBase) {
        List<RunReader> readers = new ArrayList<>();
        runs.forEach(run -> readers.add(new RunReader(readers.size(), run.iterator())));
        return new RunMerge(readers, fromBase);
    }
}
