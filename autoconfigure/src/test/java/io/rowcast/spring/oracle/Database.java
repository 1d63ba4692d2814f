package io.rowcast.spring.oracle;

import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.autoconfigure.RowcastAutoConfiguration;
import io.rowcast.spring.autoconfigure.RowcastSubscribersAutoConfiguration;
import io.rowcast.spring.listeners.SettableClock;
import io.rowcast.throwaway.ThrowawayPostgres;
import jakarta.persistence.EntityManagerFactory;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.persistence.autoconfigure.EntityScan;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;

/** A new database with {@code schema.sql}, and an application that watches all its tables. */
final class Database implements AutoCloseable {

    static final String TABLES = "teams, tasks, parts, votes, accounts, samples, events, ticks";

    /** Small, so that snapshots and transactions span batches. */
    static final int BATCH_SIZE = 7;

    /** A commit can be made to wait for a standby, and transaction ids can be skipped. */
    static final Map<String, String> SERVER_SETTINGS =
            Map.of("synchronous_standby_names", "absent", "synchronous_commit", "local", "autovacuum", "off");

    private static final String WAITING_FOR_STANDBY = " from pg_stat_activity where pid = ? and wait_event = 'SyncRep'";

    private final ThrowawayPostgres postgres;
    private final String name;
    private final ConfigurableApplicationContext application;
    private final boolean lacksOldRows;

    /** The SQL runs after the schema's, before the application starts with the further properties. */
    Database(ThrowawayPostgres postgres, String sql, String... properties) throws IOException {
        this.postgres = postgres;
        this.name = postgres.createDatabase();
        postgres.execute(
                name,
                new ClassPathResource("schema.sql", Database.class).getContentAsString(StandardCharsets.UTF_8) + sql);
        this.application = new SpringApplicationBuilder(Application.class)
                .web(WebApplicationType.NONE)
                .properties(
                        "spring.datasource.url=" + postgres.url(name),
                        "spring.main.banner-mode=off",
                        "logging.level.org.hibernate=warn",
                        "rowcast.source.tables=" + TABLES,
                        "rowcast.delivery.batch-size=" + BATCH_SIZE)
                .properties(WindowFamilies.VIEW_PROPERTIES)
                .properties(properties)
                .run();
        this.lacksOldRows = jdbc().queryForObject(
                        "select relreplident <> 'f' from pg_class where relname = 'tasks'", Boolean.class);
    }

    static ThrowawayPostgres startServer() {
        return ThrowawayPostgres.start(SERVER_SETTINGS);
    }

    /** Whether the source writes NaN as NULL, so that a query on a number may be retained or re-read for that. */
    boolean doubtsNulls() {
        return "wal2json".equals(application.getEnvironment().getProperty("rowcast.source.type"));
    }

    boolean lacksOldRows() {
        return lacksOldRows;
    }

    Connection connect() throws SQLException {
        return postgres.connect(name);
    }

    Rowcast rowcast() {
        return application.getBean(Rowcast.class);
    }

    SettableClock clock() {
        return application.getBean(SettableClock.class);
    }

    DeclaredJpql declared() {
        return application.getBean(DeclaredJpql.class);
    }

    JdbcTemplate jdbc() {
        return application.getBean(JdbcTemplate.class);
    }

    EntityManagerFactory jpa() {
        return application.getBean(EntityManagerFactory.class);
    }

    /** Whether one of Rowcast's connections waits for a lock. */
    boolean hasBlockedRead() {
        return jdbc().queryForObject("""
                select count(*) > 0 from pg_stat_activity
                where datname = current_database() and application_name like 'rowcast%' and wait_event_type = 'Lock'
                """, Boolean.class);
    }

    boolean waitsForStandby(int process) {
        return jdbc().queryForObject("select count(*) > 0" + WAITING_FOR_STANDBY, Boolean.class, process);
    }

    /** The commit stands. */
    void stopWaitingForStandby(int process) {
        jdbc().queryForList("select pg_cancel_backend(pid)" + WAITING_FOR_STANDBY, process);
    }

    /** The failures that have been published since the last call. */
    List<SubscriptionFailure> takeFailures() {
        List<SubscriptionFailure> published = application.getBean(Application.class).failures;
        List<SubscriptionFailure> taken = List.copyOf(published);
        published.removeAll(taken);
        return taken;
    }

    @Override
    public void close() {
        application.close();
    }

    @EntityScan(basePackageClasses = Task.class)
    @ImportAutoConfiguration({
        DataSourceAutoConfiguration.class,
        JdbcTemplateAutoConfiguration.class,
        HibernateJpaAutoConfiguration.class,
        RowcastAutoConfiguration.class,
        RowcastSubscribersAutoConfiguration.class
    })
    static class Application {

        private final List<SubscriptionFailure> failures = new CopyOnWriteArrayList<>();

        @Bean
        SettableClock clock() {
            return new SettableClock();
        }

        /** Without whole old rows its queries would need REREAD. */
        @Bean
        @ConditionalOnProperty(name = "rowcast.source.setup", havingValue = "auto", matchIfMissing = true)
        DeclaredJpql declaredJpql() {
            return new DeclaredJpql();
        }

        @EventListener
        void on(SubscriptionFailure failure) {
            failures.add(failure);
        }
    }
}
