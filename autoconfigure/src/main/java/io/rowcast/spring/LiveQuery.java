package io.rowcast.spring;

import io.rowcast.Row;
import jakarta.persistence.criteria.CriteriaQuery;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.domain.Specification;

/**
 * A query to subscribe to, and its options. Immutable.
 *
 * @param <T> the type of a result row
 */
public final class LiveQuery<T> {
    private LiveQuery() {}

    public static <T> LiveQuery<T> of(Class<T> entityClass, Specification<T> specification) {
        return new LiveQuery<>();
    }

    public static <T> LiveQuery<T> of(CriteriaQuery<T> criteriaQuery) {
        return new LiveQuery<>();
    }

    public static LiveQuery<Row> sql(String text, @Nullable Object @Nullable ... binds) {
        return new LiveQuery<>();
    }

    /** Delivers the current rows first. */
    public LiveQuery<T> withSnapshot() {
        return this;
    }

    /** Makes each row into something else, such as the DTO that a stream is to show. */
    public <R> LiveQuery<R> map(Function<? super T, ? extends R> mapper) {
        return new LiveQuery<>();
    }
}
