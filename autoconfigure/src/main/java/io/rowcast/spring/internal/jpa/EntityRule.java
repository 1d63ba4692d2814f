package io.rowcast.spring.internal.jpa;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.engine.Query;
import io.rowcast.spring.ReadRule;
import io.rowcast.spring.internal.definition.Page;
import io.rowcast.spring.internal.definition.QueryForm;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Predicate;
import jakarta.persistence.criteria.Root;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.data.jpa.domain.Specification;

/** Writes all the read rules of one entity as the SQL that the engine takes. Thread-safe, once it has them all. */
final class EntityRule<T> implements Function<Caller, Query> {

    private static final Log LOG = LogFactory.getLog(EntityRule.class);

    private final Class<T> entity;
    private final PersistenceUnit unit;
    private final Map<String, ReadRule<T>> beans = new LinkedHashMap<>();

    EntityRule(Class<T> entity, PersistenceUnit unit) {
        this.entity = entity;
        this.unit = unit;
    }

    Class<T> entity() {
        return entity;
    }

    /** The rule must be of its entity. */
    @SuppressWarnings("unchecked")
    void add(String bean, ReadRule<?> rule) {
        beans.put(bean, (ReadRule<T>) rule);
    }

    @Override
    public Query apply(Caller caller) {
        if (caller.role() == null && caller.settings().isEmpty()) {
            throw denial("the caller is anonymous: it has no role and no settings");
        }
        try {
            return unit.translate(new QueryForm.Criteria(criteria(caller), Page.ALL))
                    .query();
        } catch (RowcastException refusal) {
            throw refusal;
        } catch (RuntimeException e) {
            // A client is told only the class. The message may hold the caller's settings, so the log lacks it too.
            Throwable trace = new Throwable(e.getClass().getName());
            trace.setStackTrace(e.getStackTrace());
            LOG.warn("The read rules " + beans.keySet() + " have failed for " + caller, trace);
            throw e;
        }
    }

    private CriteriaQuery<Integer> criteria(Caller caller) {
        CriteriaBuilder builder = unit.criteriaBuilder();
        CriteriaQuery<Integer> criteria = builder.createQuery(Integer.class);
        Root<T> root = criteria.from(entity);
        List<Predicate> all = new ArrayList<>();
        beans.forEach((bean, rule) -> {
            Specification<T> rows = rule.rowsOf(caller);
            Predicate predicate = rows == null ? null : rows.toPredicate(root, criteria, builder);
            if (predicate == null) {
                throw denial("bean '" + bean + "' gave no predicate. Say ReadRule.allRows() for every row");
            }
            all.add(predicate);
            // One that a specification has put on the query itself must not be lost.
            Stream.ofNullable(criteria.getRestriction()).forEach(all::add);
        });
        return criteria.select(builder.literal(1)).where(all).orderBy(List.of());
    }

    private static RowcastException denial(String detail) {
        return new RowcastException("ACCESS_DENIED", detail, null);
    }
}
