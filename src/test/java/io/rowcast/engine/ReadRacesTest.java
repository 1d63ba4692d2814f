package io.rowcast.engine;

import static io.rowcast.engine.ReadFixture.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Interleaves every step of commits, the stream and reads at random, which a real database does too rarely to test: commits
 * that are streamed before they are visible, or become visible out of order, and reads far ahead of the stream. In
 * half of the runs the engine also crashes, and is restored from its last checkpoint.
 */
class ReadRacesTest {
    private static final int ROWS = 6;
    private static final Set<String> EXPECTED_FAILURES = Set.of("EVALUATION_FAILED", "UNANSWERED");

    @ParameterizedTest
    @CsvSource({
        "ROWS,false",
        "ROWS,true",
        "TOTAL,false",
        "TOTAL,true",
        "GROUPS,false",
        "GROUPS,true",
        "TOP,false",
        "TOP,true",
        "JOIN,false",
        "JOIN,true"
    })
    void snapshotPlusChangesEqualsTheTable(Kind kind, boolean onDisk) {
        for (int seed = 0;
                seed < (onDisk ? 30 : 600) / (kind.isRetained() ? 3 : 1) * Integer.getInteger("rowcast.seeds", 1);
                seed++) {
            Race race = new Race(kind, seed, onDisk);
            assertThatCode(race::run).as("seed " + seed).doesNotThrowAnyException();
        }
    }

    /** A query, and how its result prints given a row of its read. */
    enum Kind {
        ROWS("select id, n, body from t where 12 / n > 2", "{id=%s, n=%s, body=%s}"),
        TOTAL("select count(*) as c, sum(12 / n) as s from t having count(*) > 0", "{c=%1$s, s=%3$s}"),
        GROUPS("select n % 3 as k, count(*) as c, sum(12 / n) as s from t group by 1", "{k=%1$s, c=%2$s, s=%4$s}"),
        TOP("select id, n, body from t order by 12 / n desc, id limit 3", "{id=%s, n=%s, body=%s}"),
        JOIN(
                "select a.id, a.body, b.n, b.body as other from t a join t b on b.id = a.n - 1",
                "{id=%s, body=%s, n=%s, other=%s}");

        final String sql;
        final String format;

        Kind(String sql, String format) {
            this.sql = sql;
            this.format = format;
        }

        boolean isRetained() {
            return this == TOP || this == JOIN;
        }

        static List<String[]> rowsOf(Stream<Map.Entry<Integer, Integer>> rows) {
            return rows.map(row -> new String[] {"" + row.getKey(), "" + row.getValue(), "b" + row.getValue()})
                    .toList();
        }

        List<String[]> read(Map<Integer, Integer> table) {
            Stream<Map.Entry<Integer, Integer>> rows = table.entrySet().stream();
            if (this == ROWS) {
                return rowsOf(rows.filter(row -> 12 / row.getValue() > 2));
            }
            if (this == TOP) {
                return rowsOf(rows.sorted(
                                Comparator.comparing(row -> -12 / row.getValue() * ReadRacesTest.ROWS + row.getKey()))
                        .limit(3));
            }
            if (this == JOIN) {
                return rows.filter(row -> table.containsKey(row.getValue() - 1))
                        .map(row -> "%d,b%d,%d,b%3$d"
                                .formatted(row.getKey(), row.getValue(), table.get(row.getValue() - 1))
                                .split(","))
                        .toList();
            }
            return table.values().stream()
                    .collect(Collectors.groupingBy(
                            n -> this == GROUPS ? n % 3 + "," : "", Collectors.summarizingInt(n -> 12 / n)))
                    .entrySet()
                    .stream()
                    .map(group -> "%s%d,%2$d,%d"
                            .formatted(
                                    group.getKey(),
                                    group.getValue().getCount(),
                                    group.getValue().getSum())
                            .split(","))
                    .toList();
        }
    }

    private record Commit(long id, int position, Map<Integer, @Nullable Integer> writes, List<RowChange> changes) {}

    private static final class Race implements ResultListener {
        private final Kind kind;
        private final SplittableRandom random;
        private final ReadFixture f = new ReadFixture();
        private final List<Commit> log = new ArrayList<>();
        private final List<Commit> invisible = new ArrayList<>();
        private final Map<Integer, Integer> committed = new HashMap<>();
        private final Map<String, Map<Object, String>> held = new LinkedHashMap<>();
        private final Map<String, Long> sequences = new HashMap<>();
        private final List<Runnable> nextSteps = new ArrayList<>();
        private final StateInMemory store = new StateInMemory();
        private final EngineSettings settings;
        private final boolean crashes;
        private final boolean keysOnly;
        private final boolean retained;
        private SubscriptionEngine engine;
        private Map<String, Map<Object, String>> heldAtCheckpoint = Map.of();
        private int streamedAtCheckpoint;
        private long nextId = (1L << 32) - 20;
        private int streamed;
        private boolean calm;

        Race(Kind kind, int seed, boolean onDisk) {
            this.kind = kind;
            random = new SplittableRandom(seed);
            crashes = seed % 2 == 0;
            EngineSettings small = EngineSettings.defaults().withBatchSize(2);
            EngineSettings placed = onDisk ? small.withQueueBytes(1, 1 << 20) : small;
            keysOnly = seed % 3 == 0;
            retained = keysOnly || kind.isRetained();
            settings = keysOnly ? placed.withPartialOldRows(f.catalog.tables()) : placed;
            engine = new SubscriptionEngine(f.catalog, settings);
        }

        void run() {
            for (int step = 0; step < 200; step++) {
                switch (random.nextInt(crashes ? 14 : 12)) {
                    case 12 -> checkpoint();
                    case 13 -> crashSometimes();
                    case 0, 1 -> write(random.nextInt(ROWS), random.nextInt(ROWS));
                    case 2, 3 -> reveal();
                    case 4, 5, 6 -> stream();
                    case 7 -> subscribeOrReset();
                    case 8 -> startRead();
                    default -> continueRead();
                }
            }
            calm = true;
            invisible.clear();
            List.copyOf(committed.keySet()).stream()
                    .filter(id -> committed.get(id) == 0)
                    .forEach(id -> write(id, id));
            invisible.clear();
            for (int step = 0; stream() || continueRead() || startRead() || beat(); step++) {
                assertThat(step).as("steps until the engine wants nothing more").isLessThan(10_000);
            }
            engine.publishSnapshots(this);
            List<String> expected = kind.read(visible()).stream()
                    .map(row -> kind.format.formatted((Object[]) row))
                    .toList();
            held.forEach((id, rows) -> assertThat(rows.values()).as(id).containsExactlyInAnyOrderElementsOf(expected));
        }

        private boolean beat() {
            if (!engine.awaitsCommit()) {
                return false;
            }
            write();
            invisible.clear();
            return true;
        }

        /** A row stays locked until its last writer is visible. */
        private void write(int... ids) {
            Commit commit = new Commit(nextId++, 10 + log.size(), new HashMap<>(), new ArrayList<>());
            for (int id : ids) {
                if (invisible.stream().noneMatch(other -> other.writes.containsKey(id))) {
                    Integer after = random.nextInt(5) == 0
                            ? null
                            : Integer.valueOf(calm || random.nextInt(15) > 0 ? 1 + random.nextInt(6) : 0);
                    Integer before = after == null ? committed.remove(id) : committed.put(id, after);
                    commit.writes.put(id, after);
                    if (before != null || after != null) {
                        commit.changes.add(change(id, before, after));
                    }
                }
            }
            log.add(commit);
            invisible.add(commit);
        }

        private RowChange change(int id, @Nullable Integer before, @Nullable Integer after) {
            if (before == null) {
                return f.t.insert(id, after, random.nextInt(4) == 0 ? RowChange.MISSING : "b" + after);
            }
            Object[] old = keysOnly
                    ? new Object[] {id, RowChange.MISSING, RowChange.MISSING}
                    : new Object[] {id, random.nextInt(60) == 0 ? RowChange.MISSING : before, "b" + before};
            Object body = before.equals(after) ? RowChange.MISSING : "b" + after;
            return after == null ? f.t.delete(old) : f.t.update(old, new Object[] {id, after, body});
        }

        private void reveal() {
            if (!invisible.isEmpty()) {
                invisible.remove(random.nextInt(invisible.size()));
            }
        }

        private boolean stream() {
            if (streamed == log.size()) {
                return false;
            }
            Commit commit = log.get(streamed++);
            try (OpenTransaction open = engine.begin()) {
                for (RowChange change : commit.changes) {
                    open.add(change);
                    if (!calm && random.nextInt(8) == 0) {
                        subscribeOrReset();
                        startRead();
                        continueRead();
                        checkpointAt(streamed - 1);
                    }
                }
                open.commit("0/" + commit.position, commit.id & 0xFFFFFFFFL, this);
            }
            return true;
        }

        private void subscribeOrReset() {
            String id = "s" + random.nextInt(5);
            if (!held.containsKey(id)) {
                held.put(id, new HashMap<>());
                engine.register(requestOf(id));
            } else if (random.nextInt(3) == 0) {
                engine.reset(id, this);
            } else if (random.nextInt(3) == 0) {
                engine.unregister(id);
                held.remove(id);
                sequences.remove(id);
            }
        }

        /** Some share a state, and all share the result. */
        private Request requestOf(String id) {
            Request request = request(id, kind.sql).withSnapshot().allowReread();
            return crashes ? request.durable(stateOf(id), id.charAt(1)) : request;
        }

        private static String stateOf(String id) {
            return "state" + id.charAt(1) % 2;
        }

        private void checkpoint() {
            checkpointAt(streamed);
        }

        private void checkpointAt(int committedCount) {
            engine.checkpoint(store);
            heldAtCheckpoint = copyOf(held);
            streamedAtCheckpoint = committedCount;
        }

        /** A restart takes longer than a commit takes to become visible. */
        private void crashSometimes() {
            if (random.nextInt(3) > 0) {
                return;
            }
            invisible.removeAll(log.subList(0, streamedAtCheckpoint));
            streamed = streamedAtCheckpoint;
            held.clear();
            held.putAll(copyOf(heldAtCheckpoint));
            sequences.clear();
            nextSteps.clear();
            engine = new SubscriptionEngine(f.catalog, settings);
            held.keySet().stream()
                    .collect(Collectors.groupingBy(
                            Race::stateOf, Collectors.mapping(this::requestOf, Collectors.toList())))
                    .forEach((state, members) -> engine.restore(members, store.entriesOf(state), this));
            store.names().stream()
                    .filter(name -> name.startsWith("rows."))
                    .forEach(name -> engine.restore(List.of(), store.entriesOf(name), this));
        }

        private static Map<String, Map<Object, String>> copyOf(Map<String, Map<Object, String>> results) {
            Map<String, Map<Object, String>> copy = new LinkedHashMap<>();
            results.forEach((id, rows) -> copy.put(id, new HashMap<>(rows)));
            return copy;
        }

        private boolean startRead() {
            Read read = engine.nextRead();
            if (read != null) {
                nextSteps.add(() -> takeSnapshot(read));
            }
            return read != null;
        }

        private boolean continueRead() {
            if (nextSteps.isEmpty()) {
                return false;
            }
            nextSteps.remove(random.nextInt(nextSteps.size())).run();
            return true;
        }

        private void takeSnapshot(Read read) {
            String running = invisible.stream().map(commit -> "" + commit.id).collect(Collectors.joining(","));
            Fence fence = Fence.postgres("1:" + nextId + ":" + running, "0/" + (9 + log.size()));
            Map<Integer, Integer> table = visible();
            nextSteps.add(() -> {
                if (!read.begin(fence)) {
                    nextSteps.add(read::close);
                    return;
                }
                nextSteps.add(() -> {
                    if (retained && !read.sql().contains("/")) {
                        // A scan without a filter, or a read by key, of which further rows do no harm.
                        int width = kind == Kind.TOTAL || kind == Kind.GROUPS ? 2 : 3;
                        Kind.rowsOf(table.entrySet().stream()).forEach(row -> read.add(Arrays.copyOf(row, width)));
                        read.install(this);
                    } else if (table.containsValue(0)) {
                        read.fail("EVALUATION_FAILED", "division by zero", this);
                    } else {
                        kind.read(table).forEach(read::add);
                        read.install(this);
                    }
                    nextSteps.add(read::close);
                });
            });
        }

        private Map<Integer, Integer> visible() {
            Map<Integer, Integer> table = new HashMap<>();
            log.stream()
                    .filter(commit -> !invisible.contains(commit))
                    .forEach(commit -> commit.writes.forEach((id, n) -> table.compute(id, (same, old) -> n)));
            return table;
        }

        @Override
        public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
            assertThat(batch.sequence()).isEqualTo(sequences.merge(subscription.id(), 1L, Long::sum));
            assertThat(subscription.tier() == Tier.RETAIN).isEqualTo(retained);
            Map<Object, String> rows = held.get(subscription.id());
            for (Change<Row> change : batch.changes()) {
                String row = String.valueOf(change.row());
                switch (change.kind()) {
                    case RESET -> rows.clear();
                    case INSERTED -> assertThat(rows.put(change.key(), row)).isNull();
                    case UPDATED ->
                        assertThat(rows.put(change.key(), row)).isEqualTo(String.valueOf(change.previous()));
                    default -> assertThat(rows.remove(change.key())).isEqualTo(row);
                }
            }
        }

        @Override
        public void onUnanswered(Registration subscription, UnansweredCell cell) {
            throw new AssertionError("A subscription with a snapshot settles every cell: " + cell);
        }

        @Override
        public void onFailure(Registration subscription, SubscriptionFailure failure) {
            assertThat(failure.code())
                    .isIn(kind == Kind.ROWS || retained ? Set.of("EVALUATION_FAILED") : EXPECTED_FAILURES);
        }
    }
}
