package io.rowcast.spring.internal.jpa;

import io.rowcast.RowcastException;
import io.rowcast.engine.Column;
import io.rowcast.engine.Query;
import io.rowcast.spring.internal.definition.Page;
import io.rowcast.spring.internal.definition.QueryForm;
import io.rowcast.spring.internal.mapping.MappableQuery;
import io.rowcast.spring.internal.mapping.RowMapper;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Predicate;
import jakarta.persistence.criteria.Root;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.hibernate.Session;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.query.SelectionQuery;
import org.hibernate.query.criteria.JpaCriteriaQuery;
import org.hibernate.query.spi.SqmQuery;
import org.hibernate.query.sqm.tree.select.SqmSelectStatement;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.data.jpa.repository.query.QueryUtils;

/** The application's entities: translates queries about them, and builds them from rows. Never uses a connection. */
public final class PersistenceUnit {

    private final SessionFactoryImplementor factory;

    public PersistenceUnit(EntityManagerFactory factory) {
        this.factory = factory.unwrap(SessionFactoryImplementor.class);
    }

    /** The application's only one, or its primary one. */
    public static Optional<PersistenceUnit> find(BeanFactory beans) {
        return Optional.ofNullable(
                        beans.getBeanProvider(EntityManagerFactory.class).getIfUnique())
                .map(PersistenceUnit::new);
    }

    public CriteriaBuilder criteriaBuilder() {
        return factory.getCriteriaBuilder();
    }

    public boolean isEntity(Class<?> type) {
        return factory.getMappingMetamodel().findEntityDescriptor(type) != null;
    }

    public MappableQuery translate(QueryForm.Criteria form) {
        CriteriaQuery<?> criteria = form.query();
        Page page = form.page();
        if (!page.equals(Page.ALL)
                && criteria instanceof JpaCriteriaQuery<?> own
                && (own.getFetch() != null || own.getOffset() != null)) {
            throw new RowcastException(
                    "INVALID_QUERY", "the query has a limit or an offset of its own, so it takes no other", null);
        }
        // Hibernate's createSelectionQuery takes no union.
        return translate(session -> paged(session.createQuery(criteria), page), criteria);
    }

    /** The caller vouches that the specification is one for this entity. */
    public MappableQuery translate(QueryForm.Filter form) {
        return translate(
                new QueryForm.Criteria(criteria(form.entity(), form.specification(), form.sort()), form.page()));
    }

    private <E> CriteriaQuery<E> criteria(Class<E> entity, Specification<?> specification, Sort sort) {
        @SuppressWarnings("unchecked")
        Specification<E> typed = (Specification<E>) specification;
        CriteriaQuery<E> criteria = criteriaBuilder().createQuery(entity);
        Root<E> root = criteria.from(entity);
        Predicate filter = typed.toPredicate(root, criteria, criteriaBuilder());
        if (filter != null) {
            criteria.where(filter);
        }
        if (sort.isSorted()) {
            criteria.orderBy(QueryUtils.toOrders(sort, root, criteriaBuilder()));
        }
        return criteria.select(root);
    }

    private static SelectionQuery<?> paged(SelectionQuery<?> query, Page page) {
        Integer limit = page.limit();
        SelectionQuery<?> rest = page.offset() == 0 ? query : query.setFirstResult(page.offset());
        return limit == null ? rest : rest.setMaxResults(limit);
    }

    public MappableQuery translate(String jpql, List<String> binds) {
        Function<Session, SelectionQuery<?>> creator = session -> {
            SelectionQuery<?> query = session.createSelectionQuery(JpqlWindows.mark(jpql), Object.class);
            JpqlBinds.bind(query, jpql, binds);
            return query;
        };
        return translate(creator, null);
    }

    /** Builds an entity from a result that has its columns, in any order. */
    RowMapper entityByColumnName(Class<?> entity, List<Column> columns) {
        return new ModelReaders(readingSession(), ColumnLayout.byName(columns))
                .entity(factory.getMappingMetamodel().getEntityDescriptor(entity));
    }

    private MappableQuery translate(Function<Session, SelectionQuery<?>> creator, @Nullable CriteriaQuery<?> criteria) {
        StatementRecorder recorder =
                new StatementRecorder(Driver.of(factory.getJdbcServices().getDialect()));
        try (Session session = open(recorder.connection())) {
            SelectionQuery<?> query = creator.apply(session);
            query.setCacheable(false).getResultList();
            SqmQuery<?> source = (SqmQuery<?>) query;
            Query recorded = recorder.recorded();
            String sql = WindowedSql.of(recorded.sql());
            if (!sql.equals(recorded.sql())) {
                DateWindows.check(source.getSqmStatement());
            }
            // Hibernate copies a Criteria query, but its tuples are read by the application's own expressions.
            Tuples tuples =
                    new Tuples((SqmSelectStatement<?>) (criteria == null ? source.getSqmStatement() : criteria));
            return new TranslatedQuery(Query.of(sql, recorded.binds().toArray()), source, tuples, readingSession());
        }
    }

    /** Hibernate's extractors take their settings from a session. This one holds nothing, so it needs no closing. */
    private SharedSessionContractImplementor readingSession() {
        return (SharedSessionContractImplementor) open(JdbcStub.of(Connection.class, (method, arguments) -> {
            throw JdbcStub.unsupported(method);
        }));
    }

    private Session open(Connection connection) {
        return factory.withOptions().connection(connection).openSession();
    }
}
