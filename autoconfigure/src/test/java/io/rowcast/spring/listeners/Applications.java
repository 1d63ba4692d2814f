package io.rowcast.spring.listeners;

import io.rowcast.spring.autoconfigure.RowcastAutoConfiguration;
import io.rowcast.spring.autoconfigure.RowcastSubscribersAutoConfiguration;
import io.rowcast.spring.model.Sample;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.persistence.autoconfigure.EntityScan;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;

/** The two kinds of application that these tests run. */
final class Applications {

    private Applications() {}

    static SpringApplicationBuilder withoutJpa(Class<?>... beans) {
        return new SpringApplicationBuilder(Jdbc.class).sources(beans);
    }

    static SpringApplicationBuilder withJpa(Class<?>... beans) {
        return withoutJpa(beans)
                .sources(Jpa.class)
                .properties("spring.jpa.hibernate.ddl-auto=create-only", "logging.level.org.hibernate=warn");
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(60))
                .untilAsserted(assertion);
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
