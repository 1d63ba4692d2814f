package io.rowcast.spring.internal.listener;

import io.rowcast.engine.Query;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.internal.definition.Page;
import io.rowcast.spring.internal.definition.QueryForm;
import io.rowcast.spring.internal.jpa.PersistenceUnit;
import io.rowcast.spring.internal.jpa.SqlQuery;
import io.rowcast.spring.internal.mapping.MappableQuery;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.domain.PredicateSpecification;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.util.ReflectionUtils;

/** Obtains the query that a declaration names, in whichever form. */
final class DeclaredQueries {

    private static final String QUERY_TYPES = "a Specification, PredicateSpecification or CriteriaQuery";

    private final ConfigurableListableBeanFactory beans;
    private final Environment environment;

    DeclaredQueries(ConfigurableListableBeanFactory beans, Environment environment) {
        this.beans = beans;
        this.environment = environment;
    }

    /** The row type names the entity of a specification whose own type does not. */
    MappableQuery resolve(Declaration declaration, Class<?> rowType) {
        Subscribe annotation = declaration.annotation();
        checkAttributes(declaration);
        List<String> binds = Arrays.stream(annotation.binds())
                .map(environment::resolveRequiredPlaceholders)
                .toList();
        if (!annotation.sql().isEmpty()) {
            return new SqlQuery(Query.of(annotation.sql(), binds.toArray()), () -> PersistenceUnit.find(beans));
        }
        if (!annotation.jpql().isEmpty()) {
            return unit().translate(annotation.jpql(), binds);
        }
        if (!annotation.criteria().isEmpty()) {
            return fromMethod(declaration, rowType);
        }
        Class<?> type = annotation.value();
        if (type != void.class) {
            Object query = beans.getBeanProvider(type).getIfAvailable();
            return translate(
                    query == null ? beans.createBean(type) : query,
                    ResolvableType.forClass(type),
                    rowType,
                    page(annotation));
        }
        String name = declaration.beanName();
        ResolvableType defined = beans.containsBeanDefinition(name)
                ? beans.getMergedBeanDefinition(name).getResolvableType()
                : ResolvableType.NONE;
        return translate(beans.getBean(name), defined, rowType, page(annotation));
    }

    private static void checkAttributes(Declaration declaration) {
        Subscribe annotation = declaration.annotation();
        boolean beanIsQuery = declaration.listener() == null && !declaration.isConfigured();
        long texts = Stream.of(annotation.jpql(), annotation.sql())
                .filter(text -> !text.isEmpty())
                .count();
        long queries = texts + (annotation.criteria().isEmpty() ? 0 : 1) + (annotation.value() == void.class ? 0 : 1);
        if (declaration.isConfigured() && texts != 1) {
            throw Declaration.invalid("it needs exactly one of sql and jpql");
        }
        if (beanIsQuery && queries != 0) {
            throw Declaration.invalid(
                    "on a bean, which is itself the query, @Subscribe takes none of value, criteria, jpql and sql");
        }
        if (!beanIsQuery && queries != 1) {
            throw Declaration.invalid("a listener needs exactly one of value, criteria, jpql and sql");
        }
        if (texts == 0 && annotation.binds().length > 0) {
            throw Declaration.invalid("binds go only with jpql or sql");
        }
        if (annotation.limit() <= 0) {
            throw Declaration.invalid("limit must be positive, but is " + annotation.limit());
        }
        if (texts > 0 && !page(annotation).equals(Page.ALL)) {
            throw Declaration.invalid("jpql and sql have their limit in their text");
        }
        if (annotation.on().length == 0) {
            throw Declaration.invalid("'on' needs at least one kind of change");
        }
    }

    private MappableQuery fromMethod(Declaration declaration, Class<?> rowType) {
        String name = declaration.annotation().criteria();
        Class<?> type = declaration.beanClass();
        Method method = Optional.ofNullable(ReflectionUtils.findMethod(type, name))
                .or(() -> Optional.ofNullable(ReflectionUtils.findMethod(type, name, CriteriaBuilder.class)))
                .orElseThrow(() -> Declaration.invalid(
                        type.getName() + " has no method " + name + "() or " + name + "(CriteriaBuilder)"));
        // On the target, so that it may be private, or absent from a proxy's interfaces.
        Object target = beans.getBean(declaration.beanName());
        for (Object inner = target; inner != null; inner = AopProxyUtils.getSingletonTarget(inner)) {
            target = inner;
        }
        ReflectionUtils.makeAccessible(method);
        Object query = method.getParameterCount() == 0
                ? ReflectionUtils.invokeMethod(method, target)
                : ReflectionUtils.invokeMethod(method, target, unit().criteriaBuilder());
        if (query == null) {
            throw Declaration.invalid(name + " must return " + QUERY_TYPES + ", but returned nothing");
        }
        return translate(
                query, ResolvableType.forMethodReturnType(method, type), rowType, page(declaration.annotation()));
    }

    private static Page page(Subscribe annotation) {
        return annotation.limit() == Integer.MAX_VALUE ? Page.ALL : new Page(0, annotation.limit());
    }

    private MappableQuery translate(Object query, ResolvableType declared, Class<?> rowType, Page page) {
        if (query instanceof CriteriaQuery<?> criteria) {
            return unit().translate(new QueryForm.Criteria(criteria, page));
        }
        Specification<?> specification;
        if (query instanceof Specification<?> given) {
            specification = given;
        } else if (query instanceof PredicateSpecification<?> predicate) {
            specification = Specification.where(predicate);
        } else {
            throw Declaration.invalid("the query must be " + QUERY_TYPES + ", but is a "
                    + query.getClass().getName());
        }
        Class<?> kind = query instanceof Specification<?> ? Specification.class : PredicateSpecification.class;
        PersistenceUnit unit = unit();
        Class<?> entity = Stream.of(declared, ResolvableType.forClass(AopUtils.getTargetClass(query)))
                .<Class<?>>map(type -> type.as(kind).getGeneric().toClass())
                .filter(unit::isEntity)
                .findFirst()
                .orElse(rowType);
        if (!unit.isEntity(entity)) {
            throw Declaration.invalid(
                    "the specification's type names no entity. Declare it as " + kind.getSimpleName() + "<YourEntity>");
        }
        return unit.translate(new QueryForm.Filter(entity, specification, Sort.unsorted(), page));
    }

    private PersistenceUnit unit() {
        return PersistenceUnit.find(beans)
                .orElseThrow(() -> Declaration.invalid(
                        "Criteria and JPQL need one EntityManagerFactory, or a primary one among several"));
    }
}
