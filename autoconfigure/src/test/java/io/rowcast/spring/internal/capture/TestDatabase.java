package io.rowcast.spring.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.spring.autoconfigure.RowcastAutoConfiguration;
import io.rowcast.spring.autoconfigure.RowcastSubscribersAutoConfiguration;
import io.rowcast.spring.internal.source.Subscribers;
import io.rowcast.throwaway.PostgresPrograms;
import io.rowcast.throwaway.ThrowawayPostgres;
import io.rowcast.throwaway.common.SqlAnswers;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.support.SpringFactoriesLoader;
import org.springframework.jdbc.support.JdbcUtils;

/** A database of its own for one test. Closing it closes the applications started on it and drops it and its slots. */
public final class TestDatabase implements AutoCloseable {

    private final ThrowawayPostgres server;
    private final String name;
    private final List<ConfigurableApplicationContext> applications = new ArrayList<>();
    /** Of the last query. Tests poll, and a connection for each look would cost the server more than all else. */
    private final AtomicReference<Connection> kept = new AtomicReference<>();

    private String source = "rowcast.source.type=auto";

    public TestDatabase() {
        this(ThrowawayPostgres.shared());
    }

    public TestDatabase(ThrowawayPostgres server) {
        this.server = server;
        this.name = server.createDatabase();
    }

    /** One of PostgreSQL's programs. Without it the test is skipped, except in CI, where it fails. */
    public static Path installedProgram(String name) {
        Optional<Path> program = PostgresPrograms.installed(name);
        assumeTrue(program.isPresent() || PostgresPrograms.areRequired(), name + " is not installed");
        return program.orElseThrow();
    }

    /** The property for a source type. Without its plugin on that server the test is skipped, except in CI. */
    public static String sourceType(String type, ThrowawayPostgres server) {
        assumeTrue(
                !type.equals("wal2json") || PostgresPrograms.areRequired() || server.hasLibrary(type),
                "wal2json is not installed");
        return "rowcast.source.type=" + type;
    }

    /** For every later start. */
    public void useSource(String type) {
        source = sourceType(type, server);
    }

    /** Also the name of its slot and publication. */
    public String name() {
        return name;
    }

    public String url() {
        return server.url(name);
    }

    public String urlWithoutUser() {
        return url().replace("?user=postgres", "");
    }

    public Connection connect() throws SQLException {
        return server.connect(name);
    }

    /** A connection whose transaction has run this and is still open. */
    public Connection begin(String sql) throws SQLException {
        Connection connection = connect();
        connection.setAutoCommit(false);
        run(connection, sql);
        return connection;
    }

    public static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Runs each argument as one transaction. */
    public void execute(String... transactions) {
        // They may change what a new session starts with.
        keep(null);
        for (String sql : transactions) {
            server.execute(name, sql);
        }
    }

    /** The first column of each row. */
    public List<String> query(String sql) {
        Connection connection = kept.getAndSet(null);
        try {
            if (connection == null || !connection.isValid(10)) {
                JdbcUtils.closeConnection(connection);
                connection = connect();
            }
            return SqlAnswers.column(connection, sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        } finally {
            keep(connection);
        }
    }

    private void keep(Connection connection) {
        JdbcUtils.closeConnection(kept.getAndSet(connection));
    }

    /** An expression over the slot's row of pg_replication_slots; empty without a slot. */
    public List<String> slot(String expression) {
        return query("select " + expression + " from pg_replication_slots where slot_name = '" + name + "'");
    }

    public int majorVersion() {
        return Integer.parseInt(query("show server_version_num").get(0)) / 10_000;
    }

    /** Starts capture alone, into these subscribers. */
    public ConfigurableApplicationContext capture(Subscribers subscribers, String... properties) {
        return start(capturing(subscribers), properties);
    }

    /** Starts an application with this bean's listeners. */
    public ConfigurableApplicationContext listen(Class<?> bean, String... properties) {
        return start(new SpringApplicationBuilder(Listening.class, bean), properties);
    }

    /** What Spring Boot reports for a start of capture, which must fail. */
    public FailureAnalysis failureOf(Subscribers subscribers, String... properties) {
        Throwable failure = catchThrowable(() -> capture(subscribers, properties));
        assertThat(failure).as("the start's failure").isNotNull();
        return analyse(failure);
    }

    public static FailureAnalysis analyse(Throwable failure) {
        return SpringFactoriesLoader.forDefaultResourceLocation()
                .load(FailureAnalyzer.class, (SpringFactoriesLoader.FailureHandler) (type, className, cause) -> {})
                .stream()
                .filter(analyzer -> analyzer.getClass().getName().startsWith("io.rowcast"))
                .map(analyzer -> analyzer.analyze(failure))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow(() -> new AssertionError("No analyzer explains the failure", failure));
    }

    /** Runs the SQL that ends the action, as a DBA would. */
    public void runRemedy(FailureAnalysis failure) {
        execute(failure.getAction().substring(failure.getAction().indexOf("\n\n")));
    }

    public static SpringApplicationBuilder capturing(Subscribers subscribers) {
        return new SpringApplicationBuilder(CaptureOnly.class)
                .initializers(context -> context.getBeanFactory().registerSingleton("subscribers", subscribers));
    }

    public ConfigurableApplicationContext start(SpringApplicationBuilder application, String... properties) {
        ConfigurableApplicationContext context = application
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .logStartupInfo(false)
                .registerShutdownHook(false)
                .properties(
                        "spring.datasource.url=" + url(),
                        "spring.datasource.hikari.minimum-idle=1",
                        "logging.level.com.zaxxer=warn",
                        "rowcast.source.name=" + name,
                        source)
                .properties(properties)
                .run();
        synchronized (applications) {
            applications.add(context);
        }
        return context;
    }

    @Override
    public void close() {
        applications.forEach(ConfigurableApplicationContext::close);
        query("select pg_drop_replication_slot(slot_name) from pg_replication_slots where database = '" + name + "'");
        keep(null);
        server.execute("postgres", "drop database " + name + " with (force)");
    }

    @ImportAutoConfiguration({
        DataSourceAutoConfiguration.class,
        RowcastAutoConfiguration.class,
        RowcastSubscribersAutoConfiguration.class
    })
    static class Listening {}

    @ImportAutoConfiguration({DataSourceAutoConfiguration.class, RowcastAutoConfiguration.class})
    static class CaptureOnly {}
}
