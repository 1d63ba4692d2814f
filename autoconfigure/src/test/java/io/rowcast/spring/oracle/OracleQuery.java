package io.rowcast.spring.oracle;

import io.rowcast.Row;
import io.rowcast.spring.LiveQuery;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Root;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.data.jpa.repository.support.SimpleJpaRepository;

/**
 * One query, in the form for Rowcast and in the form for the database. Both give a row as a list of its values.
 *
 * @param answer runs it without Rowcast
 * @param invariant throws an {@link AssertionError} for rows that the database cannot have had at any moment
 */
record OracleQuery<T>(
        LiveQuery<T> live,
        Function<T, List<@Nullable Object>> cells,
        Function<Database, List<List<@Nullable Object>>> answer,
        Consumer<Collection<List<@Nullable Object>>> invariant) {

    static OracleQuery<Row> sql(String text, List<Object> binds) {
        return sql(text, text, binds);
    }

    /** For a query that the database needs in other words, with the same binds. */
    static OracleQuery<Row> sql(String text, String plain, List<Object> binds) {
        return new OracleQuery<>(
                LiveQuery.sql(text, binds.toArray()),
                row -> IntStream.range(0, row.columns().size())
                        .mapToObj(row::get)
                        .toList(),
                database -> database.jdbc().query(plain, (result, number) -> Answers.cellsOf(result), binds.toArray()),
                rows -> {});
    }

    static OracleQuery<Task> specification(Specification<Task> specification) {
        return jpa(LiveQuery.of(Task.class, specification), Task::cells, cb -> {
            CriteriaQuery<Task> query = cb.createQuery(Task.class);
            Root<Task> task = query.from(Task.class);
            return query.where(specification.toPredicate(task, query, cb));
        });
    }

    /** A repository gives the expected answer. */
    static OracleQuery<Task> first(int rows, Sort sort, Specification<Task> specification) {
        return new OracleQuery<>(
                LiveQuery.of(Task.class, specification).sortBy(sort).limit(Limit.of(rows)),
                Task::cells,
                database -> database.jpa()
                        .callInTransaction(manager -> new SimpleJpaRepository<>(Task.class, manager)
                                .findAll(specification, PageRequest.of(0, rows, sort))
                                .map(Task::cells)
                                .toList()),
                held -> {});
    }

    /** For a query that selects a record. */
    static <T extends Record> OracleQuery<T> criteria(CriteriaQuery<T> query) {
        return jpa(LiveQuery.of(query), OracleQuery::components, cb -> query);
    }

    OracleQuery<T> always(Consumer<Collection<List<@Nullable Object>>> check) {
        return new OracleQuery<>(live, cells, answer, check);
    }

    private static <T> OracleQuery<T> jpa(
            LiveQuery<T> live,
            Function<T, List<@Nullable Object>> cells,
            Function<CriteriaBuilder, CriteriaQuery<T>> query) {
        return new OracleQuery<>(
                live,
                cells,
                database -> database.jpa()
                        .callInTransaction(manager ->
                                manager.createQuery(query.apply(manager.getCriteriaBuilder())).getResultList().stream()
                                        .map(cells)
                                        .toList()),
                rows -> {});
    }

    static List<@Nullable Object> components(Record row) {
        DirectFieldAccessor fields = new DirectFieldAccessor(row);
        return Arrays.stream(row.getClass().getRecordComponents())
                .map(component -> fields.getPropertyValue(component.getName()))
                .toList();
    }
}
