package io.rowcast.engine;

import static io.rowcast.engine.EngineFixture.MISSING;
import static io.rowcast.engine.EngineFixture.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpillTest {

    private static final String DDL = """
            create type mood as enum ('sad', 'ok');
            create table t (id int primary key, n int, s text);
            create table bag (id int, n int, s text);
            create table wide (id bigint primary key, a smallint, b real, c double precision, d numeric, e boolean,
              f uuid, g mood, h date, i time, j timestamp, k timestamptz, l interval, m bytea, n jsonb, o int[])""";

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void spilledTransactionHasTheSameEffectsAsOneInMemory(long seed) throws IOException {
        long stagingBytes = seed % 2 == 0 ? 1 : 20_000;

        List<String> spilled = effects(seed, settings(stagingBytes));

        assertThat(spilled).hasSizeGreaterThan(100).isEqualTo(effects(seed, settings(Long.MAX_VALUE)));
        try (Stream<Path> files = Files.list(directory)) {
            assertThat(files).isEmpty();
        }
    }

    @Test
    void everyTypeSurvivesTheDisk() {
        assertThat(wideRows(settings(1))).hasSize(2).isEqualTo(wideRows(EngineSettings.defaults()));
    }

    @Test
    void unusableFolderIsNamedAndNothingIsPublished() {
        EngineFixture db = new EngineFixture(DDL, settings(1).withSpillDirectory(directory.resolve("absent")));
        db.subscribe("a", "select * from t");
        Table table = db.table("t");

        assertThatThrownBy(() -> db.commit(table.insert(1, 1, "x"), table.insert(2, 1, "x")))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining("absent");

        assertThat(db.outcome(table.insert(1, 1, "x")).batches().get(0).sequence())
                .isOne();
    }

    @Test
    void millionRowTransactionPassesInASmallHeap() throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx96m",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        MillionRows.class.getName())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .isEqualToIgnoringNewLines("1000000 in order");
        assertThat(process.waitFor()).isZero();
    }

    private EngineSettings settings(long stagingBytes) {
        return EngineSettings.defaults()
                .withBatchSize(7)
                .withStagingBytes(stagingBytes)
                .withSpillDirectory(directory);
    }

    private static List<Row> wideRows(EngineSettings settings) {
        EngineFixture db = new EngineFixture(DDL, settings);
        db.subscribe("a", "select * from wide");
        Table wide = db.table("wide");
        Outcome outcome = db.outcome(
                wide.insert(
                        1,
                        2,
                        "0.1",
                        "-0",
                        "1.2300",
                        true,
                        new UUID(-1, 2),
                        "ok",
                        "0044-03-15 BC",
                        "24:00",
                        "2024-02-29 01:02:03.456789",
                        "1969-12-31 23:59:59.5+00",
                        "1 mon -2 days 00:00:03",
                        new byte[] {0, -1},
                        "{\"é😀\": 1.0}",
                        "[0:1][1:2]={{1,NULL},{3,4}}"),
                wide.insert(
                        Long.MIN_VALUE,
                        null,
                        "NaN",
                        "Infinity",
                        "NaN",
                        false,
                        null,
                        null,
                        "infinity",
                        "00:00",
                        "-infinity",
                        "infinity",
                        null,
                        new byte[0],
                        "null",
                        "{}"));
        return outcome.batches().get(0).changes().stream().map(Change::row).toList();
    }

    /** Each subscription's changes with their ids, then its doubts, over random transactions on few keys. */
    private static List<String> effects(long seed, EngineSettings settings) {
        EngineFixture db = new EngineFixture(DDL, settings);
        for (String table : List.of("t", "bag")) {
            db.subscribe(table + "-all", "select * from " + table);
            db.subscribe(table + "-some", "select s from " + table + " where n > 1");
            db.subscribe(table + "-failing", "select id, 6 / n from " + table + " where s <> 'b'");
        }
        SplittableRandom random = new SplittableRandom(seed);
        List<String> effects = new ArrayList<>();
        for (int round = 0; round < 5; round++) {
            Outcome outcome = db.outcome(
                    Stream.generate(() -> change(db, random)).limit(300).toArray(RowChange[]::new));
            List<String> all = lines(outcome);
            outcome.batches()
                    .forEach(batch -> batch.changes()
                            .forEach(change -> all.add(batch.subscription() + " " + change.id() + " " + batch.sequence()
                                    + batch.complete())));
            // Only the order within a subscription is promised, and this sort is stable.
            all.sort(Comparator.comparing(line -> line.substring(0, line.indexOf(' '))));
            effects.addAll(all);
        }
        return effects;
    }

    private static RowChange change(EngineFixture db, SplittableRandom random) {
        Table table = db.table(random.nextBoolean() ? "t" : "bag");
        int kind = random.nextInt(200);
        if (kind == 0) {
            return table.truncate();
        }
        if (kind < 130) {
            return kind < 70 ? table.insert(cells(random)) : table.delete(cells(random));
        }
        return table.update(cells(random), cells(random));
    }

    private static Object[] cells(SplittableRandom random) {
        return new Object[] {
            random.nextInt(40), random.nextInt(30) == 0 ? MISSING : random.nextInt(4), random.nextBoolean() ? "a" : "b"
        };
    }

    static final class MillionRows implements BatchListener {
        private int received;
        private boolean ordered = true;

        public static void main(String[] arguments) {
            EngineFixture db = new EngineFixture(DDL);
            db.subscribe("paid", "select * from t where n = 1");
            Table table = db.table("t");
            MillionRows listener = new MillionRows();
            try (OpenTransaction open = db.engine.begin()) {
                for (int id = 0; id < 1_000_000; id++) {
                    open.add(table.update(new Object[] {id, 0, "row " + id}, new Object[] {id, 1, "row " + id}));
                }
                open.commit("0/1", listener);
            }
            System.out.println(listener.received + (listener.ordered ? " in order" : " out of order"));
        }

        @Override
        public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
            batch.changes().forEach(change -> ordered &= change.row().get("id").equals(received++));
        }
    }
}
