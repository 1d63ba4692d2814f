package io.rowcast.spring.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowcast.Change;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.internal.capture.RecordingSubscribers.Committed;
import io.rowcast.spring.internal.capture.TestDatabase.Listening;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.source.Subscribers;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.flyway.autoconfigure.FlywayAutoConfiguration;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceInitializationAutoConfiguration;
import org.springframework.boot.liquibase.autoconfigure.LiquibaseAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

class CaptureLifecycleTest {

    private static final String TABLE = "create table errand (id int primary key)";

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void startsAfterFlywayAndDataSqlAndBeforeRunners(boolean lazy, @TempDir Path scripts) throws Exception {
        Files.writeString(scripts.resolve("V1__errand.sql"), TABLE);
        Path data = Files.writeString(scripts.resolve("data.txt"), "insert into errand values (1)");

        ConfigurableApplicationContext application = database.start(
                withRunner(Migrated.class),
                "spring.main.lazy-initialization=" + lazy,
                "spring.flyway.locations=filesystem:" + scripts,
                "spring.sql.init.mode=always",
                "spring.sql.init.data-locations=" + data.toUri());

        assertThat(application.getBean(Errands.class).next()).isEqualTo(2);
        assertThat(database.query("select id from errand order by id")).containsExactly("1", "2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void startsAfterLiquibaseAndBeforeRunners(boolean lazy, @TempDir Path scripts) throws Exception {
        Path changes = Files.writeString(
                scripts.resolve("changes.sql"), "--liquibase formatted sql\n--changeset shop:1\n" + TABLE);

        ConfigurableApplicationContext application = database.start(
                withRunner(ChangeLogged.class),
                "spring.main.lazy-initialization=" + lazy,
                "spring.liquibase.analytics-enabled=false",
                "spring.liquibase.change-log=" + changes.toUri());

        assertThat(application.getBean(Errands.class).next()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"spring.main.lazy-initialization=true", "spring.jpa.bootstrap=async"})
    void startsAfterHibernateHasMadeItsTables(String delay) throws Exception {
        ConfigurableApplicationContext application =
                database.start(withRunner(Generated.class), delay, "spring.jpa.hibernate.ddl-auto=create");

        assertThat(application.getBean(Errands.class).next()).isEqualTo(2);
    }

    @Test
    void stuckListenerNeitherBlocksShutdownNorLosesItsChange() throws Exception {
        database.execute(TABLE);
        ConfigurableApplicationContext first = database.start(
                new SpringApplicationBuilder(Listening.class, Stuck.class), "rowcast.shutdown-timeout=4s");
        Stuck stuck = first.getBean(Stuck.class);
        IntStream.rangeClosed(1, 4).forEach(id -> database.execute("insert into errand values (" + id + ")"));
        assertThat(stuck.entered.await(1, TimeUnit.MINUTES)).isTrue();

        first.close();

        try {
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> database.slot("active").contains("f"));
            ConfigurableApplicationContext second =
                    database.start(new SpringApplicationBuilder(Listening.class, Errands.class));
            assertThat(second.getBean(Errands.class).next()).isEqualTo(1);
        } finally {
            stuck.exit.release();
        }
    }

    @Test
    void whatListenersFinishDuringShutdownIsNotDeliveredAgain() throws Exception {
        database.execute(TABLE);
        List<Committed> inProgress = new ArrayList<>();
        RecordingSubscribers finishing = new RecordingSubscribers("errand") {
            @Override
            public void stop(Duration timeout) {
                inProgress.forEach(transaction -> transaction.release().run());
            }
        };
        ConfigurableApplicationContext application = database.capture(finishing);
        database.execute("insert into errand values (1)");
        inProgress.add(finishing.next());

        application.close();

        assertThat(database.slot("confirmed_flush_lsn"))
                .containsExactly(inProgress.get(0).position());
    }

    @Test
    void switchedOffItHasNoBeansAndTouchesNothing() {
        database.execute(TABLE);
        ConfigurableApplicationContext application =
                database.start(new SpringApplicationBuilder(Listening.class, Errands.class), "rowcast.enabled=false");

        assertThat(application.getBeanNamesForType(CaptureLifecycle.class)).isEmpty();
        assertThat(application.getBeanNamesForType(Subscribers.class)).isEmpty();
        assertThat(database.query("select pubname from pg_publication")).isEmpty();
    }

    @Test
    void withNothingDeclaredAnUnusedSlotLetsTheStoreSayWhatToWatch() throws Exception {
        database.execute(TABLE);
        RecordingSubscribers stored = new RecordingSubscribers("errand") {
            @Override
            public boolean isEmpty() {
                return true;
            }
        };
        assertThat(database.capture(stored).getBean(CaptureLifecycle.class).state())
                .isEqualTo(CaptureState.NOTHING_TO_WATCH);
        database.capture(new RecordingSubscribers("errand")).close();
        database.execute("insert into errand values (1)");

        RecordingSubscribers none = new RecordingSubscribers();
        assertThat(database.capture(none).getBean(CaptureLifecycle.class).state())
                .isEqualTo(CaptureState.NOTHING_TO_WATCH);
        assertThat(none.isRunning()).isFalse();

        database.capture(stored);
        assertThat(stored.next().summary()).containsExactly("INSERT public.errand");
    }

    @Test
    void withNothingToWatchItNeedsNoDatabase() {
        ConfigurableApplicationContext application = database.start(
                new SpringApplicationBuilder(Listening.class),
                "spring.datasource.url=" + database.urlWithoutUser() + "_absent");

        assertThat(application.getBean(CaptureLifecycle.class).isRunning()).isFalse();
    }

    private SpringApplicationBuilder withRunner(Class<?> schema) {
        ApplicationRunner runner = arguments -> database.execute("insert into errand values (2)");
        return new SpringApplicationBuilder(Listening.class, Errands.class, schema)
                .initializers(context -> context.getBeanFactory().registerSingleton("runner", runner));
    }

    @ImportAutoConfiguration({FlywayAutoConfiguration.class, DataSourceInitializationAutoConfiguration.class})
    static class Migrated {}

    @ImportAutoConfiguration(LiquibaseAutoConfiguration.class)
    static class ChangeLogged {}

    @ImportAutoConfiguration({TaskExecutionAutoConfiguration.class, HibernateJpaAutoConfiguration.class})
    static class Generated {

        @Bean
        PersistenceManagedTypes entities() {
            return PersistenceManagedTypes.of(Errand.class.getName());
        }
    }

    @Entity(name = "errand")
    static class Errand {
        @Id
        int id;
    }

    static class Errands {

        private final BlockingQueue<Integer> ids = new LinkedBlockingQueue<>();

        @Subscribe(id = "errands", sql = "select id from errand")
        void on(Change<Integer> change) {
            ids.add(change.row());
        }

        Integer next() throws InterruptedException {
            return ids.poll(1, TimeUnit.MINUTES);
        }
    }

    static class Stuck {

        final CountDownLatch entered = new CountDownLatch(1);
        final Semaphore exit = new Semaphore(0);

        @Subscribe(id = "errands", sql = "select id from errand")
        void on(Change<Integer> change) {
            entered.countDown();
            exit.acquireUninterruptibly();
        }
    }
}
