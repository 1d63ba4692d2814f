package io.rowcast.spring.internal.definition;

import io.rowcast.engine.Query;
import jakarta.persistence.criteria.CriteriaQuery;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.domain.Specification;

/** A query as the application wrote it. */
public sealed interface QueryForm {

    /** SQL and, if it has them by name, its binds. */
    record Sql(Query query, Map<String, @Nullable Object> named) implements QueryForm {}

    record Criteria(CriteriaQuery<?> query, Page page) implements QueryForm {}

    record Filter(Class<?> entity, Specification<?> specification, Sort sort, Page page) implements QueryForm {}
}
