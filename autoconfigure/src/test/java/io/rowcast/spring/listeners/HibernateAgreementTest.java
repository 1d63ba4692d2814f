package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.internal.capture.TestDatabase;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import java.io.IOException;
import java.util.List;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.stream.Stream;
import org.assertj.core.api.recursive.comparison.RecursiveComparisonConfiguration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** Subscribes to many queries, writes rows, and compares what the changes leave with what the EntityManager returns. */
class HibernateAgreementTest {

    private static final RecursiveComparisonConfiguration FIELDS =
            HibernateCases.fieldByField().build();

    private final TestDatabase database = new TestDatabase();
    private final TimeZone jvmZone = TimeZone.getDefault();

    @AfterEach
    void stop() {
        database.close();
        TimeZone.setDefault(jvmZone);
    }

    @TestFactory
    Stream<DynamicTest> mappingsAndExpressions() throws IOException {
        return compare(HibernateCases.all());
    }

    @TestFactory
    Stream<DynamicTest> jvmAndJdbcTimeZonesDiffer() {
        TimeZone.setDefault(TimeZone.getTimeZone("America/Denver"));
        return compare(HibernateCases.ofTimes(), "spring.jpa.properties.hibernate.jdbc.time_zone=Asia/Kolkata");
    }

    private Stream<DynamicTest> compare(HibernateCases cases, String... properties) {
        List<String> names = List.copyOf(cases.queries.keySet());
        ConfigurableApplicationContext application = database.start(
                Applications.withJpa(Received.class, Marker.class)
                        .initializers(context -> names.forEach(name -> ((GenericApplicationContext) context)
                                .registerBean(name, Probe.class, () -> new Probe(cases.queries.get(name))))),
                properties);
        EntityManagerFactory entities = application.getBean(EntityManagerFactory.class);
        Received received = application.getBean(Received.class);
        HibernateCases.write(entities, database::execute);
        // Once the slot is past the last write, every listener has finished with it.
        eventually(() -> assertThat(application.getBean(Marker.class).position).isNotNull());
        eventually(() -> assertThat(
                        database.slot("confirmed_flush_lsn >= '" + application.getBean(Marker.class).position + "'"))
                .containsExactly("t"));
        assertThat(received.failures).isEmpty();
        return names.stream()
                .map(name -> dynamicTest(name, () -> {
                    List<Object> expected = cases.expected(name, entities);
                    assertThat(received.result(name + ".on"))
                            .as(name)
                            .usingRecursiveFieldByFieldElementComparator(FIELDS)
                            .containsExactlyInAnyOrderElementsOf(expected);
                    assertThat(expected).as("rows for %s", name).isNotEmpty();
                }));
    }

    static class Probe {

        private final Function<CriteriaBuilder, CriteriaQuery<?>> query;

        @Autowired
        Received received;

        Probe(Function<CriteriaBuilder, CriteriaQuery<?>> query) {
            this.query = query;
        }

        @Subscribe(criteria = "query")
        void on(Change<?> change) {
            received.add(change);
        }

        CriteriaQuery<?> query(CriteriaBuilder builder) {
            return query.apply(builder);
        }
    }

    static class Marker {

        volatile String position;

        @Subscribe(sql = "select id from customer where id = 0")
        void on(ChangeBatch<Long> batch) {
            position = batch.position();
        }
    }
}
