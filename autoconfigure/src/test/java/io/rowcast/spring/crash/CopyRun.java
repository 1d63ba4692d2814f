package io.rowcast.spring.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.H2Header;
import io.rowcast.spring.listeners.DatabaseSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.awaitility.Awaitility;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStore;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/**
 * An application is killed while it writes, subscribes and delivers. Its listener copies each change in the transaction that
 * acknowledges it, so the copy shows a change that is lost or comes twice. {@code -Drowcast.kills=20} runs more.
 */
final class CopyRun {

    private static final String READY = "The application is at work";
    private static final String SAVED = "H2 has been saved";
    private static final String TOTAL = "select count(*), sum(n) from entries where id > ?";
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Path folder;

    CopyRun(Path folder) {
        this.folder = folder;
    }

    /** @param sites each opens the same database, which no other process may have open while an embedded one is killed */
    void run(Callable<DatabaseSite> sites) throws Exception {
        String url;
        try (DatabaseSite site = sites.call()) {
            url = site.url();
            site.execute(
                    "create table entries (id bigint primary key, n integer)",
                    "create table copies (id bigint, n integer)",
                    "create table totals (bound integer primary key)");
        }
        Random random = new Random(Long.getLong("rowcast.seed", 1));
        for (int kill = 0; kill < Integer.getInteger("rowcast.kills", 1); kill++) {
            runAndKill(url, random.nextInt(500));
        }
        try (DatabaseSite site = sites.call()) {
            site.start(application(site.url()));
            Map<Integer, List<String>> totals = new ConcurrentHashMap<>();
            List<Integer> bounds = site.jdbc().queryForList("select bound from totals", Integer.class);
            for (int bound : bounds) {
                site.rowcast()
                        .subscribe(
                                total(bound),
                                batch -> batch.changes().stream()
                                        .map(Change::row)
                                        .filter(Objects::nonNull)
                                        .forEach(row -> totals.put(bound, List.of("" + row.get(0), "" + row.get(1)))));
            }
            site.execute("insert into entries values (" + Long.MAX_VALUE + ", 1)");
            site.sync();

            assertThat(site.failures()).isEmpty();
            assertThat(site.jdbc()
                            .queryForList("select id, sum(n) as n from copies group by id order by id")
                            .toString())
                    .isEqualTo(site.jdbc()
                            .queryForList("select id, n from entries order by id")
                            .toString());
            assertThat(bounds)
                    .isNotEmpty()
                    .allSatisfy(bound -> assertThat(totals.get(bound))
                            .isEqualTo(site.jdbc()
                                    .queryForObject(
                                            TOTAL,
                                            (row, number) -> List.of(row.getString(1), row.getString(2)),
                                            bound)));
        }
    }

    private void runAndKill(String url, int afterMillis) throws Exception {
        Path log = folder.resolve("log");
        Process process = ChildJvm.of(List.of("-Djava.io.tmpdir=" + folder), Copier.class, List.of(url))
                .redirectOutput(log.toFile())
                .start();
        try {
            await(process, log, READY);
            Thread.sleep(afterMillis);
            assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
            assertThat(Files.readString(log)).doesNotContain("ERROR", "Capture stops");
            if (isH2(url)) {
                process.getOutputStream().close();
                await(process, log, SAVED);
            }
        } finally {
            process.destroyForcibly().waitFor();
        }
    }

    private static void await(Process process, Path log, String line) throws IOException {
        Awaitility.await()
                .atMost(PATIENCE)
                .until(() -> !process.isAlive() || Files.readString(log).contains(line));
        assertThat(Files.readString(log)).contains(line);
    }

    private static boolean isH2(String url) {
        return url.startsWith("jdbc:h2:");
    }

    private static SpringApplicationBuilder application(String url) {
        return DatabaseSite.application(url, Copier.class);
    }

    private static LiveQuery<Row> total(int bound) {
        return LiveQuery.sql(TOTAL, bound).durable("total" + bound);
    }

    static class Copier {

        /** The rows that writers may be ahead of the listener, so that a busy machine leaves no long backlog. */
        private static final Semaphore LEAD = new Semaphore(1000);

        private final JdbcTemplate jdbc;

        Copier(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        /** Ends by itself if nobody kills it. */
        public static void main(String[] arguments) {
            try {
                ConfigurableApplicationContext context =
                        application(arguments[0]).run();
                JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
                Deadline end = Deadline.after(PATIENCE);
                AtomicLong ids = new AtomicLong(System.currentTimeMillis() * 1000);
                for (int i = 0; i < 2; i++) {
                    new Thread(() -> write(jdbc, ids)).start();
                }
                if (isH2(arguments[0])) {
                    Connection connection = DriverManager.getConnection(arguments[0], "sa", "");
                    new Thread(() -> freezeAndSave(connection)).start();
                }
                int first = jdbc.queryForObject("select coalesce(max(bound), 0) + 2 from totals", Integer.class);
                for (int bound = first; !end.hasPassed(); bound++) {
                    // Each stores the fence of its first read.
                    context.getBean(Rowcast.class).subscribe(total(bound), batch -> {});
                    jdbc.update("insert into totals values (?)", bound);
                    if (bound == first + 3) {
                        context.getBean(Rowcast.class).sync(PATIENCE);
                        System.out.println(READY);
                    }
                }
            } catch (RuntimeException | SQLException e) {
                e.printStackTrace();
            }
            Runtime.getRuntime().halt(1);
        }

        /**
         * Once the input ends. H2 saves its tables one after another, so a kill amid writes can leave them from different
         * moments, and then the database is no oracle. This halts all sessions, in their transactions, and saves that one moment.
         */
        private static void freezeAndSave(Connection connection) {
            try (Statement statement = connection.createStatement()) {
                SessionLocal session =
                        (SessionLocal) connection.unwrap(JdbcConnection.class).getSession();
                MVStore file = session.getDatabase().getStore().getMvStore();
                System.in.readAllBytes();
                statement.execute("set exclusive 1");
                do {
                    H2Header.harden(connection);
                    Thread.sleep(200);
                } while (file.hasUnsavedChanges());
                System.out.println(SAVED);
            } catch (IOException | SQLException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }

        private static void write(JdbcTemplate jdbc, AtomicLong ids) {
            while (true) {
                LEAD.acquireUninterruptibly();
                long id = ids.incrementAndGet();
                jdbc.update("insert into entries values (?, 1)", id);
                jdbc.update("update entries set n = n + 1 where id between ? and ?", id - 3, id - 3);
                LockSupport.parkNanos(2_000_000);
            }
        }

        @Transactional
        @Subscribe(id = "copy", sql = "select id, n from entries")
        public void copy(ChangeBatch<Row> batch) {
            for (Change<Row> change : batch.changes()) {
                int before = change.previous() == null ? 0 : change.previous().get("n", Integer.class);
                jdbc.update(
                        "insert into copies values (?, ?)",
                        change.row().get("id"),
                        change.row().get("n", Integer.class) - before);
                if (change.previous() == null) {
                    LEAD.release();
                }
            }
        }
    }
}
