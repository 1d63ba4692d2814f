package io.rowcast.spring;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Follows the result of a query.
 *
 * <p>On a method that takes a {@link Change} or a {@link ChangeBatch}, exactly one of {@link #value}, {@link #criteria},
 * {@link #jpql} and {@link #sql} gives the query. The method is called in commit order, never concurrently, and at least
 * once for each change: if it throws, it is called again.
 *
 * <p>On a component or a {@code @Bean} method, the bean is itself the query: a {@code Specification}, {@code
 * PredicateSpecification} or {@code CriteriaQuery}. Its changes and batches are published as application events.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Subscribe {

    /** A {@code Specification} or {@code PredicateSpecification} class. Its bean is used, or else a new instance. */
    Class<?> value() default void.class;

    /**
     * A method of the same bean, with no parameter or a {@code CriteriaBuilder}, that returns a {@code Specification},
     * {@code PredicateSpecification} or {@code CriteriaQuery}. It is called at start-up.
     */
    String criteria() default "";

    /** A JPQL or HQL query, with {@code ?1} or {@code :name} parameters. */
    String jpql() default "";

    /** A query in the database's SQL, with {@code ?}, {@code $1} or {@code :name} placeholders. */
    String sql() default "";

    /**
     * A value for each placeholder of {@link #jpql} or {@link #sql}; names count in order of first use. {@code ${...}}
     * is resolved, and the text then takes the type of what it is compared with.
     */
    String[] binds() default {};

    /**
     * For a specification or a {@code CriteriaQuery}: keeps only this many rows, the first by its {@code orderBy}. JPQL and
     * SQL have that in their text. Default: all.
     */
    int limit() default Integer.MAX_VALUE;

    /** A name that is unique in the application. Default: {@code beanName.methodName}, or a query bean's name. */
    String id() default "";

    /** Ids that it had before. It takes over the place and the backlog that are stored under one of them. */
    String[] formerIds() default {};

    /** Whether it is durable. */
    Scope scope() default Scope.CLUSTER;

    /**
     * For a bean that is itself the query: the Kafka topic that gets its results, instead of events. <code>${...}</code> is
     * resolved.
     */
    String topic() default "";

    /** The kinds of change to deliver. */
    Change.Kind[] on() default {Change.Kind.INSERTED, Change.Kind.UPDATED, Change.Kind.DELETED, Change.Kind.RESET};

    /** Whether it delivers the current rows first. An aggregate always starts with its current value. */
    boolean snapshot() default false;

    /**
     * For a durable listener that takes a {@code ChangeBatch}: whether transactions that wait for it come in one batch, with
     * only the last change of each key. Treat {@code INSERTED} and {@code UPDATED} alike, and expect a {@code DELETED} for a row
     * that never came.
     */
    boolean collapse() default false;

    /**
     * Whether a query that cannot be kept exact from row changes alone is run again when its tables change. That can skip
     * a passing state, so by default such a query fails the start, with the reason.
     */
    boolean allowReread() default false;

    /**
     * For windows: how long past its end one is kept, such as {@code 2h} or {@code PT2H}. It then leaves the result, with
     * the cause {@code EXPIRED}. <code>${...}</code> is resolved. Default: for ever.
     */
    String retention() default "";

    /**
     * For windows: how long past its end one is emitted, once, written as {@link #retention} is. Later changes to it are
     * left out. Default: on every change.
     */
    String closeAfter() default "";

    /** How long a subscription lives. */
    enum Scope {
        /** Durable: a restart goes on where it left off, and no change is missed. */
        CLUSTER,
        /** Session-bound: it follows what is committed while this instance runs, and each start begins afresh. */
        INSTANCE
    }
}
