package io.rowcast.spring.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.PGConnection;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/** A kill amid rows that COPY wrote, many of which share one position in the log. */
class BulkLoadTest {

    private static final int ROWS = 5000;
    /** Of the stream, in which a row takes 41 bytes. */
    private static final int HALF_A_LOAD = ROWS * 20;

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    @Test
    void everyRowEntersAndTheCountIsExact(@TempDir Path folder) throws Exception {
        database.execute("""
                create table reading (id int primary key);
                create table heard (sequence bigint, changes text, ids int[]);
                create table counted (arrival serial, count bigint)""");
        try (DatabaseProxy proxy = new DatabaseProxy(ThrowawayPostgres.shared().port());
                Lives lives = new Lives(folder, Meter.class, "--spring.datasource.url=" + proxy.url(database.name()));
                Connection earlier = database.connect();
                Connection later = database.connect()) {
            lives.start();
            lives.await("the first count", () -> lives.wasReady() && !counts().isEmpty());
            Trap amidStream = proxy.stallStream(HALF_A_LOAD);
            copy(later, 1, ROWS);
            lives.await("half of the load", () -> amidStream.sprung() > 0);
            lives.kill();
            assertThat(counts()).containsExactly("0");

            AtomicInteger batches = new AtomicInteger();
            Trap amidDelivery = proxy.set(
                    Trap.after(request -> request.has("insert into heard") && batches.incrementAndGet() == 3));
            lives.start();
            lives.await("the third batch", () -> amidDelivery.sprung() > 0);
            earlier.setAutoCommit(false);
            copy(earlier, ROWS + 1, ROWS);
            copy(later, 2 * ROWS + 1, 3000);
            lives.await("the later starter", () -> counts().contains("8000"));
            Trap amidEarlier = proxy.stallStream(HALF_A_LOAD);
            earlier.commit();
            lives.await("half of the earlier starter", () -> amidEarlier.sprung() > 0);
            lives.kill();
            assertThat(counts()).containsExactly("0", "5000", "8000");

            lives.start();
            database.execute("insert into reading values (0)");
            lives.await(
                    "the last row",
                    () -> counts().contains("13001")
                            && !database.query("select 1 from heard where 0 = any(ids)")
                                    .isEmpty());
        }

        assertThat(counts()).containsExactly("0", "5000", "8000", "13000", "13001");
        assertThat(database.query("select sequence from heard group by 1 having count(*) > 1"))
                .as("batches that came again")
                .contains("3");
        assertThat(database.query("select sequence from (select distinct * from heard) batches order by 1"))
                .containsExactlyElementsOf(
                        IntStream.rangeClosed(1, 14).mapToObj(Integer::toString).toList());
        assertThat(database.query("select unnest(ids) from (select distinct * from heard) batches order by 1"))
                .isEqualTo(database.query("select id from reading order by 1"));
    }

    private List<String> counts() {
        return database.query("select count from counted order by arrival");
    }

    private static void copy(Connection connection, int first, int rows) throws SQLException, IOException {
        String lines =
                IntStream.range(first, first + rows).mapToObj(id -> id + "\n").collect(Collectors.joining());
        connection.unwrap(PGConnection.class).getCopyAPI().copyIn("copy reading from stdin", new StringReader(lines));
    }

    static class Meter {

        private final JdbcTemplate jdbc;

        Meter(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        public static void main(String[] arguments) throws IOException {
            Victim.live(new SpringApplicationBuilder(Meter.class), arguments);
        }

        @Subscribe(sql = "select id from reading")
        void rows(ChangeBatch<Integer> batch) {
            jdbc.update(
                    "insert into heard values (?, ?, ?)",
                    batch.sequence(),
                    batch.changes().stream()
                            .map(change -> change.kind() + " " + change.id())
                            .collect(Collectors.joining(",")),
                    batch.changes().stream().mapToInt(Change::row).toArray());
        }

        @Transactional
        @Subscribe(
                sql = "select count(*) from reading",
                on = {Change.Kind.INSERTED, Change.Kind.UPDATED})
        void count(Change<Long> change) {
            jdbc.update("insert into counted (count) values (?)", change.row());
        }
    }
}
