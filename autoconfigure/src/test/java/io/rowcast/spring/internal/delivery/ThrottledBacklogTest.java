package io.rowcast.spring.internal.delivery;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.EngineSettings;
import io.rowcast.engine.Query;
import io.rowcast.engine.Request;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Table;
import io.rowcast.engine.Transaction;
import io.rowcast.internal.bridge.Backlog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ThrottledBacklogTest {

    private static final int BATCH_SIZE = 3;

    private final Catalog catalog = Catalog.fromDdl("create table t (id int primary key, n int)");
    private final Table t = catalog.table("t");
    private final SubscriptionEngine engine =
            new SubscriptionEngine(catalog, EngineSettings.defaults().withBatchSize(BATCH_SIZE));
    private final List<Runnable> timers = new ArrayList<>();
    private final ThrottledBacklog backlog =
            new ThrottledBacklog(BRIDGE.openBacklog(engine, 1 << 20), BATCH_SIZE, timers::add);
    private int position;

    ThrottledBacklogTest() {
        engine.register(Request.of("a", Query.of("select id, n from t")));
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("rowcast.seeds", 20));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachCompleteBatchLeavesAStateThatTheTableHad(long seed) {
        Random random = new Random(seed);
        Map<Integer, Integer> table = new HashMap<>();
        Map<String, Map<Integer, Integer>> states = new HashMap<>();
        Map<Integer, Integer> held = new HashMap<>();
        for (int step = 0; step < 100; step++) {
            List<RowChange> changes = new ArrayList<>();
            for (int i = random.nextInt(7); i >= 0; i--) {
                changes.add(random.nextInt(60) == 0 ? truncate(table) : write(table, random));
            }
            commit(changes.toArray(RowChange[]::new));
            states.put("0/" + position, Map.copyOf(table));
            if (random.nextInt(4) == 0) {
                passInterval();
                for (Backlog.Entry entry = backlog.poll(); entry != null; entry = backlog.poll()) {
                    ChangeBatch<Row> batch = entry.batch();
                    assertThat(batch.changes()).hasSizeLessThanOrEqualTo(BATCH_SIZE);
                    batch.changes().forEach(change -> apply(change, held));
                    if (batch.complete()) {
                        assertThat(held).isEqualTo(states.get(batch.position()));
                    }
                }
                assertThat(held).isEqualTo(table);
                assertThat(backlog.polled()).isEqualTo(backlog.added());
            }
        }
    }

    @Test
    void firstChangeComesAtOnceAndTheNextWaitForTheIntervalOrAFailure() {
        commit(t.insert(1, 1));
        assertThat(backlog.poll()).isNotNull();
        commit(t.insert(2, 1));
        commit(t.insert(3, 1));
        assertThat(backlog.poll()).isNull();
        assertThat(backlog.isResting()).isTrue();

        backlog.add(new SubscriptionFailure("a", "GAP", "", "0/3"));

        assertThat(backlog.poll().batch().changes()).hasSize(2);
        assertThat(backlog.added() - backlog.polled()).isOne();
        assertThat(backlog.poll().failure()).isNotNull();
        assertThat(timers).hasSize(1);
    }

    @Test
    void closingDiscardsWhatWasTakenAhead() {
        commit(t.insert(1, 1), t.insert(2, 1), t.insert(3, 1));
        commit(t.insert(4, 1));
        assertThat(backlog.poll().batch().changes()).hasSize(3);

        backlog.close();

        assertThat(backlog.poll()).isNull();
    }

    private RowChange truncate(Map<Integer, Integer> table) {
        table.clear();
        return t.truncate();
    }

    private RowChange write(Map<Integer, Integer> table, Random random) {
        int id = random.nextInt(6);
        int n = random.nextInt(3);
        Integer old = table.put(id, n);
        if (old == null) {
            return t.insert(id, n);
        }
        return n == old ? t.delete(id, table.remove(id)) : t.update(new Object[] {id, old}, new Object[] {id, n});
    }

    private static void apply(Change<Row> change, Map<Integer, Integer> held) {
        if (change.kind() == Change.Kind.RESET) {
            held.clear();
            return;
        }
        Integer id = change.key().get("id", Integer.class);
        Integer n = change.row().get("n", Integer.class);
        if (change.kind() == Change.Kind.DELETED) {
            assertThat(held.remove(id)).isEqualTo(n);
        } else {
            Object previous =
                    change.kind() == Change.Kind.UPDATED ? change.previous().get("n") : null;
            assertThat(held.put(id, n)).isEqualTo(previous).isNotEqualTo(n);
        }
    }

    private void commit(RowChange... changes) {
        engine.dispatch(Transaction.of("0/" + ++position, changes)).batches().forEach(backlog::add);
    }

    private void passInterval() {
        timers.forEach(Runnable::run);
        timers.clear();
    }
}
