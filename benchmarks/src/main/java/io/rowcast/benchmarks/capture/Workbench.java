package io.rowcast.benchmarks.capture;

import io.rowcast.spring.Rowcast;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.springframework.context.ConfigurableApplicationContext;

/** An application that watches an empty table of orders, and a connection that writes to it. */
final class Workbench implements AutoCloseable {

    private static final Duration PATIENCE = Duration.ofMinutes(10);

    final Rowcast rowcast;

    private final Connection connection;
    private final ConfigurableApplicationContext application;

    Workbench(String url) throws SQLException {
        connection = DriverManager.getConnection(url);
        execute("""
                create table orders (id bigint primary key, customer bigint, region int, amount bigint,
                    placed_at timestamptz default now());
                create index on orders (region)""");
        application = Applications.withStarter(url);
        rowcast = application.getBean(Rowcast.class);
    }

    /** The CPU time of the whole JVM so far. */
    static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Each with its cells joined by commas, sorted. */
    List<String> rows(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                StringJoiner cells = new StringJoiner(",");
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    cells.add(result.getString(i));
                }
                rows.add(cells.toString());
            }
        }
        return rows.stream().sorted().toList();
    }

    double number(String sql) throws SQLException {
        return Double.parseDouble(rows(sql).get(0));
    }

    void sync() {
        rowcast.sync(PATIENCE);
    }

    @Override
    public void close() throws SQLException {
        try (connection) {
            application.close();
        }
    }
}
