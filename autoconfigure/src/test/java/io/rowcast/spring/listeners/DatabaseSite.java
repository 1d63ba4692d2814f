package io.rowcast.spring.listeners;

import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** A database other than PostgreSQL, whose user is sa, and one application after another on it. */
public class DatabaseSite implements AutoCloseable {

    final Deployment.Inbox inbox = new Deployment.Inbox();

    private final String url;
    private final SingleConnectionDataSource outside;
    private @Nullable ConfigurableApplicationContext application;

    DatabaseSite(String url, String... schema) throws SQLException {
        this.url = url;
        this.outside = new SingleConnectionDataSource(connect(), true);
        execute(schema);
    }

    public static SpringApplicationBuilder application(String url, Class<?>... beans) {
        return Applications.withoutJpa(beans)
                .web(WebApplicationType.NONE)
                .properties(
                        "spring.datasource.url=" + url,
                        "spring.datasource.username=sa",
                        "spring.main.banner-mode=off",
                        "logging.level.org.hibernate=warn",
                        "rowcast.delivery.retry-delay=20ms",
                        "rowcast.delivery.max-retry-delay=20ms",
                        "rowcast.delivery.max-attempts=1000000");
    }

    public String url() {
        return url;
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url, "sa", "");
    }

    /** On a connection that is not the application's. */
    public JdbcTemplate jdbc() {
        return new JdbcTemplate(outside);
    }

    public void execute(String... statements) {
        Stream.of(statements).forEach(jdbc()::execute);
    }

    /** Stops the one that runs, if any. */
    public void start(String... properties) {
        start(application(url).properties(properties));
    }

    public void start(SpringApplicationBuilder builder) {
        stop();
        application = builder.initializers((GenericApplicationContext context) ->
                        context.registerBean("inbox", Deployment.Inbox.class, () -> inbox))
                .run();
    }

    public void stop() {
        if (application != null) {
            application.close();
        }
    }

    public <T> T bean(Class<T> type) {
        return Objects.requireNonNull(application).getBean(type);
    }

    public Rowcast rowcast() {
        return bean(Rowcast.class);
    }

    public List<SubscriptionFailure> failures() {
        return inbox.failures;
    }

    /** Commits them together, and waits until all is delivered. */
    void write(String... statements) {
        execute(begin());
        execute(statements);
        execute("commit");
        sync();
    }

    public void sync() {
        rowcast().sync(Applications.PATIENCE);
    }

    Mirror<Row> follow(String sql, Object... binds) {
        Mirror<Row> mirror = new Mirror<>();
        rowcast().subscribe(LiveQuery.sql(sql, binds).withSnapshot(), mirror);
        sync();
        return mirror;
    }

    /** The statement that starts a transaction. */
    public String begin() {
        return "begin";
    }

    @Override
    public void close() {
        stop();
        outside.destroy();
    }
}
