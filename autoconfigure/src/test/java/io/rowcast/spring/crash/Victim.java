package io.rowcast.spring.crash;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.autoconfigure.RowcastAutoConfiguration;
import io.rowcast.spring.autoconfigure.RowcastKafkaAutoConfiguration;
import io.rowcast.spring.autoconfigure.RowcastSubscribersAutoConfiguration;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** The application that is killed. It knows nothing of that, and uses only the starter's public API. */
@ImportAutoConfiguration({
    AopAutoConfiguration.class,
    DataSourceAutoConfiguration.class,
    DataSourceTransactionManagerAutoConfiguration.class,
    JdbcTemplateAutoConfiguration.class,
    TransactionAutoConfiguration.class,
    RowcastAutoConfiguration.class,
    RowcastSubscribersAutoConfiguration.class,
    RowcastKafkaAutoConfiguration.class
})
class Victim {

    static final String READY = "The victim is ready";
    static final String FAILURE = "Failure: ";
    static final String CARELESS = "rowcast.crash.careless";

    static final String PAID = "select id, region, total from orders where status = 'PAID'";
    private static final String SHIP = "insert into shipment values (?)";

    public static void main(String[] arguments) throws IOException {
        Class<?> shipping = Boolean.getBoolean(CARELESS) ? CarelessShipping.class : Shipping.class;
        live(
                new SpringApplicationBuilder(shipping, Audit.class, Folds.class, Folds.WithoutOldRows.class)
                        .properties(
                                // Small, so that many transactions span batches.
                                "rowcast.delivery.batch-size=20",
                                "rowcast.subscriptions.topic.sql=" + Results.ROWS,
                                "rowcast.subscriptions.topic.snapshot=true",
                                "rowcast.subscriptions.topic.topic=" + Results.TOPIC),
                arguments);
    }

    static void live(SpringApplicationBuilder listeners, String[] arguments) throws IOException {
        ConfigurableApplicationContext context = listeners
                .sources(Victim.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .properties(
                        "spring.datasource.hikari.minimum-idle=1",
                        "spring.datasource.hikari.connection-timeout=2000",
                        "logging.level.root=warn",
                        "logging.level.io.rowcast=info",
                        // The listeners wait out the database's outages, rather than leave changes to an operator.
                        "rowcast.delivery.max-attempts=1000",
                        "rowcast.delivery.retry-delay=100ms",
                        "rowcast.delivery.max-retry-delay=1s")
                .run(arguments);
        System.out.println(READY);
        // The input ends if the test's JVM does.
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
                .lines()
                .map(line -> line.split(" ", 2))
                .forEach(words -> context.publishEvent(new Question(Integer.parseInt(words[0]), words[1])));
        Runtime.getRuntime().halt(1);
    }

    @EventListener
    void on(SubscriptionFailure failure) {
        System.out.println(FAILURE + failure.code() + " " + failure.subscription() + " " + failure.message());
    }

    /** From the test, which finds the answer in the log. */
    record Question(int number, String text) {

        String prefix() {
            return "Answer " + number + ": ";
        }

        void answer(String answer) {
            System.out.println(prefix() + answer);
        }
    }

    static class Shipping {

        private final JdbcTemplate jdbc;

        Shipping(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @Transactional
        @Subscribe(id = "shipping", sql = PAID, on = Change.Kind.INSERTED)
        void ship(Change<Row> change) {
            jdbc.update(SHIP, change.key().get("id"));
        }
    }

    /** Commits apart from its acknowledgement, which must make the test fail. */
    record CarelessShipping(JdbcTemplate jdbc, TransactionTemplate transaction) {

        @Subscribe(id = "shipping", sql = PAID, on = Change.Kind.INSERTED)
        void ship(Change<Row> change) {
            transaction.executeWithoutResult(
                    status -> jdbc.update(SHIP, change.key().get("id")));
        }
    }

    /** Has no transaction, so it may hear of a change again. */
    record Audit(JdbcTemplate jdbc) {

        @Subscribe(id = "audit", sql = PAID)
        void hear(Change<Row> change) {
            jdbc.update(
                    "insert into heard (process, id, kind, order_id, content) values (?, ?, ?, ?, ?)",
                    ProcessHandle.current().pid(),
                    change.id(),
                    change.kind().name(),
                    change.kind() == Change.Kind.RESET ? null : change.key().get("id"),
                    change.cause() + " " + Results.record(change.row()) + " " + Results.record(change.previous()));
        }
    }
}
