package io.rowcast.engine;

import static io.rowcast.engine.ReadFixture.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Interleaves every step of commits, the stream and reads at random, which a real database does too rarely to test: commits
 * that are streamed before they are visible, or become visible out of order, and reads far ahead of the stream.
 */
class ReadRacesTest {
    private static final int ROWS = 6;
    private static final String SQL = "select id, n, body from t where 12 / n > 2";

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void snapshotPlusChangesEqualsTheTable(boolean onDisk) {
        for (int seed = 0; seed < (onDisk ? 30 : 600); seed++) {
            Race race = new Race(seed, onDisk);
            assertThatCode(race::run).as("seed " + seed).doesNotThrowAnyException();
        }
    }

    private record Commit(long id, int position, Map<Integer, @Nullable Integer> writes, List<RowChange> changes) {}

    private static final class Race implements ResultListener {
        private final SplittableRandom random;
        private final ReadFixture f;
        private final List<Commit> log = new ArrayList<>();
        private final List<Commit> invisible = new ArrayList<>();
        private final Map<Integer, Integer> committed = new HashMap<>();
        private final Map<String, Map<Object, String>> held = new LinkedHashMap<>();
        private final Map<String, Long> sequences = new HashMap<>();
        private final List<Runnable> nextSteps = new ArrayList<>();
        private long nextId = (1L << 32) - 20;
        private int streamed;
        private boolean calm;

        Race(int seed, boolean onDisk) {
            random = new SplittableRandom(seed);
            EngineSettings settings = EngineSettings.defaults().withBatchSize(2);
            f = new ReadFixture(catalog -> {
                EngineSettings placed = onDisk ? settings.withQueueBytes(1, 1 << 20) : settings;
                return seed % 3 == 0 ? placed.withPartialOldRows(catalog.tables()) : placed;
            });
        }

        void run() {
            for (int step = 0; step < 200; step++) {
                switch (random.nextInt(12)) {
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
            for (int step = 0; stream() || continueRead() || startRead(); step++) {
                assertThat(step).as("steps until the engine wants nothing more").isLessThan(10_000);
            }
            Map<Object, String> expected = new HashMap<>();
            rows(visible())
                    .forEach(row ->
                            expected.put(Integer.valueOf(row[0]), "{id=%s, n=%s, body=%s}".formatted((Object[]) row)));
            held.forEach((id, rows) -> assertThat(rows).as(id).isEqualTo(expected));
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
            Object[] old = {id, random.nextInt(60) == 0 ? RowChange.MISSING : before, "b" + before};
            return after == null ? f.t.delete(old) : f.t.update(old, new Object[] {id, after, "b" + after});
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
            try (OpenTransaction open = f.engine.begin()) {
                for (RowChange change : commit.changes) {
                    open.add(change);
                    if (!calm && random.nextInt(8) == 0) {
                        subscribeOrReset();
                        startRead();
                        continueRead();
                    }
                }
                open.commit("0/" + commit.position, commit.id & 0xFFFFFFFFL, this);
            }
            return true;
        }

        private void subscribeOrReset() {
            String id = "s" + random.nextInt(5);
            if (!held.containsKey(id)) {
                Request request = request(id, SQL).withSnapshot().allowReread();
                held.put(id, new HashMap<>());
                f.engine.register(request);
            } else if (random.nextInt(3) == 0) {
                f.engine.reset(id, this);
            } else if (random.nextInt(3) == 0) {
                f.engine.unregister(id);
                held.remove(id);
                sequences.remove(id);
            }
        }

        private boolean startRead() {
            Read read = f.engine.nextRead();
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
                    if (table.containsValue(0)) {
                        read.fail("EVALUATION_FAILED", "division by zero", this);
                    } else {
                        rows(table).forEach(read::add);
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

        private static List<String[]> rows(Map<Integer, Integer> table) {
            return table.entrySet().stream()
                    .filter(row -> 12 / row.getValue() > 2)
                    .map(row -> new String[] {"" + row.getKey(), "" + row.getValue(), "b" + row.getValue()})
                    .toList();
        }

        @Override
        public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
            assertThat(batch.sequence()).isEqualTo(sequences.merge(subscription.id(), 1L, Long::sum));
            Map<Object, String> rows = held.get(subscription.id());
            for (Change<Row> change : batch.changes()) {
                String row = String.valueOf(change.row());
                switch (change.kind()) {
                    case RESET -> rows.clear();
                    case INSERTED ->
                        assertThat(rows.put(change.key().get(0), row)).isNull();
                    case UPDATED ->
                        assertThat(rows.put(change.key().get(0), row)).isEqualTo(String.valueOf(change.previous()));
                    default -> assertThat(rows.remove(change.key().get(0))).isEqualTo(row);
                }
            }
        }

        @Override
        public void onUnanswered(Registration subscription, UnansweredCell cell) {
            throw new AssertionError("A subscription with a snapshot settles every cell: " + cell);
        }

        @Override
        public void onFailure(Registration subscription, SubscriptionFailure failure) {
            assertThat(failure.code()).isEqualTo("EVALUATION_FAILED");
        }
    }
}
