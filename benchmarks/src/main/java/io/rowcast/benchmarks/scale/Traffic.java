package io.rowcast.benchmarks.scale;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** Writes orders at a steady rate, and watches the database that is both their source and the store. */
final class Traffic implements AutoCloseable {
    static final int ROWS_PER_TRANSACTION = 20;
    static final int TRANSACTIONS_PER_SECOND = 50;

    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final Connection connection;
    private final Random random = new Random(1);

    /** By process, so that those which have ended still count. */
    private final Map<Long, Long> cpuNanos = new HashMap<>();

    Traffic(String url) throws SQLException {
        connection = DriverManager.getConnection(url);
        try (Statement statement = connection.createStatement()) {
            statement.execute(
                    "create table orders (id bigserial primary key, user_id bigint, amount numeric, note text);"
                            + " set synchronous_commit = off");
        }
    }

    /**
     * Returns once every shard has stored it all.
     *
     * @param users how many have a subscription, of whom each row is a random one's; 0 for rows that match none
     */
    void write(int seconds, int users) throws SQLException, InterruptedException {
        long start = System.nanoTime();
        try (PreparedStatement insert = connection.prepareStatement(
                "insert into orders (user_id, amount, note) select u, 19.90, 'by post' from unnest(?) u")) {
            for (int i = 0; i < seconds * TRANSACTIONS_PER_SECOND; i++) {
                TimeUnit.NANOSECONDS.sleep(
                        start + TimeUnit.SECONDS.toNanos(i) / TRANSACTIONS_PER_SECOND - System.nanoTime());
                insert.setObject(
                        1,
                        LongStream.generate(() -> users == 0 ? -1 : random.nextInt(users))
                                .limit(ROWS_PER_TRANSACTION)
                                .toArray());
                insert.execute();
            }
        }
        awaitShardsPast(texts("select pg_current_wal_insert_lsn()").get(0));
    }

    /** Of the server's processes that serve the instances. */
    long databaseCpuNanos() throws SQLException {
        for (String pid : texts("select pid from pg_stat_activity where datname = current_database()"
                + " and pid <> pg_backend_pid()")) {
            ProcessHandle.of(Long.parseLong(pid))
                    .flatMap(process -> process.info().totalCpuDuration())
                    .ifPresent(time -> cpuNanos.put(Long.valueOf(pid), time.toNanos()));
        }
        return cpuNanos.values().stream().mapToLong(Long::longValue).sum();
    }

    /** Definitions and state, compressed. */
    long storedBytes() throws SQLException {
        return number("select sum(length(payload)) from rowcast_store.rowcast_chunk");
    }

    /** One for each subscription that a commit has changes for. */
    long segments() throws SQLException {
        return number("select count(*) from rowcast_store.rowcast_segment");
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private void awaitShardsPast(String position) throws SQLException, InterruptedException {
        texts("insert into orders (user_id) values (-1) returning id");
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (number("select count(*) from rowcast_store.rowcast_shard"
                        + " where source_position is null or source_position::pg_lsn <= '" + position + "'")
                > 0) {
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("The shards have not caught up within " + PATIENCE);
            }
            Thread.sleep(100);
        }
    }

    private long number(String sql) throws SQLException {
        return Long.parseLong(texts(sql).get(0));
    }

    private List<String> texts(String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<String> texts = new ArrayList<>();
            while (rows.next()) {
                texts.add(rows.getString(1));
            }
            return texts;
        }
    }
}
