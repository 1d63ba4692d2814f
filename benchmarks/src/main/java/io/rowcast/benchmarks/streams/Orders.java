package io.rowcast.benchmarks.streams;

import io.rowcast.throwaway.ThrowawayPostgres;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The benchmark's database: it writes to it, and asks it what is right. */
final class Orders {

    private static final int ROWS = 20_000;
    private static final int REGIONS = 200;
    private static final int WRITERS = 2;
    private static final int TRANSACTIONS_PER_SECOND = 100;
    private static final String OWN_NAME = "benchmark";

    private final String url;
    private final int customers;
    private final SplittableRandom seeds = new SplittableRandom(42);
    private final List<CompletableFuture<Void>> writers = new ArrayList<>();
    private volatile boolean writing;

    Orders(ThrowawayPostgres postgres, int customers) {
        String name = postgres.createDatabase();
        this.url = postgres.url(name);
        this.customers = customers;
        postgres.execute(name, """
                create table orders (
                    id int primary key, customer int, region int, status text, total numeric(10, 2), written bigint);
                insert into orders
                select i, i %% %d, i %% %d, case when i %% 3 = 0 then 'PAID' else 'OPEN' end, i * 37 %% 100000 / 100.0, 0
                from generate_series(0, %d) i;
                create index on orders (customer);
                create index on orders (region);
                create table archive (id int primary key, body text);
                insert into archive select i, repeat(md5(i::text), 16) from generate_series(1, 10000) i;
                insert into archive values (-1, ''), (-2, '');
                analyze orders""".formatted(customers, REGIONS, ROWS - 1));
    }

    /** The clock of the column {@code written}. */
    static long nowMicros() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }

    String url() {
        return url;
    }

    void startWriting() {
        writing = true;
        for (int i = 0; i < WRITERS; i++) {
            int writer = i;
            SplittableRandom random = seeds.split();
            writers.add(CompletableFuture.runAsync(() -> write(writer, random), task -> {
                Thread thread = new Thread(task, "writer-" + writer);
                thread.setDaemon(true);
                thread.start();
            }));
        }
    }

    /** Throws if a writer has failed. */
    void stopWriting() {
        writing = false;
        writers.forEach(CompletableFuture::join);
        writers.clear();
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(url + "&ApplicationName=" + OWN_NAME);
    }

    /** Each row of a query's answer, as JSON. */
    static List<String> answer(Connection connection, String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("select to_json(q) from (" + sql + ") q")) {
            while (result.next()) {
                rows.add(result.getString(1));
            }
        }
        return rows;
    }

    /** The server's connections, that of replication included. */
    int serverConnections() throws SQLException {
        try (Connection connection = connect()) {
            return answer(connection, """
                    select pid from pg_stat_activity
                    where datname = current_database() and client_port is not null and application_name <> '%s'
                    """.formatted(OWN_NAME)).size();
        }
    }

    private void write(int writer, SplittableRandom random) {
        long pause = TimeUnit.SECONDS.toNanos(WRITERS) / TRANSACTIONS_PER_SECOND;
        try (Connection connection = connect();
                PreparedStatement put = connection.prepareStatement("""
                        insert into orders values (?, ?, ?, ?, ? / 100.0, ?) on conflict (id) do update
                        set (customer, region, status, total, written) =
                            (excluded.customer, excluded.region, excluded.status, excluded.total, excluded.written)""");
                PreparedStatement reprice =
                        connection.prepareStatement("update orders set total = ? / 100.0, written = ? where id = ?");
                PreparedStatement archive = connection.prepareStatement("update archive set body = ? where id = ?");
                PreparedStatement delete = connection.prepareStatement("delete from orders where id = ?")) {
            connection.setAutoCommit(false);
            for (long due = System.nanoTime(); writing; due = Math.max(due + pause, System.nanoTime())) {
                LockSupport.parkNanos(due - System.nanoTime());
                for (int rows = 1 + random.nextInt(3); rows > 0; rows--) {
                    // Each writer has its own rows, so they never deadlock.
                    int id = random.nextInt(ROWS / WRITERS) * WRITERS + writer;
                    int cents = random.nextInt(100_000);
                    int kind = random.nextInt(10);
                    if (kind < 4) {
                        String status = random.nextInt(3) == 0 ? "PAID" : "OPEN";
                        run(put, id, random.nextInt(customers), random.nextInt(REGIONS), status, cents, nowMicros());
                    } else if (kind < 9) {
                        run(reprice, cents, nowMicros(), id);
                    } else {
                        run(delete, id);
                    }
                }
                // So that every transaction concerns every stalled client.
                run(archive, Long.toString(nowMicros()), -1 - writer);
                connection.commit();
            }
        } catch (SQLException e) {
            throw new IllegalStateException("A writer failed", e);
        }
    }

    private static void run(PreparedStatement statement, Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        statement.executeUpdate();
    }
}
