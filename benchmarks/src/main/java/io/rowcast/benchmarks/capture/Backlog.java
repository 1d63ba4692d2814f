package io.rowcast.benchmarks.capture;

import io.rowcast.benchmarks.workload.Workload;
import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.postgresql.PGConnection;

/** Writes a workload's events to {@code orders} while the server's sender is suspended, so that they pile up. */
final class Backlog implements AutoCloseable {

    private static final String WRITE = """
            create procedure write(first_id bigint, total int, size int) language plpgsql as $$
            begin
                for start in 0 .. total - 1 by size loop
                    insert into orders
                    select first_id + id, user_id, tenant_id, status, region, amount, priority, note
                    from events where id >= start and id < least(start + size, total);
                    commit;
                end loop;
            end $$""";

    private final Connection connection;

    Backlog(String url, Workload workload) throws SQLException, IOException {
        connection = DriverManager.getConnection(url);
        String columns = workload.columns().stream()
                .map(field -> field.column() + " " + field.sqlType())
                .collect(Collectors.joining(", "));
        execute("create table orders (" + columns + "); alter table orders replica identity full");
        execute("create unlogged table events (" + columns + ")");
        execute(WRITE);
        String lines = IntStream.range(0, workload.events())
                .mapToObj(event -> Stream.of(workload.cells(workload.newRow(event)))
                        .map(cell -> Objects.toString(cell, "\\N"))
                        .collect(Collectors.joining("\t", "", "\n")))
                .collect(Collectors.joining());
        connection.unwrap(PGConnection.class).getCopyAPI().copyIn("copy events from stdin", new StringReader(lines));
        execute("analyze events");
        // Else each call is planned anew, which is most of the cost of a small transaction.
        execute("set plan_cache_mode = force_generic_plan; set enable_seqscan = off");
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Inserts the first events, with ids counted from this one. The sender has just gone on when it returns. */
    void pileUp(long firstId, int rows, int rowsPerTransaction) throws SQLException, IOException, InterruptedException {
        String sender = awaitIdleSender();
        signal("STOP", sender);
        try {
            execute("call write(" + firstId + ", " + rows + ", " + rowsPerTransaction + ")");
        } finally {
            signal("CONT", sender);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    /** While it waits for log, it holds no lock that the writer needs. */
    private String awaitIdleSender() throws SQLException, InterruptedException {
        for (int attempt = 0; attempt < 600; attempt++) {
            try (Statement statement = connection.createStatement();
                    ResultSet sender = statement.executeQuery("select pid from pg_stat_activity where"
                            + " datname = current_database() and lower(wait_event) = 'walsenderwaitforwal'")) {
                if (sender.next()) {
                    return sender.getString(1);
                }
            }
            Thread.sleep(100);
        }
        throw new IllegalStateException("The stream has not caught up within a minute");
    }

    private static void signal(String name, String process) throws IOException, InterruptedException {
        if (new ProcessBuilder("sh", "-c", "kill -" + name + " " + process)
                        .start()
                        .waitFor()
                != 0) {
            throw new IOException("Could not send " + name + " to PostgreSQL's process " + process);
        }
    }
}
