package com.example.shop;

import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscription;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** One shop for all the tests, on a free port. It stops when the JVM does. */
final class RunningShop {

    private static @Nullable RunningShop shared;

    private final ThrowawayPostgres postgres =
            ThrowawayPostgres.start(Map.of(), SpringApplication.getShutdownHandlers()::add);
    private final ConfigurableApplicationContext application = SpringApplication.run(
            ShopApplication.class,
            "--spring.datasource.url=" + postgres.url("postgres"),
            "--server.port=0",
            "--shop.simulate=false",
            "--shop.pace=50ms");
    private final HttpClient client = HttpClient.newHttpClient();

    private RunningShop() {}

    /** With the simulator paused, a few customers, no orders or shipments, and order 1 next. */
    static synchronized RunningShop emptied() {
        if (shared == null) {
            shared = new RunningShop();
        }
        shared.simulator().setRunning(false);
        shared.sync();
        shared.write("""
                truncate orders, shipment, customers restart identity;
                insert into customers (nickname, name)
                select name, name from unnest('{Ada,Bo,Chen,Cy,Dana,You}'::text[]) name""");
        return shared;
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofMinutes(1))
                .untilAsserted(assertion);
    }

    int port() {
        return application.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    String url(String path) {
        return "http://127.0.0.1:" + port() + path;
    }

    Simulator simulator() {
        return application.getBean(Simulator.class);
    }

    /** Waits until the listeners have had all that is committed. */
    void sync() {
        application.getBean(Rowcast.class).sync(Duration.ofMinutes(1));
    }

    /** Of the leaderboard's query, as its controller gives it. */
    Tier leadersTier() {
        LiveQuery<?> leaders = application.getBean(LeaderStream.class).leaders(ShopCallers.STAFF);
        try (Subscription subscription = application.getBean(Rowcast.class).subscribe(leaders, batch -> {})) {
            return subscription.tier();
        }
    }

    void whileStopped(Runnable action) {
        application.stop();
        try {
            action.run();
        } finally {
            application.start();
        }
    }

    /** As psql would: the shop knows nothing of it. */
    void write(String sql) {
        postgres.execute("postgres", sql);
    }

    long count(String condition) {
        return application
                .getBean(JdbcTemplate.class)
                .queryForObject("select count(*) from orders where " + condition, Long.class);
    }

    /** The one column of each row. */
    List<String> query(String sql) {
        return application.getBean(JdbcTemplate.class).queryForList(sql, String.class);
    }

    /** The same, as PostgreSQL shows it to a customer. */
    List<String> queryAs(String customer, String sql) {
        JdbcTemplate jdbc = application.getBean(JdbcTemplate.class);
        return application.getBean(TransactionTemplate.class).execute(transaction -> {
            jdbc.queryForList(
                    "select set_config('role', 'shop_customer', true), set_config('shop.customer', ?, true)", customer);
            return query(sql);
        });
    }

    HttpResponse<String> send(String method, String path, String json, String... headers)
            throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url(path)))
                .method(method, HttpRequest.BodyPublishers.ofString(json))
                .header("Content-Type", "application/json");
        return client.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
