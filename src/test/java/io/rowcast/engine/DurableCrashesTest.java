package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.engine.FaultyStore.Answer;
import io.rowcast.engine.FaultyStore.Fault;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random operations, each of which may meet any fault of the store, against a model of the tables and the ledger. */
class DurableCrashesTest {

    private final DurableFixture f =
            new DurableFixture(catalog -> EngineSettings.defaults().withBatchSize(3));
    private final Map<Integer, Integer> numbers = new TreeMap<>();
    private final Map<Integer, String> names = new TreeMap<>();
    private final List<Integer> bag = new ArrayList<>();
    private final Map<String, Supplier<Stream<?>>> queries = new TreeMap<>(Map.of(
            "select id, n from t where n > 2",
            () -> rows().filter(row -> row.getValue() > 2).map(DurableCrashesTest::print),
            "select n, count(*) from t group by n",
            () -> numbers.values().stream().distinct().map(n -> n + "," + Collections.frequency(numbers.values(), n)),
            "select count(*) from t",
            () -> Stream.of(numbers.size()),
            "select id, n from t order by n desc, id limit 3",
            () -> rows().sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                    .limit(3)
                    .map(DurableCrashesTest::print),
            "select min(n) from t where id > 3",
            () -> Stream.of(rows().filter(row -> row.getKey() > 3)
                    .map(Map.Entry::getValue)
                    .min(Integer::compare)
                    .orElse(null)),
            "select t.id, u.id, name from t join u on u.id = t.n",
            () -> rows().filter(row -> names.containsKey(row.getValue()))
                    .map(row -> print(row) + "," + names.get(row.getValue())),
            "select n from bag",
            bag::stream));

    private final Map<String, String> registered = new TreeMap<>();
    private final Map<String, Integer> unread = new HashMap<>();
    private final Set<Fault> met = EnumSet.noneOf(Fault.class);
    private Random random;
    private int boundary = 1;

    static IntStream seeds() {
        return IntStream.rangeClosed(1, Integer.getInteger("rowcast.seeds", 20));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void nothingIsLostOrAppliedTwice(int seed) {
        random = new Random(seed);
        for (int step = 0; step < 150; step++) {
            String id = "s" + random.nextInt(10);
            int choice = random.nextInt(10);
            if (choice < 6) {
                transact();
            } else if (!registered.containsKey(id)) {
                register(id);
            } else if (choice < 9) {
                acknowledge(id);
            } else {
                remove(id);
            }
            check();
        }
        List.copyOf(registered.keySet()).forEach(this::remove);

        assertThat(f.store.states()).containsExactly(Envelope.STATE);
        assertThat(f.store.failures).isEmpty();
        assertThat(met).containsExactly(Fault.values());
    }

    private void transact() {
        Map<String, List<String>> before = new HashMap<>();
        registered.keySet().forEach(id -> before.put(id, expected(id)));
        String predecessor = position(boundary);
        boundary += 1 + random.nextInt(3);
        Transaction transaction = Transaction.of(
                position(boundary),
                Stream.generate(this::write).limit(random.nextInt(5)).toList());
        // The source sends it until it is told that it is a duplicate.
        until(() -> f.engine.prepareTransaction(DurableFixture.SOURCE, predecessor, transaction));
        before.forEach((id, rows) -> {
            if (!rows.equals(expected(id))) {
                unread.put(id, boundary);
            }
        });
    }

    private void register(String id) {
        String sql = List.copyOf(queries.keySet()).get(random.nextInt(queries.size()));
        Map<Table, List<RowChange>> rows = Map.of(
                f.t,
                        rows().map(row -> f.t.insert(row.getKey(), row.getValue(), ""))
                                .toList(),
                f.u,
                        names.entrySet().stream()
                                .map(row -> f.u.insert(row.getKey(), row.getValue()))
                                .toList(),
                f.bag, bag.stream().map(n -> f.bag.insert(n)).toList());
        until(() -> f.engine.entry(id).isPresent()
                ? Optional.empty()
                : Optional.of(f.engine.prepareRegistration(DurableFixture.request(id, sql), position(boundary), rows)));
        registered.put(id, sql);
        unread.put(id, boundary);
    }

    private void acknowledge(String id) {
        int through = Math.max(0, boundary - random.nextInt(6));
        boolean stored = false;
        while (!stored) {
            stored = persist(f.engine.prepareAcknowledgement("ann", id, position(through)));
        }
        unread.computeIfPresent(id, (same, newest) -> through >= newest ? null : newest);
    }

    private void remove(String id) {
        until(() -> f.engine.entry(id).map(entry -> f.engine.prepareRemoval("ann", id)));
        registered.remove(id);
        f.store.forget(id);
    }

    private void until(Supplier<Optional<Preparation>> operation) {
        for (Optional<Preparation> next = operation.get(); next.isPresent(); next = operation.get()) {
            persist(next.get());
        }
    }

    /** Returns whether it was published. If not, the engine has been restored, or replaced by a restored one. */
    private boolean persist(Preparation preparation) {
        Answer answer;
        do {
            Fault fault = random.nextInt(4) == 0 ? Fault.values()[1 + random.nextInt(3)] : Fault.NONE;
            met.add(fault);
            answer = f.store.persist(preparation, fault);
        } while (answer == Answer.ROLLED_BACK);
        if (answer == Answer.COMMITTED) {
            preparation.publish();
            return true;
        }
        assertThat(answer).isEqualTo(Answer.UNKNOWN);
        if (random.nextBoolean()) {
            preparation.discard();
        } else {
            f.engine = f.newEngine();
        }
        persist(f.engine.prepareRestore(f.store.load()));
        return false;
    }

    private void check() {
        assertThat(f.engine.boundary()).isEqualTo(position(boundary));
        assertThat(f.engine.entries())
                .extracting(LedgerEntry::id)
                .containsExactlyInAnyOrderElementsOf(registered.keySet());
        registered.forEach((id, sql) -> {
            assertThat(f.store.rows(id)).as(sql).isEqualTo(expected(id));
            assertThat(f.entry(id).lastValid()).as(sql).isEqualTo(position(boundary));
            assertThat(f.entry(id).unread())
                    .as(sql)
                    .isEqualTo(unread.containsKey(id) ? position(unread.get(id)) : null);
        });
    }

    private RowChange write() {
        Integer n = random.nextInt(6);
        int id = random.nextInt(8);
        boolean deletes = random.nextInt(3) == 0;
        return switch (random.nextInt(4)) {
            case 0 -> random.nextBoolean() && bag.remove(n) ? f.bag.delete(n) : add(n);
            case 1 -> write(f.u, names, id, deletes, "n" + n, name -> new Object[] {id, name});
            default -> write(f.t, numbers, id, deletes, n, number -> new Object[] {id, number, ""});
        };
    }

    private RowChange add(int n) {
        bag.add(n);
        return f.bag.insert(n);
    }

    private static <V> RowChange write(
            Table table, Map<Integer, V> rows, int id, boolean deletes, V value, Function<V, Object[]> cells) {
        V old = rows.put(id, value);
        if (old == null) {
            return table.insert(cells.apply(value));
        }
        if (deletes) {
            rows.remove(id);
            return table.delete(cells.apply(old));
        }
        return table.update(cells.apply(old), cells.apply(value));
    }

    private List<String> expected(String id) {
        return queries.get(registered.get(id))
                .get()
                .map(String::valueOf)
                .sorted()
                .toList();
    }

    private Stream<Map.Entry<Integer, Integer>> rows() {
        return numbers.entrySet().stream();
    }

    private static String print(Map.Entry<Integer, Integer> row) {
        return row.getKey() + "," + row.getValue();
    }

    private static String position(int number) {
        return String.format("0/%X", number);
    }
}
