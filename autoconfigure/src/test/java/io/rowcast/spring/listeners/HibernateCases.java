package io.rowcast.spring.listeners;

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
import java.util.function.Consumer;
import java.util.function.Function;
import org.assertj.core.api.recursive.comparison.RecursiveComparisonConfiguration;
import org.hibernate.query.criteria.HibernateCriteriaBuilder;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.ReflectionUtils;

/** JPQL and Criteria queries over every kind of mapping, the rows for them, and the EntityManager's own answers. */
final class HibernateCases {

    final Map<String, Function<CriteriaBuilder, CriteriaQuery<?>>> queries = new LinkedHashMap<>();

    private HibernateCases() {}

    static HibernateCases all() throws IOException {
        HibernateCases cases = new HibernateCases();
        cases.addAll();
        return cases;
    }

    /** Those in which a time zone counts. */
    static HibernateCases ofTimes() {
        HibernateCases cases = new HibernateCases();
        cases.jpql("from Sample");
        cases.jpql("select cast(s.placedAt as LocalDate) from Sample s");
        cases.boundValues();
        return cases;
    }

    private void addAll() throws IOException {
        lines("queries.hql").forEach(this::jpql);
        lines("expressions.hql")
                .forEach(expression ->
                        jpql("select new " + Pair.class.getName() + "(s.id, " + expression + ") from Sample s"));
        lines("filters.hql").forEach(filter -> jpql("select s.id from Sample s where " + filter));
        boundValues();
        CriteriaFilters.all().forEach(this::filter);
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

    /** The last write adds the customer 0. */
    static void write(EntityManagerFactory entities, Consumer<String> transaction) {
        entities.runInTransaction(manager -> Sample.examples().forEach(manager::persist));
        transaction.accept("""
                insert into animal (dtype, id, name, tricks, lives)
                    values ('Dog', 1, 'Rex', 2, null), ('Cat', 2, 'Tom', null, 9), ('Puppy', 3, 'Bo', 0, null);
                insert into seat (hall, place, free) values ('east', 1, true), ('east', 2, true), ('west', 1, false);
                insert into customer (id) values (7);
                insert into poster (id, slogan, frame_dtype, width, carats)
                    values (1, 'Go', 'GildedFrame', 3, 18), (2, null, 'Frame', 4, null);
                insert into ticket (holder_id, serial, title) values (7, 1, 'a'), (7, 2, 'b');
                insert into draft (id, archived) values (1, false), (2, false), (3, true);
                insert into note (id, deleted) values (1, false), (2, false)""");
        transaction.accept("""
                update sample set amount = -amount, title = title || 'S' where id = 2;
                update seat set free = not free where place = 1;
                update draft set archived = not archived where id > 1;
                update note set deleted = true where id = 1;
                insert into customer (id) values (0)""");
    }

    List<Object> expected(String name, EntityManagerFactory entities) {
        return entities.callInTransaction(
                manager -> new ArrayList<>(manager.createQuery(queries.get(name).apply(manager.getCriteriaBuilder()))
                        .getResultList()));
    }

    static RecursiveComparisonConfiguration.Builder fieldByField() {
        return RecursiveComparisonConfiguration.builder().withStrictTypeChecking(true);
    }

    private static List<String> lines(String resource) throws IOException {
        return new ClassPathResource(resource, HibernateCases.class)
                .getContentAsString(StandardCharsets.UTF_8)
                .lines()
                .filter(line -> !line.isBlank())
                .toList();
    }

    public record Pair(Object first, Object second) {}
}
