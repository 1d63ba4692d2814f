package io.rowcast.spring.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.listeners.DatabaseSite;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * On a database other than PostgreSQL, queries that are subscribed amid other connections' transactions and folded strictly
 * equal the database, durable ones across a restart amid writes. {@code -Drowcast.seeds=20} runs more seeds.
 */
final class PlainOracleRun {

    private static final int WRITERS = 3;
    private static final int ROUNDS = 4;
    private static final String MONEY = "money";

    /** Each has a number from 0 to 5 for its placeholder. Money is in the last column. */
    private static final List<Shape> SHAPES = List.of(
            new Shape(Tier.MATCH, MONEY, "select id, balance from accounts where id > -1 - ?"),
            new Shape(Tier.FOLD, MONEY, "select count(*), sum(balance) from accounts where id > -1 - ?"),
            new Shape(Tier.FOLD, MONEY, "select branch, sum(balance) from accounts where id > -1 - ? group by branch"),
            new Shape(Tier.MATCH, "", "select * from tags where n >= ?"),
            new Shape(Tier.MATCH, "", "select shelf, place, twice, tag from slots where n >= ?"),
            new Shape(Tier.FOLD, "", "select code, count(*), sum(n) from tallies where n <> ? group by code"),
            new Shape(Tier.RETAIN, "", "select min(balance), max(balance) from accounts where branch <> ?"),
            new Shape(Tier.RETAIN, "", "select id, n from tags where n <> ? order by n desc, id limit 3"),
            new Shape(
                    Tier.RETAIN, "", "select t.id, a.balance from tags t join accounts a on a.id = t.n where t.id > ?"),
            new Shape(Tier.REREAD, "", "select id, sum(balance) over (order by id) from accounts where id > ?"));

    private final Set<String> changeIds = ConcurrentHashMap.newKeySet();
    private final List<String> faults = new CopyOnWriteArrayList<>();
    private final Coverage coverage = new Coverage();
    private final Semaphore commits = new Semaphore(0);
    private final AtomicInteger ids = new AtomicInteger();

    static LongStream seeds() {
        long first = Long.getLong("rowcast.seed", 1);
        return LongStream.range(first, first + Long.getLong("rowcast.seeds", 1));
    }

    /** Closes the site. */
    void run(DatabaseSite site, PlainWorkload workload, long seed) throws Exception {
        Dice dice = new Dice(seed);
        List<Fold> folds = new ArrayList<>();
        try (site) {
            start(site);
            for (int round = 1; round <= ROUNDS; round++) {
                boolean restarts = round == ROUNDS - 1;
                amidWrites(site, workload, dice, () -> {
                    for (Shape shape : SHAPES) {
                        assertThat(commits.tryAcquire(dice.between(1, 6), Patience.LIMIT.toSeconds(), TimeUnit.SECONDS))
                                .isTrue();
                        Fold fold =
                                new Fold(shape, dice.between(0, 5), dice.oneIn(2) ? "d" + ids.incrementAndGet() : null);
                        folds.add(fold);
                        fold.subscribe(site);
                        commits.drainPermits();
                    }
                    if (restarts) {
                        start(site);
                        folds.removeIf(fold -> fold.durableId == null);
                        folds.forEach(fold -> fold.subscribe(site));
                    }
                    return null;
                });
                site.sync();
                folds.forEach(fold -> fold.compare(site));
                assertThat(faults).as("round " + round).isEmpty();
                assertThat(site.failures()).isEmpty();
            }
        }
        SHAPES.forEach(shape -> assertThat(coverage.seen())
                .contains(shape.tier() + " SNAPSHOT INSERTED", shape.tier() + " WRITE UPDATED"));
    }

    private static void start(DatabaseSite site) {
        site.start("rowcast.source.tables=" + PlainWorkload.TABLES, "rowcast.delivery.batch-size=7");
    }

    private void amidWrites(DatabaseSite site, PlainWorkload workload, Dice dice, Callable<?> action) throws Exception {
        AtomicBoolean over = new AtomicBoolean();
        ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
        List<Future<?>> writers = new ArrayList<>();
        for (int i = 0; i < WRITERS; i++) {
            Dice own = dice.fork();
            writers.add(threads.submit(() -> {
                try (Connection connection = site.connect();
                        Statement statement = connection.createStatement()) {
                    while (!over.get()) {
                        workload.transact(statement, own, commits::release);
                    }
                }
                return null;
            }));
        }
        try {
            action.call();
        } finally {
            over.set(true);
            threads.shutdown();
            for (Future<?> writer : writers) {
                writer.get();
            }
        }
    }

    private record Shape(Tier tier, String invariant, String sql) {}

    private final class Fold {

        private final Shape shape;
        private final int bind;
        private final @Nullable String durableId;
        private final StrictFold<Row> fold = new StrictFold<>(PlainOracleRun::cells, changeIds);

        Fold(Shape shape, int bind, @Nullable String durableId) {
            this.shape = shape;
            this.bind = bind;
            this.durableId = durableId;
        }

        void subscribe(DatabaseSite site) {
            LiveQuery<Row> query = LiveQuery.sql(shape.sql(), bind).withSnapshot();
            Subscription subscription =
                    site.rowcast().subscribe(durableId == null ? query : query.durable(durableId), this::take);
            assertThat(subscription.tier())
                    .as("%s: %s", shape.sql(), subscription.reason())
                    .isEqualTo(shape.tier());
        }

        private synchronized void take(ChangeBatch<Row> batch) {
            try {
                fold.apply(batch);
                coverage.add(shape.tier(), batch);
                if (batch.complete() && shape.invariant().equals(MONEY)) {
                    assertThat(fold.rows().stream()
                                    .mapToLong(row -> ((Number) row.get(row.size() - 1)).longValue())
                                    .sum())
                            .isEqualTo(PlainWorkload.TOTAL);
                }
            } catch (AssertionError | RuntimeException e) {
                faults.add(this + " in batch " + batch.sequence() + ": " + e);
            }
        }

        synchronized void compare(DatabaseSite site) {
            String difference = Answers.difference(
                    site.jdbc().query(shape.sql(), (row, number) -> widened(Answers.cellsOf(row).stream()), bind),
                    fold.rows());
            if (difference != null || !fold.isComplete()) {
                faults.add(this + ": " + difference);
            }
        }

        @Override
        public String toString() {
            return shape.sql() + " [" + bind + "] " + durableId;
        }
    }

    private static List<@Nullable Object> cells(Row row) {
        return widened(IntStream.range(0, row.columns().size()).mapToObj(row::get));
    }

    /** SQLite's driver gives an integer in the narrowest class that holds it. */
    private static List<@Nullable Object> widened(Stream<@Nullable Object> cells) {
        return cells.map(cell -> cell instanceof Integer small ? (Object) small.longValue() : cell)
                .toList();
    }
}
