package io.rowcast.spring.listeners;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.RowcastException;
import io.rowcast.spring.autoconfigure.RowcastAutoConfiguration;
import io.rowcast.spring.autoconfigure.RowcastSubscribersAutoConfiguration;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.model.Sample;
import java.time.Duration;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.persistence.autoconfigure.EntityScan;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;

/** The two kinds of application that these tests run. */
final class Applications {

    static final Duration PATIENCE = Duration.ofSeconds(60);

    private Applications() {}

    static SpringApplicationBuilder withoutJpa(Class<?>... beans) {
        return new SpringApplicationBuilder(Jdbc.class).sources(beans);
    }

    static SpringApplicationBuilder withJpa(Class<?>... beans) {
        return withoutJpa(beans)
                .sources(Jpa.class)
                .properties("spring.jpa.hibernate.ddl-auto=create-only", "logging.level.org.hibernate=warn");
    }

    /** Starts one on an embedded H2 of its own, with these tables open to subscriptions. */
    static ConfigurableApplicationContext onH2(SpringApplicationBuilder application, String tables) {
        return application
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .logStartupInfo(false)
                .registerShutdownHook(false)
                .properties("rowcast.source.tables=" + tables)
                .run();
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(20))
                .atMost(PATIENCE)
                .untilAsserted(assertion);
    }

    static void assertRefused(ThrowingCallable call, String code, String cause) {
        assertThatThrownBy(call)
                .isInstanceOf(RowcastException.class)
                .hasMessageStartingWith(code + ": ")
                .message()
                .containsIgnoringCase(cause);
    }

    /** The process ids of Rowcast's connections for reading. */
    static List<String> readers(TestDatabase database) {
        return database.query("select pid from pg_stat_activity where datname = current_database()"
                + " and application_name = 'rowcast-read'");
    }

    @ImportAutoConfiguration({
        AopAutoConfiguration.class,
        DataSourceAutoConfiguration.class,
        DataSourceTransactionManagerAutoConfiguration.class,
        JdbcTemplateAutoConfiguration.class,
        TransactionAutoConfiguration.class,
        RowcastAutoConfiguration.class,
        RowcastSubscribersAutoConfiguration.class
    })
    static class Jdbc {}

    @EntityScan(basePackageClasses = Sample.class)
    @ImportAutoConfiguration(HibernateJpaAutoConfiguration.class)
    static class Jpa {}
}
