package io.rowcast.spring.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowcast.engine.RowChange;
import io.rowcast.spring.autoconfigure.RowcastHealthAutoConfiguration;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.source.CaptureException;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;

class CaptureHealthIndicatorTest {

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    private final AtomicReference<ApplicationContext> context = new AtomicReference<>();

    @Test
    void upOnlyWhileChangesAreCaptured() {
        database.execute("create table booking (id int primary key)");
        List<String> duringStart = new ArrayList<>();
        ConfigurableApplicationContext application = database.start(withHealth(new RecordingSubscribers("booking") {
            @Override
            public void start(Capture capture) {
                duringStart.add(health());
            }

            @Override
            public void change(RowChange change) {
                throw new CaptureException("there is no room");
            }
        }));
        assertThat(duringStart).containsExactly("DOWN {capture=STOPPED}");
        assertThat(health()).isEqualTo("UP {capture=CAPTURING}");

        String allow = "alter database " + database.name() + " allow_connections ";
        ThrowawayPostgres server = ThrowawayPostgres.shared();
        server.execute("postgres", allow + false);
        server.execute(
                "postgres",
                "select pg_terminate_backend(pid) from pg_stat_activity where datname = '" + database.name() + "'");
        awaitHealth("DOWN {capture=RECONNECTING}");
        server.execute("postgres", allow + true);
        awaitHealth("UP {capture=CAPTURING}");

        database.execute("drop table booking");
        awaitHealth("DOWN {capture=RECONNECTING}");
        database.execute("create table booking (id int primary key)");
        awaitHealth("UP {capture=CAPTURING}");

        database.execute("insert into booking values (1)");
        awaitHealth("DOWN {capture=FAILED}");
        application.stop();
        assertThat(health()).isEqualTo("DOWN {capture=STOPPED}");
    }

    @Test
    void nothingToWatchIsNotDown() {
        database.start(withHealth(new RecordingSubscribers()));

        assertThat(health()).isEqualTo("UNKNOWN {capture=NOTHING_TO_WATCH}");
    }

    @Test
    void absentWhenRowcastOrTheIndicatorIsOff() {
        for (String off : List.of("rowcast.enabled=false", "management.health.rowcast.enabled=false")) {
            assertThat(database.start(withHealth(new RecordingSubscribers()), off)
                            .getBeanNamesForType(HealthIndicator.class))
                    .isEmpty();
        }
    }

    private SpringApplicationBuilder withHealth(RecordingSubscribers subscribers) {
        return TestDatabase.capturing(subscribers).sources(WithHealth.class).initializers(context::set);
    }

    private void awaitHealth(String expected) {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(health()).isEqualTo(expected));
    }

    private String health() {
        Health health = context.get()
                .getBean("rowcastHealthIndicator", HealthIndicator.class)
                .health();
        return health.getStatus() + " {capture=" + health.getDetails().get("capture") + "}";
    }

    @ImportAutoConfiguration(RowcastHealthAutoConfiguration.class)
    static class WithHealth {}
}
