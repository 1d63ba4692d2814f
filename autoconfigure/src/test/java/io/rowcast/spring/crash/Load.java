package io.rowcast.spring.crash;

import io.rowcast.spring.internal.capture.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;

/** Writers that go on whatever happens to the victim, and come back when the database does. */
final class Load implements AutoCloseable {

    private static final int WRITERS = 4;
    private static final int WHILE_DOWN = 80;
    private static final String SOME =
            " where id in (select id from orders where status = '%s' order by md5(id || '%d') limit %d"
                    + " for update skip locked)";

    private final TestDatabase database;
    private final ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
    private final List<Future<?>> writers = new ArrayList<>();
    private final AtomicLong transactions = new AtomicLong();
    private volatile long mostWhileDown = WHILE_DOWN;
    private volatile boolean paying;
    private volatile boolean busy;
    private volatile boolean stopped;

    Load(TestDatabase database, SplittableRandom random) {
        this.database = database;
        for (int i = 0; i < WRITERS; i++) {
            SplittableRandom own = random.split();
            writers.add(threads.submit(() -> write(own)));
        }
    }

    /** From now on orders are paid. One that is paid before the application's first start has ended need not be shipped. */
    void openTill() {
        paying = true;
    }

    /** The writers slow down while the victim starts, and rest if that takes long, or else it would never catch up. */
    void setBusy(boolean busy) {
        mostWhileDown = transactions.get() + WHILE_DOWN;
        this.busy = busy;
    }

    long transactions() {
        return transactions.get();
    }

    /** Throws what a writer threw. */
    void stop() throws InterruptedException, ExecutionException {
        stopped = true;
        for (Future<?> writer : writers) {
            writer.get();
        }
    }

    @Override
    public void close() {
        stopped = true;
        threads.shutdownNow();
    }

    private Void write(SplittableRandom random) throws SQLException, InterruptedException {
        while (!stopped) {
            try (Connection connection = database.connect()) {
                while (!stopped) {
                    transact(connection, random);
                    transactions.incrementAndGet();
                    Thread.sleep(random.nextInt(busy ? 120 : 800));
                    while (!busy && !stopped && transactions.get() > mostWhileDown) {
                        Thread.sleep(20);
                    }
                }
            } catch (SQLException e) {
                // A broken connection, a deadlock, or a server that stops or starts.
                if (!String.valueOf(e.getSQLState()).matches("(08|40|57).*")) {
                    throw e;
                }
                Thread.sleep(100);
            }
        }
        return null;
    }

    private void transact(Connection connection, SplittableRandom random) throws SQLException, InterruptedException {
        if (random.nextInt(5) == 0) {
            TestDatabase.run(connection, visit(random));
            return;
        }
        TestDatabase.run(connection, "begin; " + order(random));
        if (random.nextInt(3) == 0) {
            TestDatabase.run(connection, random.nextInt(3) == 0 ? region(random) : stock(random));
        }
        if (random.nextInt(4) == 0) {
            // Others start later and commit sooner.
            Thread.sleep(random.nextInt(100));
            TestDatabase.run(connection, reprice(random, 1));
        }
        TestDatabase.run(connection, random.nextInt(12) == 0 ? "rollback" : "commit");
    }

    /** An order goes from NEW to PAID to DONE, a step in each transaction. Only a NEW one is deleted or renumbered. */
    private String order(SplittableRandom random) {
        int rows = random.nextInt(40) == 0 ? random.nextInt(21, 50) : random.nextInt(1, 3);
        return switch (random.nextInt(paying ? 12 : 7)) {
            case 0, 1, 2 -> place(random, "NEW", rows + 1);
            case 3, 4 -> reprice(random, rows);
            case 5 -> "delete from orders" + some(random, "NEW", rows);
            case 6 -> "update orders set id = default" + some(random, "NEW", rows);
            case 7, 8 -> "update orders set status = 'PAID'" + some(random, "NEW", rows);
            case 9 -> place(random, "PAID", 1);
            default -> "update orders set status = 'DONE'" + some(random, "PAID", rows);
        };
    }

    private static String place(SplittableRandom random, String status, int rows) {
        return ("insert into orders (region, status, total)"
                        + " select 'r%d', '%s', %d / 100.0 + n from generate_series(1, %d) n")
                .formatted(random.nextInt(5), status, random.nextInt(50_000), rows);
    }

    private static String reprice(SplittableRandom random, int rows) {
        return "update orders set total = %d / 100.0, region = 'r%d'"
                        .formatted(random.nextInt(60_000), random.nextInt(7))
                + some(random, random.nextBoolean() ? "NEW" : "PAID", rows);
    }

    private static String some(SplittableRandom random, String status, int rows) {
        return SOME.formatted(status, random.nextInt(), rows);
    }

    private static String region(SplittableRandom random) {
        String name = "'r" + random.nextInt(7) + "'";
        return random.nextInt(6) == 0
                ? "delete from region where name = " + name
                : "insert into region values (%s, 'm%d') on conflict (name) do update set manager = excluded.manager"
                        .formatted(name, random.nextInt(9));
    }

    /** The log lacks the leaflet of a row whose amount changes. */
    private static String stock(SplittableRandom random) {
        int id = random.nextInt(20);
        return switch (random.nextInt(6)) {
            case 0 -> "delete from stock where id = " + id;
            case 1, 2 ->
                "insert into stock values (%d, %d, repeat('x', %d)) on conflict (id) do update set leaflet = excluded.leaflet"
                        .formatted(id, random.nextInt(10), random.nextInt(2000, 5000));
            default -> "update stock set amount = (amount + %d) %% 10 where id = %d".formatted(random.nextInt(10), id);
        };
    }

    /** A late one is for the last window that has been delivered as closed. */
    private static String visit(SplittableRandom random) {
        String sql = random.nextInt(6) > 0 ? "insert into visit (page, seen) values (%d, clock_timestamp())" : """
                insert into visit (page, seen, late)
                select %d, to_timestamp(substring(key from '[0-9]+')::bigint), true
                from folded where subscription = 'windows' order by key desc limit 1""";
        return sql.formatted(random.nextInt(3));
    }
}
