package io.rowcast.spring.listeners;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.spring.autoconfigure.RowcastRepositoriesAutoConfiguration;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.model.Customer;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.repository.Repository;

class NativeQueryTest {

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    @Test
    void repositoryKeepsItsQueryThatJSqlParserCannotRead() {
        assertThatThrownBy(() -> database.start(Applications.withJpa(Repositories.class)))
                .hasStackTraceContaining("not a valid SQL Query");
        database.execute("insert into customer (id) values (1), (2), (3)");

        Customers customers = database.start(
                        Applications.withJpa(Repositories.class, RowcastRepositoriesAutoConfiguration.class),
                        "spring.jpa.hibernate.ddl-auto=none",
                        "rowcast.enabled=false")
                .getBean(Customers.class);

        assertThat(customers.newestAfter(1)).containsExactly(3L, 2L);
    }

    @EnableJpaRepositories(considerNestedRepositories = true)
    static class Repositories {}

    interface Customers extends Repository<Customer, Long> {

        @NativeQuery("select id from customer where id > ?1 order by id using >")
        List<Long> newestAfter(long id);
    }
}
