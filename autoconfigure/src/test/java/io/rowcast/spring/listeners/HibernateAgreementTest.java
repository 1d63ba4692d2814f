package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.model.Sample;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Root;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.stream.Stream;
import org.assertj.core.api.recursive.comparison.RecursiveComparisonConfiguration;
import org.hibernate.query.criteria.HibernateCriteriaBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.ReflectionUtils;

/** Subscribes to many queries, writes rows, and compares what the changes leave with what the EntityManager returns. */
class HibernateAgreementTest {

    private static final RecursiveComparisonConfiguration FIELDS = RecursiveComparisonConfiguration.builder()
            .withStrictTypeChecking(true)
            .build();

    private final TestDatabase database = new TestDatabase();
    private final TimeZone jvmZone = TimeZone.getDefault();
    private final Map<String, Function<CriteriaBuilder, CriteriaQuery<?>>> queries = new LinkedHashMap<>();

    @AfterEach
    void stop() {
        database.close();
        TimeZone.setDefault(jvmZone);
    }

    @TestFactory
    Stream<DynamicTest> mappingsAndExpressions() throws IOException {
        lines("queries.hql").forEach(this::jpql);
        lines("expressions.hql")
                .forEach(expression ->
                        jpql("select new " + Pair.class.getName() + "(s.id, " + expression + ") from Sample s"));
        lines("filters.hql").forEach(filter -> jpql("select s.id from Sample s where " + filter));
        boundValues();
        CriteriaFilters.all().forEach(this::filter);
        return compare();
    }

    @TestFactory
    Stream<DynamicTest> jvmAndJdbcTimeZonesDiffer() {
        TimeZone.setDefault(TimeZone.getTimeZone("America/Denver"));
        jpql("from Sample");
        jpql("select cast(s.placedAt as LocalDate) from Sample s");
        boundValues();
        return compare("spring.jpa.properties.hibernate.jdbc.time_zone=Asia/Kolkata");
    }

    /** Each attribute equal to a bound value, so that a bind which is off in any way finds no row. */
    private void boundValues() {
        Sample first = Sample.examples().get(0);
        for (Field field : Sample.class.getFields()) {
            Object value = ReflectionUtils.getField(field, first);
            if (value != null && !Set.of("loaded", "size").contains(field.getName())) {
                filter(
                        field.getName() + " = bind",
                        (sample, builder) -> builder.equal(sample.get(field.getName()), value));
            }
        }
    }

    private void jpql(String text) {
        queries.put(text, builder -> ((HibernateCriteriaBuilder) builder).createQuery(text, Object.class));
    }

    private void filter(String name, CriteriaFilters.Filter filter) {
        queries.put(name, builder -> {
            CriteriaQuery<Long> query = builder.createQuery(Long.class);
            Root<Sample> sample = query.from(Sample.class);
            return query.select(sample.get("id")).where(filter.of(sample, (HibernateCriteriaBuilder) builder));
        });
    }

    private Stream<DynamicTest> compare(String... properties) {
        List<String> names = List.copyOf(queries.keySet());
        ConfigurableApplicationContext application = database.start(
                Applications.withJpa(Received.class, Marker.class)
                        .initializers(context -> names.forEach(name -> ((GenericApplicationContext) context)
                                .registerBean(name, Probe.class, () -> new Probe(queries.get(name))))),
                properties);
        EntityManagerFactory entities = application.getBean(EntityManagerFactory.class);
        Received received = application.getBean(Received.class);
        entities.runInTransaction(manager -> Sample.examples().forEach(manager::persist));
        database.execute("""
                insert into animal (dtype, id, name, tricks, lives)
                    values ('Dog', 1, 'Rex', 2, null), ('Cat', 2, 'Tom', null, 9), ('Puppy', 3, 'Bo', 0, null);
                insert into seat (hall, place, free) values ('east', 1, true), ('east', 2, true), ('west', 1, false);
                insert into customer (id) values (7);
                insert into poster (id, slogan, frame_dtype, width, carats)
                    values (1, 'Go', 'GildedFrame', 3, 18), (2, null, 'Frame', 4, null);
                insert into ticket (holder_id, serial, title) values (7, 1, 'a'), (7, 2, 'b');
                insert into draft (id, archived) values (1, false), (2, false), (3, true);
                insert into note (id, deleted) values (1, false), (2, false)""", """
                update sample set amount = -amount, title = title || 'S' where id = 2;
                update seat set free = not free where place = 1;
                update draft set archived = not archived where id > 1;
                update note set deleted = true where id = 1;
                insert into customer (id) values (0)""");
        // Once the slot is past the last write, every listener has finished with it.
        eventually(() -> assertThat(application.getBean(Marker.class).position).isNotNull());
        eventually(() -> assertThat(
                        database.slot("confirmed_flush_lsn >= '" + application.getBean(Marker.class).position + "'"))
                .containsExactly("t"));
        assertThat(received.failures).isEmpty();
        return names.stream()
                .map(name -> dynamicTest(name, () -> {
                    List<Object> expected = entities.callInTransaction(manager -> new ArrayList<>(
                            manager.createQuery(queries.get(name).apply(manager.getCriteriaBuilder()))
                                    .getResultList()));
                    assertThat(received.result(name + ".on"))
                            .as(name)
                            .usingRecursiveFieldByFieldElementComparator(FIELDS)
                            .containsExactlyInAnyOrderElementsOf(expected);
                    assertThat(expected).as("rows for %s", name).isNotEmpty();
                }));
    }

    private static List<String> lines(String resource) throws IOException {
        return new ClassPathResource(resource, HibernateAgreementTest.class)
                .getContentAsString(StandardCharsets.UTF_8)
                .lines()
                .filter(line -> !line.isBlank())
                .toList();
    }

    public record Pair(Object first, Object second) {}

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
