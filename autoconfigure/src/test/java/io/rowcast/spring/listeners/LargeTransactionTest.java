package io.rowcast.spring.listeners;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.crash.ChildJvm;
import io.rowcast.spring.internal.capture.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

class LargeTransactionTest {

    private static final int ROWS = 70_000;
    private static final int ROW_BYTES = 2000;

    /** Only ends a hang: other tests share the cores, and these take a minute alone. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    @Test
    void transactionLargerThanTheHeapArrivesWhole(@TempDir Path folder) throws Exception {
        database.execute("create table reading (id int primary key, body text)");

        assertThat(outputOf(Meter.class, "-Xmx128m", folder))
                .contains("Received " + (long) ROWS * ROW_BYTES + " characters");
    }

    @Test
    void millionRowsPassTheStoreAsASnapshotAndAsOneStatementWhoseCountIsNeverPartial(@TempDir Path folder)
            throws Exception {
        database.execute(
                "create table meter as select generate_series(1, 1000000) as id, false as paid",
                "alter table meter add primary key (id)");

        assertThat(outputOf(PaidCount.class, "-Xmx256m", folder))
                .contains("Counted [0, 1000000, 1000001]", "Saw 1000000 in the snapshot and 1000001 paid");
    }

    private String outputOf(Class<?> main, String heap, Path folder) throws Exception {
        Path output = folder.resolve("output.txt");
        Process application = ChildJvm.of(
                        List.of(heap, "-Djava.io.tmpdir=" + folder),
                        main,
                        List.of("--spring.main.web-application-type=none", "--spring.datasource.url=" + database.url()))
                .redirectOutput(output.toFile())
                .start();
        try {
            application.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } finally {
            application.destroyForcibly().waitFor();
        }
        return Files.readString(output);
    }

    /** Writes the transaction and measures what comes back, in a JVM of its own. */
    static class Meter {

        private final CountDownLatch complete = new CountDownLatch(1);
        private long characters;

        public static void main(String[] arguments) throws InterruptedException {
            try (ConfigurableApplicationContext application =
                    Applications.withoutJpa(Meter.class).run(arguments)) {
                application
                        .getBean(JdbcTemplate.class)
                        .update("insert into reading select generate_series(1, ?), repeat('x', ?)", ROWS, ROW_BYTES);
                Meter meter = application.getBean(Meter.class);
                meter.complete.await();
                System.out.println("Received " + meter.characters + " characters");
            }
        }

        @Subscribe(sql = "select body from reading")
        void on(ChangeBatch<String> batch) {
            characters += batch.changes().stream()
                    .map(Change::row)
                    .mapToLong(String::length)
                    .sum();
            if (batch.complete()) {
                complete.countDown();
            }
        }
    }

    /** Pays for every meter and then for one more, in a JVM of its own. */
    static class PaidCount {

        private final List<Long> counts = new CopyOnWriteArrayList<>();
        private final AtomicLong inSnapshot = new AtomicLong();
        private final AtomicLong paid = new AtomicLong();

        public static void main(String[] arguments) {
            try (ConfigurableApplicationContext application =
                    Applications.withoutJpa(PaidCount.class).run(arguments)) {
                Rowcast rowcast = application.getBean(Rowcast.class);
                JdbcTemplate jdbc = application.getBean(JdbcTemplate.class);
                rowcast.sync(PATIENCE);
                jdbc.update("update meter set paid = true");
                jdbc.update("insert into meter values (0, true)");
                rowcast.sync(PATIENCE);
                PaidCount heard = application.getBean(PaidCount.class);
                System.out.println("Counted " + heard.counts);
                System.out.println("Saw " + heard.inSnapshot + " in the snapshot and " + heard.paid + " paid");
            }
        }

        @Subscribe(
                sql = "select count(*) from meter where paid",
                on = {Change.Kind.INSERTED, Change.Kind.UPDATED})
        void count(Change<Long> change) {
            counts.add(change.row());
        }

        @Subscribe(sql = "select id, paid from meter", snapshot = true)
        void on(ChangeBatch<Row> batch) {
            batch.changes().stream()
                    .filter(change -> change.kind() != Change.Kind.RESET)
                    .forEach(change -> (change.row().get("paid", Boolean.class) ? paid : inSnapshot).incrementAndGet());
        }
    }
}
